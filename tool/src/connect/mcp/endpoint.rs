//! Answers a request, whatever carried it.

use super::listing::{self, Form};
use super::request::{Method, Request, ToolCall};
use super::results::Json;
use super::version::{Client, Version};
use super::wire::{self, Fault};
use super::{Mcp, confirm};
use crate::connect::listings::Listings;
use crate::connect::progress::{self, Report};
use crate::invoker::{Capability, MCP};
use crate::{Call, CallError, Caller, Error, ErrorKind, Outcome, Runner, Runtime, Value};

/// The way back to the client while its request is under way.
pub(super) trait Peer: Sync {
    /// Sends the parameters of `notifications/progress`.
    fn progress(&self, params: Value) -> impl Future<Output = ()> + Send;

    /// Sends those of `elicitation/create`, and gives its result, or null for none.
    fn elicit(&self, _params: Value) -> impl Future<Output = Result<Value, Error>> + Send {
        async { Ok(Value::Null) }
    }
}

pub(super) fn progress_notification(params: &Value) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{params}}}"#)
}

/// How a `tools/call` ends.
pub(super) enum Ending {
    Done {
        result: Result<Outcome, CallError>,
        is_structured: bool,
    },
    /// The fields of a result that asks for a confirmation.
    Asks(String),
}

impl Ending {
    fn of(result: Result<Outcome, CallError>, is_structured: bool) -> Result<Self, Fault> {
        match result {
            Err(error) if error.kind() == ErrorKind::UnknownTool => {
                Err(Fault::refused(wire::INVALID_PARAMS, error.to_string()))
            }
            result => Ok(Self::Done { result, is_structured }),
        }
    }
}

#[derive(Debug)]
pub(super) struct Endpoint {
    pub runtime: Runtime,
    pub runner: Runner,
    no_confirm: bool,
    /// What `initialize` and `server/discover` both say.
    about: String,
    server_info: String,
    listings: Listings<Form>,
}

