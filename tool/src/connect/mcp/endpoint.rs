//! Answers a validated request, independently of the transport that carried it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::calls::{CallResponse, Calls};
use super::changes::{Changes, Filter, Notifier, SubscriptionMeta};
use super::config::Mcp;
use super::json;
use super::jsonrpc::{Id, Response};
use super::listing::{CacheHints, ToolList};
use super::peer::Peer;
use super::request::{Method, Request};
use super::results::CallToolResult;
use super::version::Version;
use crate::connect::future::run_until;
use crate::invoker::MCP;
use crate::{Caller, Runner, Runtime, diagnostics};

/// One server's tools and options, which all of its requests share.
#[derive(Debug)]
pub(super) struct Endpoint {
    pub calls: Calls,
    notifier: Option<Notifier>,
    description: Description,
    server_info: ServerInfo,
    /// The `_meta` of every stateless result, serialized once.
    result_meta: Box<RawValue>,
}

impl Endpoint {
    /// Creates the endpoint. It uses `default_runner` unless `mcp` has a runner of its own.
    pub fn new(mcp: Mcp, runtime: Runtime, default_runner: &Runner) -> Self {
        let Mcp { name, version, instructions, no_confirm, notifier, runner } = mcp;
        let runner = runner.unwrap_or_else(|| default_runner.clone());
        let server_info = ServerInfo { name, version };
        let meta = BTreeMap::from([("io.modelcontextprotocol/serverInfo", &server_info)]);
        // Every list is declared even while it is empty, because a swap can fill it.
        let capabilities = serde_json::json!({
            "logging": {},
            "prompts": {},
            "resources": {"subscribe": notifier.is_some()},
            "tools": {"listChanged": true},
        });
        Self {
            notifier,
            calls: Calls { runtime, runner, no_confirm },
            description: Description { capabilities, instructions },
            result_meta: to_raw_value(&meta).expect("the keys are strings"),
            server_info,
        }
    }

    /// Logs each input that needs a handle which none of the tools of `caller` returns.
    pub fn warn_of_unsupplied(&self, caller: &Caller) {
        for line in self.calls.runtime.unsupplied(MCP, caller) {
            diagnostics::log(format_args!("{line}"));
        }
    }

    /// Starts to collect the changes that a client may have to be told of.
    pub fn changes(&self) -> Changes {
        Changes::new(&self.calls.runtime, self.notifier.as_ref())
    }

    /// Serves `subscriptions/listen` until the client cancels it or the server stops.
    async fn listen(
        &self,
        id: &Id,
        filter: Filter,
        version: Version,
        peer: &impl Peer,
    ) -> Response {
        run_until(peer.stopping(), self.changes().listen(id, filter, peer)).await;
        let meta = RawValue::from_string(json::to_string(&SubscriptionMeta { id }));
        Responder { id, version, meta: &meta.expect("the text is JSON") }.complete(&Empty {}, 0)
    }

    pub async fn answer(&self, request: Request, caller: &Caller, peer: &impl Peer) -> Response {
        let Request { id, client, method } = request;
        let version = client.version;
        let responder = Responder { id: &id, version, meta: &self.result_meta };
        match method {
            Method::CallTool(call) => match self.calls.run(call, client, caller, peer).await {
                Ok(CallResponse::Complete(result, format)) => {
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
            Method::ListNothing(field) => {
                let mut list = serde_json::json!({field: []});
                if !version.has_handshake() {
                    (list["ttlMs"], list["cacheScope"]) = (0.into(), "private".into());
                }
                responder.complete(&list, 0)
            }
            Method::Listen(filter) => Box::pin(self.listen(&id, *filter, version, peer)).await,
            Method::Ping | Method::Configure(_) => responder.complete(&Empty {}, 0),
            Method::Initialize => {
                let Self { description, server_info, .. } = self;
                let protocol_version = version.as_str();
                responder.complete(&Initialize { protocol_version, description, server_info }, 0)
            }
            Method::Discover => {
                let result = Discover {
                    supported_versions: &Version::ALL.map(Version::as_str),
                    description: &self.description,
                    cache: CacheHints::DISCOVER,
                };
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

/// The fields that the results of `initialize` and `server/discover` have in common.
#[derive(Debug, Serialize)]
struct Description {
    capabilities: serde_json::Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<String>,
}

#[derive(Debug, Serialize)]
struct ServerInfo {
    name: String,
    version: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Initialize<'a> {
    protocol_version: &'static str,
    #[serde(flatten)]
    description: &'a Description,
    server_info: &'a ServerInfo,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Discover<'a> {
    supported_versions: &'a [&'static str],
    #[serde(flatten)]
    description: &'a Description,
    #[serde(flatten)]
    cache: CacheHints,
}

/// The empty JSON object.
#[derive(Serialize)]
struct Empty {}
