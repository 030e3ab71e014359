//! Runs a tool, a prompt or a resource. Progress, log lines and questions are sent to the client in
//! the way that the client supports.

use serde_json::json;

use super::content;
use super::jsonrpc::{self, RpcError};
use super::peer::{Peer, Progress};
use super::questions::{self, InputRequest};
use super::request::{Retry, ToolCall};
use super::results::Format;
use super::version::Client;
use crate::connect::parked;
use crate::connect::round::{OpenQuestion, Round};
use crate::connect::turns::Turn;
use crate::connect::{logs, progress};
use crate::definition::Role;
use crate::invoker::MCP;
use crate::{
    Call, CallError, Caller, ErrorKind, LogLevel, Outcome, Question, Runner, Runtime, Value,
};

/// How a request for a tool, a prompt or a resource ends, unless it gets a JSON-RPC error.
pub(super) enum CallResponse {
    Complete(Result<Outcome, CallError>, Format),
    InputRequired(Value),
}

/// Runs the calls of one server.
#[derive(Debug)]
pub(super) struct Calls {
    pub runtime: Runtime,
    pub runner: Runner,
    pub no_confirm: bool,
}

impl Calls {
    /// Whether a call of the tool `name` must wait for the earlier writes on its connection.
    pub fn is_ordered(&self, name: &str) -> bool {
        let call = self.runtime.call_as(name, MCP);
        call.tool().is_some_and(|tool| !tool.operation().is_read_only() && !tool.is_concurrent())
    }

    pub async fn run(
        &self,
        request: ToolCall,
        client: Client,
        caller: &Caller,
        peer: &impl Peer,
    ) -> Result<CallResponse, RpcError> {
        let ToolCall { role, name, arguments, progress_token, log_level, retry, turn, signal } =
            request;
        let call = self.runtime.call_to(role, &name, MCP).caller(caller.clone());
        if role == Role::Resource {
            content::check_uri(&call, &name, client.version)?;
        }
        // A question's `requestState` is bound to this name. Adding the role keeps the state of a
        // prompt or a resource from being valid for a tool with the same name.
        let name = if role == Role::Tool { name } else { format!("{role} {name}") };
        let wants_roots = client.has_roots || call.tool().is_some_and(|tool| tool.requires_roots());
        let call = if wants_roots { call.request_roots() } else { call };
        // Only a question needs the arguments again, so other calls avoid copying them.
        let may_ask = retry.is_some() || call.may_ask();
        let kept_arguments = if may_ask { arguments.clone() } else { String::new() };
        // A transport cancels a call by dropping its future, which is usually enough. But a call that waits
        // for an answer or for earlier writes can be woken at the same time as it is cancelled. Such a call
        // needs the signal, to notice the cancellation before the tool starts.
        let call = match signal {
            Some(signal) if may_ask || turn.is_some() => call.signal(signal),
            _ => call,
        };
        let active = ActiveCall {
            calls: self,
            role,
            name: &name,
            arguments: &kept_arguments,
            client,
            format: Format::new(client.version, call.context().invoker()),
            peer,
        };
        let (call, run) = (call.json(arguments), |call| active.run(call, retry, turn));
        if progress_token.is_none() && log_level.is_none() {
            return run(call).await;
        }
        let run = |call| async {
            let Some(token) = &progress_token else { return run(call).await };
            let send = |report| {
                peer.notify("notifications/progress", Progress::new(token, report, client.version))
            };
            Box::pin(progress::forward(call, send, run)).await
        };
        let Some(level) = log_level else { return Box::pin(run(call)).await };
        let send = |level: LogLevel, data: String| {
            peer.notify("notifications/message", json!({"level": level.as_str(), "data": data}))
        };
        Box::pin(logs::forward(call, level, peer.stored_log_level(), send, run)).await
    }
}

/// One request for a tool, a prompt or a resource, while it is in progress.
struct ActiveCall<'a, P> {
    calls: &'a Calls,
    role: Role,
    name: &'a str,
    arguments: &'a str,
    client: Client,
    format: Format,
    peer: &'a P,
}

