//! Offers the tools within a server that is built with rmcp, the official SDK.
//!
//! rmcp handles the transport. This module converts between rmcp's types and the JSON that the
//! other transports send, so that all three behave alike.

use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorCode, ListToolsResult, ServerNotification,
    ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::calls::CallResponse;
use super::config::Mcp;
use super::endpoint::{Endpoint, ResultType, VersionedResult};
use super::json::Verbatim;
use super::jsonrpc::{self, RpcError};
use super::listing::ToolList;
use super::peer::Peer;
use super::request::{Retry, ToolCall};
use super::results::CallToolResult;
use super::version::{Client, Version};
use crate::connect::future::run_until;
use crate::definition::Role;
use crate::{Caller, Error, LogLevel, Runner, Runtime, Value};

/// The tools, for your own `rmcp::ServerHandler` to offer.
///
/// [`Mcp`] serves tools, prompts, resources and completions by itself, so a new server rarely needs
/// this. It is worth having in two cases:
///
/// - You already have an rmcp server, and want to add tools to it or move them over one at a time.
/// - You need what `Mcp` lacks: sampling, tasks, resumable streams, or a list of resources that
///   comes from your data.
///
/// A mount offers only the tools. Prompts and resources are left to your handler.
///
/// ```
/// use rmcp::model::{CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams};
/// use rmcp::service::RequestContext;
/// use rmcp::{ErrorData, RoleServer};
///
/// struct Server(tool::mcp::Mount, tool::Caller);
///
/// impl rmcp::ServerHandler for Server {
///     async fn list_tools(
///         &self,
///         _: Option<PaginatedRequestParams>,
///         cx: RequestContext<RoleServer>,
///     ) -> Result<ListToolsResult, ErrorData> {
///         self.0.list_tools(&self.1, &cx).await
///     }
///
///     async fn call_tool(
///         &self,
///         request: CallToolRequestParams,
///         cx: RequestContext<RoleServer>,
///     ) -> Result<CallToolResponse, ErrorData> {
///         self.0.call_tool(request, &self.1, &cx).await
///     }
/// }
/// ```
///
/// The handler's `get_info` must enable the capability `tools`. rmcp runs each request in its own
/// task, so writes that a client sends together may run in any order.
///
/// For [log lines](crate::Context::log), also enable `logging`, and call
/// [`set_level`](Self::set_level) from the handler's method of that name. The handler must send its
/// own change notifications. [`Runtime::on_replace`] tells it when the tools are replaced.
#[derive(Debug)]
pub struct Mount {
    endpoint: Arc<Endpoint>,
    log_level: Mutex<Option<LogLevel>>,
}

/// A clone is for another connection, so it starts without a log level.
impl Clone for Mount {
    fn clone(&self) -> Self {
        Self { endpoint: Arc::clone(&self.endpoint), log_level: Mutex::default() }
    }
}

impl Mcp {
    /// Prepares the tools for a server that is built with rmcp. That server reports its own name
    /// and instructions, so the ones set here are not used.
    #[must_use]
    pub fn mount(self, runtime: Runtime) -> Mount {
        let endpoint = Endpoint::new(self, runtime, &Runner::new());
        endpoint.warn_of_unsupplied(&Caller::anonymous().grant("*"));
        Mount { endpoint: Arc::new(endpoint), log_level: Mutex::default() }
    }
}

impl Mount {
    /// Answers `tools/list`.
    ///
    /// # Errors
    ///
    /// Fails if [`Runtime::catalog`] does.
    pub async fn list_tools(
        &self,
        caller: &Caller,
        cx: &RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let version = client(cx).version;
        let list = ToolList::new(&self.endpoint.calls.runtime, caller, version).await;
        to_rmcp(&list.map_err(RpcError::from)?, ResultType::Complete, version)
    }

