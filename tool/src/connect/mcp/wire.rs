//! JSON-RPC: the parts of a message that we read, and the errors that we write.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::definition::text::shorten;
use crate::{CallError, Value};

pub(super) const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
pub(super) const UNKNOWN_METHOD: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
pub(super) const HEADER_MISMATCH: i32 = -32020;
pub(super) const MISSING_CAPABILITY: i32 = -32021;
pub(super) const UNSUPPORTED_VERSION: i32 = -32022;

/// Any message, read in one pass that leaves the arguments as they are.
#[derive(Deserialize)]
pub(super) struct Envelope<'a, P = Params<'a>> {
    #[serde(borrow)]
    pub jsonrpc: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "even_if_null")]
    pub id: Option<&'a RawValue>,
    pub method: Option<&'a RawValue>,
    pub params: Option<P>,
    #[serde(default, deserialize_with = "even_if_null")]
    pub result: Option<&'a RawValue>,
    pub error: Option<&'a RawValue>,
}

/// Any method's parameters.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params<'a> {
    #[serde(borrow)]
    pub name: Option<&'a RawValue>,
    pub arguments: Option<&'a RawValue>,
    #[serde(rename = "_meta")]
    pub meta: Option<Meta<'a>>,
    pub cursor: Option<&'a RawValue>,
    pub protocol_version: Option<&'a RawValue>,
    pub capabilities: Option<&'a RawValue>,
    pub request_id: Option<&'a RawValue>,
    pub request_state: Option<&'a RawValue>,
    pub input_responses: Option<&'a RawValue>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Meta<'a> {
    #[serde(borrow, rename = "io.modelcontextprotocol/protocolVersion")]
    pub version: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/clientCapabilities")]
    pub capabilities: Option<&'a RawValue>,
    #[serde(rename = "progressToken")]
    pub progress_token: Option<&'a RawValue>,
}

fn even_if_null<'a, D: Deserializer<'a>>(value: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

/// The text, if `raw` is a string.
pub(super) fn text(raw: Option<&RawValue>) -> Option<Cow<'_, str>> {
    let json = raw?.get();
    let content = json.strip_prefix('"')?.strip_suffix('"')?;
    if content.contains('\\') { serde_json::from_str(json).ok() } else { Some(content.into()) }
}

/// An id or a token as JSON, spelt one way, if it is a string or an integer.
pub(super) fn identifier(raw: Option<&RawValue>) -> Option<String> {
    let json = raw?.get();
    if json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return Some(json.to_owned());
    }
    serde_json::to_string(&text(raw)?).ok()
}

/// A JSON-RPC error.
#[derive(Debug)]
pub(super) struct Fault {
    pub code: i32,
    pub message: String,
    pub data: Option<Value>,
    /// Its status on HTTP.
    pub status: u16,
}

impl Fault {
    /// One in how a request was put, which HTTP answers with 400.
    pub fn malformed(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None, status: 400 }
    }

    /// One in what a well-formed request asks for.
    pub fn refused(code: i32, message: impl Into<String>) -> Self {
        Self { status: 200, ..Self::malformed(code, message) }
    }

    pub fn unreadable(code: i32, why: &dyn std::fmt::Display) -> Self {
        Self::malformed(code, format!("the message cannot be read: {}", shorten(&why.to_string())))
    }

    pub fn response(self, id: Option<&str>) -> String {
        let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
        let error = [("code", self.code.into()), ("message", self.message.into())];
        let error = Value::map(error.into_iter().chain(self.data.map(|data| ("data", data))));
        format!(r#"{{"jsonrpc":"2.0",{id}"error":{error}}}"#)
    }
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        Self::refused(INTERNAL_ERROR, error.to_string())
    }
}
