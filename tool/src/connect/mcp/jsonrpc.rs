//! The JSON-RPC messages that the server sends: responses, errors, notifications and requests.

use serde::Serialize;

use super::json::{self, Verbatim};
use crate::diagnostics::shorten;
use crate::{CallError, Value};

pub(super) const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
pub(super) const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
/// The code for a missing resource in protocol versions up to 2025-11-25. Later versions use
/// [`INVALID_PARAMS`].
pub(super) const RESOURCE_NOT_FOUND: i32 = -32002;
pub(super) const HEADER_MISMATCH: i32 = -32020;
pub(super) const MISSING_CAPABILITY: i32 = -32021;
pub(super) const UNSUPPORTED_VERSION: i32 = -32022;

const JSONRPC: &str = "2.0";

/// A request id or a progress token: a string, or an integer of any size. It is kept as JSON in a
/// canonical spelling, so that equal ids compare equal.
pub(super) type Id = Verbatim<String>;

/// A serialized response, and its status if it is sent on HTTP.
pub(super) struct Response {
    pub json: String,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub status: u16,
}

impl Response {
    /// A successful response. `size_hint` is about how many bytes of JSON `result` needs.
    pub fn success(id: &Id, result: impl Serialize, size_hint: usize) -> Self {
        #[derive(Serialize)]
        struct Success<'a, T> {
            jsonrpc: &'static str,
            id: &'a Id,
            result: T,
        }

        let success = Success { jsonrpc: JSONRPC, id, result };
        Self { json: json::to_string_with_capacity(&success, 256 + size_hint), status: 200 }
    }

    /// An error response. MCP omits the id if the request's id could not be read.
    pub fn failure(id: Option<&Id>, error: &RpcError) -> Self {
        #[derive(Serialize)]
        struct Failure<'a> {
            jsonrpc: &'static str,
            #[serde(skip_serializing_if = "Option::is_none")]
            id: Option<&'a Id>,
            error: &'a RpcError,
        }

        let json = json::to_string(&Failure { jsonrpc: JSONRPC, id, error });
        Self { json, status: error.status }
    }
}

/// Serializes the responses to a batch. A batch that had no requests gets no reply.
pub(super) fn batch(responses: &[Response]) -> Option<String> {
    let responses: Vec<_> = responses.iter().map(|response| Verbatim(&response.json)).collect();
    (!responses.is_empty()).then(|| json::to_string(&responses))
}

/// Serializes a message that the server starts: a request if it has an id, and otherwise a
/// notification.
pub(super) fn message(id: Option<&Id>, method: &str, params: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Message<'a, P> {
        jsonrpc: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a Id>,
        method: &'a str,
        params: &'a P,
    }

    json::to_string(&Message { jsonrpc: JSONRPC, id, method, params })
}

/// A JSON-RPC error. MCP reports a tool's own failure as a result, and not as this error.
#[derive(Debug, Serialize)]
pub(super) struct RpcError {
    pub code: i32,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// The status of the response on HTTP.
    #[serde(skip)]
    pub status: u16,
}

impl RpcError {
    /// An error for a malformed request. Its HTTP status is 400.
    pub fn malformed(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None, status: 400 }
    }

    /// A refusal of what a well-formed request asks for. Its HTTP status is 200.
    pub fn refused(code: i32, message: impl Into<String>) -> Self {
        Self { status: 200, ..Self::malformed(code, message) }
    }

    /// An error for a message that could not be parsed.
    pub fn unreadable(code: i32, why: &dyn std::fmt::Display) -> Self {
        Self::malformed(code, format!("the message cannot be read: {}", shorten(&why.to_string())))
    }

    #[must_use]
    pub fn with_data(self, data: impl Into<Value>) -> Self {
        Self { data: Some(data.into()), ..self }
    }
}

impl From<CallError> for RpcError {
    fn from(error: CallError) -> Self {
        Self::refused(INTERNAL_ERROR, error.to_string())
    }
}