    /// Applies `logging/setLevel` to later calls through this `Mount`, so each connection needs its
    /// own clone. A client of protocol version 2026-07-28 sends its level with each call instead.
    #[expect(deprecated, reason = "2026-07-28 deprecates logging, but still has it")]
    pub fn set_level(&self, request: &rmcp::model::SetLevelRequestParams) {
        *self.log_level.lock().unwrap_or_else(PoisonError::into_inner) = log_level(&request.level);
    }

    /// Answers `tools/call`, with progress, log lines, cancellation, questions and roots.
    ///
    /// # Errors
    ///
    /// Fails if the tool is unknown, the request's `requestState` is not valid, or the request is cancelled.
    pub async fn call_tool(
        &self,
        request: CallToolRequestParams,
        caller: &Caller,
        cx: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let responses = to_value(&request.input_responses);
        let client = client(cx);
        let is_retry = request.request_state.is_some() || !responses.is_null();
        let log_level = match client.version.has_handshake() {
            true => *self.log_level.lock().unwrap_or_else(PoisonError::into_inner),
            false => log_level(&cx.meta.log_level()),
        };
        let call = ToolCall {
            role: Role::Tool,
            log_level,
            name: request.name.into_owned(),
            arguments: to_json(&request.arguments.unwrap_or_default()),
            progress_token: cx.meta.get_progress_token().map(|token| Verbatim(to_json(&token))),
            retry: is_retry.then(|| Box::new(Retry { state: request.request_state, responses })),
            turn: None,
            signal: None,
        };
        let response =
            run_until(cx.ct.cancelled(), self.endpoint.calls.run(call, client, caller, cx));
        let cancelled = || ErrorData::internal_error("the call was cancelled", None);
        match response.await.ok_or_else(cancelled)?? {
            CallResponse::Complete(result, format) => {
                to_rmcp(&CallToolResult::new(&result, format), ResultType::Complete, client.version)
                    .map(CallToolResponse::Complete)
            }
            CallResponse::InputRequired(result) => {
                to_rmcp(&result, ResultType::InputRequired, client.version)
                    .map(CallToolResponse::InputRequired)
            }
        }
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("rmcp's types serialize as JSON")
}

fn to_value(value: &impl Serialize) -> Value {
    to_json(value).parse().unwrap_or_default()
}

fn log_level(level: &impl Serialize) -> Option<LogLevel> {
    LogLevel::from_name(to_value(level).as_str()?)
}

/// Converts a result to rmcp's type for it.
fn to_rmcp<T: DeserializeOwned>(
    result: &impl Serialize,
    kind: ResultType,
    version: Version,
) -> Result<T, ErrorData> {
    let json = super::json::to_string(&VersionedResult::new(result, kind, version, None));
    serde_json::from_str(&json).map_err(|why| ErrorData::internal_error(why.to_string(), None))
}

fn client(cx: &RequestContext<RoleServer>) -> Client {
    let version = cx.protocol_version().and_then(|version| Version::parse(version.as_str()));
    let capabilities = serde_json::value::to_raw_value(&cx.client_capabilities()).ok();
    Client::new(version.unwrap_or(Client::UNKNOWN.version), capabilities.as_deref())
}

impl From<RpcError> for ErrorData {
    fn from(error: RpcError) -> Self {
        Self::new(ErrorCode(error.code), error.message, error.data.as_ref().map(Value::to_json))
    }
}

impl Peer for RequestContext<RoleServer> {
    async fn send(&self, message: String) {
        if let Ok(message) = serde_json::from_str::<ServerNotification>(&message) {
            drop(self.peer.send_notification(message).await);
        }
    }

    async fn request(&self, method: &str, params: Value) -> crate::Result<Value> {
        // rmcp adds the id, so the message is serialized without one.
        let request: ServerRequest =
            serde_json::from_str(&jsonrpc::message(None, method, &params))?;
        let result = self.peer.send_request(request).await;
        // A cancellation that arrived just before the answer takes precedence over the answer.
        if self.ct.is_cancelled() { Err(Error::cancelled()) } else { Ok(to_value(&result.ok())) }
    }
}
