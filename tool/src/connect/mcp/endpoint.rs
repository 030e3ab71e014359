//! Answers a validated request, independently of the transport that carried it.

use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use super::calls::{CallResponse, Calls};
use super::changes::{Changes, Notifier, SubscriptionMeta};
use super::config::Mcp;
use super::jsonrpc::{Id, Response, RpcError};
use super::listing::ToolList;
use super::peer::Peer;
use super::request::{Method, Request, Setting};
use super::results::CallToolResult;
use super::version::Version;
use super::{content, json};
use crate::connect::future::run_until;
use crate::definition::Role;
use crate::invoker::MCP;
use crate::{Caller, Runner, Runtime, diagnostics};

/// One server's tools and options, which all of its requests share.
#[derive(Debug)]
pub(super) struct Endpoint {
    pub calls: Calls,
    notifier: Option<Notifier>,
    /// The fields that the results of `initialize` and `server/discover` have in common.
    description: serde_json::Value,
    server_info: serde_json::Value,
    /// The `_meta` of every stateless result, serialized once.
    result_meta: Box<RawValue>,
}

impl Endpoint {
    /// Creates the endpoint. It uses `default_runner` unless `mcp` has a runner of its own.
    pub fn new(mcp: Mcp, runtime: Runtime, default_runner: &Runner) -> Self {
        let Mcp { name, version, instructions, no_confirm, notifier, runner } = mcp;
        let runner = runner.unwrap_or_else(|| default_runner.clone());
        let server_info = json!({"name": name, "version": version});
        let meta = json!({"io.modelcontextprotocol/serverInfo": server_info});
        // The capability for each list is declared even while the list is empty, because
        // `Runtime::replace` can add to it later.
        let mut description = json!({"capabilities": {
            "completions": {},
            "logging": {},
            "prompts": {"listChanged": true},
            "resources": {"listChanged": true, "subscribe": notifier.is_some()},
            "tools": {"listChanged": true},
        }});
        if let Some(instructions) = instructions {
            description["instructions"] = instructions.into();
        }
        Self {
            notifier,
            calls: Calls { runtime, runner, no_confirm },
            description,
            result_meta: to_raw_value(&meta).expect("the keys are strings"),
            server_info,
        }
    }

    /// Logs each required entity input for which none of the caller's tools returns a handle.
    pub fn warn_of_unsupplied(&self, caller: &Caller) {
        for line in self.calls.runtime.unsupplied(MCP, caller) {
            diagnostics::log(format_args!("{line}"));
        }
    }

    /// Starts collecting the changes to lists and resources that a client may need to be notified of.
    pub fn changes(&self, caller: &Caller) -> Changes {
        Changes::new(&self.calls.runtime, caller, self.notifier.as_ref())
    }

    /// Fails if `request` subscribes to a resource that does not exist or that `caller` may not use.
    /// A transport calls this before it stores the subscription.
    pub fn check_subscription(&self, request: &Request, caller: &Caller) -> Result<(), RpcError> {
        let Method::Configure(Setting::Subscribe(uri)) = &request.method else { return Ok(()) };
        content::check_subscription(&self.calls.runtime, uri, caller, request.client.version)
    }

    pub async fn answer(&self, request: Request, caller: &Caller, peer: &impl Peer) -> Response {
        let Request { id, client, method } = request;
        let version = client.version;
        let responder = Responder { id: &id, version, meta: &self.result_meta };
        let content = match &method {
            Method::CallTool(call) if call.role != Role::Tool => {
                Some((call.role, call.name.clone()))
            }
            _ => None,
        };
        match method {
            Method::CallTool(call) => match self.calls.run(call, client, caller, peer).await {
                Ok(CallResponse::Complete(result, format)) => {
                    if let Some((role, name)) = content {
                        return responder.result(content::result(role, &name, result, version));
                    }
                    let result = CallToolResult::new(&result, format);
                    responder.complete(&result, result.size_hint())
                }
                Ok(CallResponse::InputRequired(result)) => {
                    responder.respond(ResultType::InputRequired, &result, 0)
                }
                Err(error) => Response::failure(Some(&id), &error),
            },
            Method::ListTools => {
                match Box::pin(ToolList::new(&self.calls.runtime, caller, version)).await {
                    Ok(list) => responder.complete(&list, list.size_hint()),
                    Err(error) => Response::failure(Some(&id), &error.into()),
                }
            }
            Method::List(list) => {
                responder.result(Box::pin(list.result(&self.calls.runtime, caller, version)).await)
            }
            Method::Complete(request) => {
                let Calls { runtime, runner, .. } = &self.calls;
                responder.result(Box::pin(request.result(runtime, runner, caller, version)).await)
            }
            // A `subscriptions/listen` request gets a response only if the server stops before the
            // client cancels the request.
            Method::Listen(filter) => {
                run_until(
                    peer.stopping(),
                    Box::pin(self.changes(caller).listen(&id, *filter, peer)),
                )
                .await;
                let meta = RawValue::from_string(json::to_string(&SubscriptionMeta { id: &id }));
                let meta = &meta.expect("the text is JSON");
                Responder { meta, ..responder }.complete(&json!({}), 0)
            }
            Method::Ping | Method::Configure(_) => responder.complete(&json!({}), 0),
            Method::Initialize => {
                let mut result = self.description.clone();
                result["protocolVersion"] = version.as_str().into();
                result["serverInfo"] = self.server_info.clone();
                responder.complete(&result, 0)
            }
            Method::Discover => {
                // The result is the same for every caller, so any cache may keep it.
                let mut result = self.description.clone();
                (result["ttlMs"], result["cacheScope"]) = (60_000.into(), "public".into());
                result["supportedVersions"] = json!(Version::ALL.map(Version::as_str));
                responder.complete(&result, 0)
            }
        }
    }
}

/// Builds the successful response to one request.
struct Responder<'a> {
    id: &'a Id,
    version: Version,
    meta: &'a RawValue,
}

impl Responder<'_> {
    fn complete(&self, result: &impl Serialize, size_hint: usize) -> Response {
        self.respond(ResultType::Complete, result, size_hint)
    }

    fn result(&self, result: Result<serde_json::Value, RpcError>) -> Response {
        result.map_or_else(|it| Response::failure(Some(self.id), &it), |it| self.complete(&it, 0))
    }

    fn respond(&self, kind: ResultType, result: &impl Serialize, size_hint: usize) -> Response {
        let result = VersionedResult::new(result, kind, self.version, Some(self.meta));
        Response::success(self.id, result, size_hint)
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ResultType {
    Complete,
    InputRequired,
}

/// A result, with the fields that the stateless protocol adds to every result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct VersionedResult<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    #[serde(skip_serializing_if = "Option::is_none")]
    result_type: Option<ResultType>,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<&'a RawValue>,
}

impl<'a, T> VersionedResult<'a, T> {
    pub fn new(
        result: &'a T,
        kind: ResultType,
        version: Version,
        meta: Option<&'a RawValue>,
    ) -> Self {
        let is_stateless = !version.has_handshake();
        let (result_type, meta) = (is_stateless.then_some(kind), meta.filter(|_| is_stateless));
        Self { result, result_type, meta }
    }
}
