//! Runs `tools/call`, with progress, log lines, and a confirmation in the way that the client supports.

use serde_json::json;

use super::elicitation::{self, CONFIRM};
use super::jsonrpc::{self, RpcError};
use super::peer::{Peer, Progress};
use super::request::{Retry, ToolCall};
use super::results::Format;
use super::version::Client;
use crate::connect::parked::{self, ANSWER_TIMEOUT};
use crate::connect::round::{OpenQuestion, Round};
use crate::connect::turns::Turn;
use crate::connect::{logs, progress};
use crate::invoker::MCP;
use crate::{
    Call, CallError, Caller, ErrorKind, LogLevel, Outcome, Question, Runner, Runtime, Value,
};

const CANNOT_ASK: &str = "this client cannot be asked; if its host has its own approval prompt, \
                          start the server with --no-confirm";

/// How a `tools/call` request ends, unless it gets a JSON-RPC error.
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
    /// Whether a call of the tool `name` must take its turn among a connection's writes.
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
        let ToolCall { name, arguments, progress_token, log_level, retry, turn, signal } = request;
        let call = self.runtime.call_as(&name, MCP).caller(caller.clone());
        // Only a question needs the arguments again, so other calls avoid copying them.
        let may_ask = retry.is_some() || call.tool().is_some_and(|tool| tool.needs_confirmation());
        let kept_arguments = if may_ask { arguments.clone() } else { String::new() };
        // A transport also cancels a call by dropping it. But a call that waits for an answer or a
        // turn can be woken together with its cancellation, and must see that before the tool starts.
        let call = match signal {
            Some(signal) if may_ask || turn.is_some() => call.signal(signal),
            _ => call,
        };
        let active = ActiveCall {
            calls: self,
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

/// One `tools/call` request in progress.
struct ActiveCall<'a, P> {
    calls: &'a Calls,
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
        let round = match retry {
            Some(retry) => Box::pin(self.resume(call, &retry, turn)).await?,
            None if self.calls.no_confirm => self.run_round(call.confirmed(), turn).await,
            None => self.run_round(call, turn).await,
        };
        match round {
            Ok(Round::Done(outcome)) => Ok(self.complete(Ok(outcome))),
            Ok(Round::Question(question)) => Box::pin(self.ask_in_result(question)).await,
            Err(error) if error.kind() == ErrorKind::UnknownTool => {
                Err(RpcError::refused(jsonrpc::INVALID_PARAMS, error.to_string()))
            }
            Err(error) => Ok(self.complete(Err(error))),
        }
    }

    /// Runs the call. It returns a question only if the client cannot be asked during the call.
    async fn run_round(&self, call: Call, turn: Option<Turn>) -> Result<Round, CallError> {
        let runner = &self.calls.runner;
        if self.client.can_elicit && self.client.version.has_handshake() {
            let ask = |question: &Question| {
                Box::pin(self.ask_during_call(elicitation::form(question, self.client.version)))
            };
            runner.run_asking_in_turn(call, turn, ask).await.map(Round::Done)
        } else {
            runner.run_round(call, turn).await
        }
    }

    async fn ask_during_call(&self, form: Value) -> crate::Result<bool> {
        let result =
            tokio::time::timeout(ANSWER_TIMEOUT, self.peer.request(elicitation::METHOD, form))
                .await;
        let answer = result.ok().transpose()?.as_ref().and_then(elicitation::read_answer);
        answer.ok_or_else(elicitation::unanswered)?.map(|()| true)
    }

    /// Ends the request with the question, or with an error if the client cannot show it.
    async fn ask_in_result(&self, question: OpenQuestion) -> Result<CallResponse, RpcError> {
        if !self.client.can_elicit {
            let error = question.unconfirmed().await.with_note(CANNOT_ASK);
            if self.client.version.has_handshake() {
                return Ok(self.complete(Err(error)));
            }
            return Err(RpcError::malformed(jsonrpc::MISSING_CAPABILITY, error.to_string())
                .with_data(json!({"requiredCapabilities": {"elicitation": {}}})));
        }
        let form = elicitation::form(&question, self.client.version);
        Ok(match parked::park(question, self.name, self.arguments).await {
            Ok(state) => CallResponse::InputRequired(elicitation::input_required(form, state)),
            Err(error) => self.complete(Err(error)),
        })
    }

    /// Continues a call whose question ended an earlier request. The outer error is for a state
    /// that does not belong to this call.
    async fn resume(
        &self,
        call: Call,
        retry: &Retry,
        turn: Option<Turn>,
    ) -> Result<Result<Round, CallError>, RpcError> {
        let call = match parked::redeem(call, self.name, self.arguments, &retry.state).await {
            Ok(Some(call)) => call,
            Ok(None) => {
                let message = "this requestState is used, expired or not for this call; \
                               call again without it";
                return Err(RpcError::refused(jsonrpc::INVALID_PARAMS, message));
            }
            Err(error) => return Ok(Err(error.into())),
        };
        Ok(match elicitation::read_answer(&retry.responses[CONFIRM]) {
            Some(Ok(())) => self.run_round(call.confirmed(), turn).await,
            Some(Err(refusal)) => self.calls.runner.refuse(call, refusal).await,
            // The specification says to ask again when an answer is missing.
            None => self.run_round(call, turn).await,
        })
    }

    fn complete(&self, result: Result<Outcome, CallError>) -> CallResponse {
        CallResponse::Complete(result, self.format)
    }
}