impl Endpoint {
    pub fn new(mcp: Mcp, runtime: Runtime, runner: &Runner) -> Self {
        let instructions =
            mcp.instructions.map(|text| format!(r#","instructions":{}"#, Value::from(text)));
        Self {
            runtime,
            runner: mcp.runner.unwrap_or_else(|| runner.clone()),
            no_confirm: mcp.no_confirm,
            listings: Listings::new(),
            about: format!(
                r#""capabilities":{{"tools":{{}}}}{}"#,
                instructions.unwrap_or_default()
            ),
            server_info: Value::map([("name", mcp.name), ("version", mcp.version)]).to_string(),
        }
    }

    /// Says which inputs no model could fill in.
    pub fn warn_of_unsupplied(&self, caller: &Caller) {
        for line in self.runtime.unsupplied(MCP, caller) {
            crate::diagnostics::log(format_args!("{line}"));
        }
    }

    /// The JSON-RPC response, and its status on HTTP.
    pub async fn answer(
        &self,
        request: Request,
        caller: &Caller,
        peer: &impl Peer,
    ) -> (u16, String) {
        let Request { id, client, method } = request;
        let version = client.version;
        let fields = match method {
            Method::Call(call) => match self.call(call, client, caller, peer).await {
                Ok(Ending::Done { result, is_structured }) => {
                    let mut json = Json::with_room_for(&result);
                    json.raw(r#"{"jsonrpc":"2.0","id":"#).raw(&id).raw(r#","result":{"#);
                    json.result(&result, is_structured);
                    self.end("complete", version).into_iter().for_each(|part| _ = json.raw(part));
                    return (200, json.finish());
                }
                Ok(Ending::Asks(fields)) => Ok((fields, "input_required")),
                Err(fault) => Err(fault),
            },
            Method::List => Box::pin(self.list(caller, version)).await.map(|it| (it, "complete")),
            Method::Ping => Ok((String::new(), "complete")),
            Method::Initialize => {
                let (version, Self { about, server_info, .. }) = (version.as_str(), self);
                Ok((
                    format!(r#""protocolVersion":"{version}",{about},"serverInfo":{server_info}"#),
                    "complete",
                ))
            }
            Method::Discover => {
                let (versions, about) =
                    (Value::from(Version::ALL.map(Version::as_str)), &self.about);
                Ok((
                    format!(
                        r#""supportedVersions":{versions},{about},"ttlMs":60000,"cacheScope":"public""#
                    ),
                    "complete",
                ))
            }
        };
        match fields {
            Ok((fields, kind)) => {
                let end = self.end(kind, version).concat();
                (200, [r#"{"jsonrpc":"2.0","id":"#, &id, r#","result":{"#, &fields, &end].concat())
            }
            Err(fault) => (fault.status, fault.response(Some(&id))),
        }
    }

    /// What follows a result's own fields.
    fn end<'a>(&'a self, kind: &'a str, version: Version) -> [&'a str; 5] {
        if version.has_handshake() {
            return ["", "", "", "", "}}"];
        }
        let meta = r#"","_meta":{"io.modelcontextprotocol/serverInfo":"#;
        [r#","resultType":""#, kind, meta, &self.server_info, "}}}"]
    }

    /// The fields of the result of `tools/list`.
    pub async fn list(&self, caller: &Caller, version: Version) -> Result<String, Fault> {
        let (tools, form) =
            (self.runtime.catalog(MCP, caller).await?, Form::new(&self.runtime, version));
        let mut fields = r#""tools":"#.to_owned();
        self.listings.write(&mut fields, tools.iter().map(|tool| (tool, form)), listing::declare);
        if !version.has_handshake() {
            // Not for long: tools can be swapped, and live choices change.
            fields.push_str(r#","ttlMs":5000,"cacheScope":"private""#);
        }
        Ok(fields)
    }

    pub async fn call(
        &self,
        asked: ToolCall,
        client: Client,
        caller: &Caller,
        peer: &impl Peer,
    ) -> Result<Ending, Fault> {
        let call = self.runtime.call_as(&asked.name, MCP).caller(caller.clone());
        let is_compact = call.context().invoker().is_some_and(|it| it.has(Capability::Reduction));
        let is_structured = client.version.has_structured_content() && !is_compact;
        let call = if self.no_confirm { call.confirmed() } else { call };
        if asked.retry.is_some() || call.tool().is_some_and(|tool| tool.is_destructive()) {
            return Box::pin(self.call_if_confirmed(call, asked, client, is_structured, peer))
                .await;
        }
        let result = self.run(call.json(asked.arguments), asked.progress_token.as_deref(), peer);
        Ending::of(result.await, is_structured)
    }

    async fn call_if_confirmed(
        &self,
        call: Call,
        asked: ToolCall,
        client: Client,
        is_structured: bool,
        peer: &impl Peer,
    ) -> Result<Ending, Fault> {
        let ToolCall { name, arguments, progress_token, retry } = asked;
        let (call, token) = (call.json(arguments.clone()), progress_token.as_deref());
        let end = |result| Ending::of(result, is_structured);
        let mut verdict = None;
        if let Some((state, answers)) = retry.as_deref() {
            match confirm::redeem(call.context(), &name, &arguments, state).await {
                Ok(true) => {
                    verdict = answers
                        .parse()
                        .ok()
                        .and_then(|all: Value| confirm::verdict(&all["confirm"]))
                }
                Ok(false) => {
                    let message = "this requestState is used, expired or not for this call; call again without it";
                    return Err(Fault::refused(wire::INVALID_PARAMS, message));
                }
                Err(error) => return end(Err(error.into())),
            }
        }
        if verdict.is_none() {
            let result = self.run(call.clone(), token, peer).await;
            let Some(question) = result.as_ref().err().and_then(CallError::question) else {
                return end(result);
            };
            if !client.can_ask {
                let way_out = "this client cannot be asked; if its host asks by itself, start the server with --no-confirm";
                return match result.map_err(|error| error.with_note(way_out)) {
                    Err(error) if !client.version.has_handshake() => {
                        let data = Some(
                            serde_json::json!({"requiredCapabilities": {"elicitation": {}}}).into(),
                        );
                        Err(Fault {
                            data,
                            ..Fault::malformed(wire::MISSING_CAPABILITY, error.to_string())
                        })
                    }
                    result => end(result),
                };
            }
            if !client.version.has_handshake() {
                let asks = confirm::ask(call.context(), &name, &arguments, question).await;
                return asks.map(Ending::Asks).or_else(|error| end(Err(error.into())));
            }
            let answer = peer.elicit(confirm::question(question, client.version));
            match tokio::time::timeout(confirm::PATIENCE, answer).await.unwrap_or(Ok(Value::Null)) {
                Ok(answer) => verdict = confirm::verdict(&answer),
                Err(error) => return end(Err(error.into())),
            }
        }
        end(match verdict {
            Some(true) => self.run(call.confirmed(), token, peer).await,
            _ => Err(Error::denied("the user did not confirm, so nothing was done").into()),
        })
    }

    async fn run(
        &self,
        call: Call,
        token: Option<&str>,
        peer: &impl Peer,
    ) -> Result<Outcome, CallError> {
        let Some(token) = token else { return self.runner.run(call).await };
        let report = |Report { done, total, message }| {
            let known = [
                ("progressToken", token.parse().unwrap_or_default()),
                ("progress", Value::from(done)),
            ];
            let total = total.map(|total| ("total", total.into()));
            let message = (!message.is_empty()).then(|| ("message", message.into()));
            peer.progress(Value::map(known.into_iter().chain(total).chain(message)))
        };
        Box::pin(progress::run(&self.runner, call, report)).await
    }
}
