//! The tools within a server that is made with rmcp.

use std::sync::Arc;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorCode, ListToolsResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde::de::DeserializeOwned;

use super::Mcp;
use super::endpoint::{Ending, Endpoint, Peer};
use super::request::ToolCall;
use super::results::Json;
use super::version::{Client, Version};
use super::wire::Fault;
use crate::connect::unless;
use crate::{Caller, Runner, Runtime, Value};

/// The tools, for your own `rmcp::ServerHandler` to hand on beside its resources and prompts.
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
/// Its `get_info` must enable the capability `tools`.
#[derive(Clone, Debug)]
pub struct Mount(Arc<Endpoint>);

impl Mcp {
    /// The tools, for a server that is made with rmcp. It says its own name and instructions.
    pub fn mount(self, runtime: Runtime) -> Mount {
        let endpoint = Endpoint::new(self, runtime, &Runner::new());
        endpoint.warn_of_unsupplied(&Caller::anonymous().grant("*"));
        Mount(Arc::new(endpoint))
    }
}

impl Mount {
    /// Answers `tools/list`.
    ///
    /// # Errors
    ///
    /// As [`Runtime::catalog`].
    pub async fn list_tools(
        &self,
        caller: &Caller,
        cx: &RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let version = client(cx).version;
        result(&self.0.list(caller, version).await?, "complete", version)
    }

    /// Answers `tools/call`, with progress, cancellation and confirmation.
    ///
    /// # Errors
    ///
    /// If the tool is unknown, a confirmation's state is not valid, or the request is cancelled.
    pub async fn call_tool(
        &self,
        request: CallToolRequestParams,
        caller: &Caller,
        cx: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let answers = json(&request.input_responses);
        let asked = ToolCall {
            name: request.name.into_owned(),
            arguments: json(&request.arguments.unwrap_or_default()),
            progress_token: cx.meta.get_progress_token().as_ref().map(json),
            retry: request.request_state.map(|state| Box::new((state, answers))),
        };
        let client = client(cx);
        let ending = unless(cx.ct.cancelled(), self.0.call(asked, client, caller, cx)).await;
        match ending.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))?? {
            Ending::Asks(fields) => result(&fields, "input_required", client.version)
                .map(CallToolResponse::InputRequired),
            Ending::Done { result: ended, is_structured } => {
                let mut fields = Json::with_room_for(&ended);
                fields.result(&ended, is_structured);
                result(&fields.finish(), "complete", client.version).map(CallToolResponse::Complete)
            }
        }
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("rmcp's types are JSON")
}

fn result<T: DeserializeOwned>(fields: &str, kind: &str, version: Version) -> Result<T, ErrorData> {
    let kind =
        if version.has_handshake() { String::new() } else { format!(r#","resultType":"{kind}""#) };
    serde_json::from_str(&format!("{{{fields}{kind}}}"))
        .map_err(|why| ErrorData::internal_error(why.to_string(), None))
}

fn client(cx: &RequestContext<RoleServer>) -> Client {
    let version = cx.protocol_version().and_then(|version| Version::parse(version.as_str()));
    let capabilities = serde_json::value::to_raw_value(&cx.client_capabilities()).ok();
    Client::new(version.unwrap_or(Version::March2025), capabilities.as_deref())
}

impl From<Fault> for ErrorData {
    fn from(fault: Fault) -> Self {
        Self::new(ErrorCode(fault.code), fault.message, fault.data.as_ref().map(Value::to_json))
    }
}

impl Peer for RequestContext<RoleServer> {
    async fn progress(&self, params: Value) {
        if let Ok(params) = serde_json::from_value(params.to_json()) {
            drop(self.peer.notify_progress(params).await);
        }
    }

    async fn elicit(&self, params: Value) -> crate::Result<Value> {
        let answer = self.peer.create_elicitation(serde_json::from_value(params.to_json())?).await;
        Ok(json(&answer.ok()).parse()?)
    }
}