impl<P: Peer> ActiveCall<'_, P> {
    // The rare paths are boxed to keep this future small, because every call has to move it.
    async fn run(
        &self,
        call: Call,
        retry: Option<Box<Retry>>,
        turn: Option<Turn>,
    ) -> Result<CallResponse, RpcError> {
        let mut call = if self.calls.no_confirm { call.confirmed() } else { call };
        if !self.client.can_elicit && call.may_ask() {
            call = questions::decline_optional(call);
        }
        let round = match retry {
            Some(retry) => Box::pin(self.resume(call, &retry, turn)).await?,
            None => self.run_round(call, turn).await,
        };
        match round {
            Ok(Round::Done(outcome)) => Ok(self.complete(Ok(outcome))),
            Ok(Round::Question(question)) => Box::pin(self.ask_in_result(question)).await,
            Err(error) if error.kind() == ErrorKind::UnknownTool && self.role == Role::Tool => {
                Err(RpcError::refused(jsonrpc::INVALID_PARAMS, error.to_string()))
            }
            Err(error) => Ok(self.complete(Err(error))),
        }
    }

    /// Runs the call. It returns a question only if the client cannot be asked during the call.
    async fn run_round(&self, call: Call, turn: Option<Turn>) -> Result<Round, CallError> {
        let runner = &self.calls.runner;
        let Client { version, can_elicit, has_roots } = self.client;
        if version.has_handshake() && (can_elicit || has_roots) {
            let ask = |question: &Question| {
                Box::pin(InputRequest::new(question, self.client).send(self.peer))
            };
            runner.run_asking_in_turn(call, turn, ask).await.map(Round::Done)
        } else {
            runner.run_round(call, turn).await
        }
    }

    /// Ends the request with the question, or with an error if the client cannot answer it.
    async fn ask_in_result(&self, question: OpenQuestion) -> Result<CallResponse, RpcError> {
        let request = InputRequest::new(&question, self.client);
        if let Some(capability) = request.missing_capability {
            let error = question.refuse(request.unsupported()).await;
            if self.client.version.has_handshake() {
                return Ok(self.complete(Err(error)));
            }
            return Err(RpcError::malformed(jsonrpc::MISSING_CAPABILITY, error.to_string())
                .with_data(json!({"requiredCapabilities": {capability: {}}})));
        }
        Ok(match parked::park(question, self.name, self.arguments).await {
            Ok(state) => CallResponse::InputRequired(request.into_result(state)),
            Err(error) => self.complete(Err(error)),
        })
    }

    /// Continues a call whose question ended an earlier request. Returns an `RpcError` if the `requestState`
    /// was already used, has expired or belongs to another call.
    async fn resume(
        &self,
        mut call: Call,
        Retry { state, responses }: &Retry,
        turn: Option<Turn>,
    ) -> Result<Result<Round, CallError>, RpcError> {
        if let Some(state) = state {
            call = match parked::redeem(call, self.name, self.arguments, state).await {
                Ok(Some(call)) => call,
                Ok(None) => {
                    let message = "this requestState is used, expired or not for this call; \
                                   call again without it";
                    return Err(RpcError::refused(jsonrpc::INVALID_PARAMS, message));
                }
                Err(error) => return Ok(Err(error.into())),
            };
        }
        // Only a `requestState` that was issued for a confirmation can confirm the call. That state
        // also restores the answers that the confirmation showed, so new answers are ignored.
        let (call, refusal) = match state.as_deref().is_some_and(parked::is_for_confirmation) {
            true => questions::apply_confirmation(call, responses),
            false => questions::apply_answers(call, responses),
        };
        // A question whose answer is missing is asked again, as the specification says.
        Ok(match refusal {
            Some(refusal) => self.calls.runner.refuse(call, refusal).await,
            None => self.run_round(call, turn).await,
        })
    }

    fn complete(&self, result: Result<Outcome, CallError>) -> CallResponse {
        CallResponse::Complete(result, self.format)
    }
}
