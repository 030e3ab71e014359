//! A confirmation as an MCP elicitation: the form that the client shows, and the user's answer.
//!
//! With a handshake, the server sends the form as a request during the call. Without one, the form
//! is the call's result, and the client repeats the call with the answer.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::jsonrpc::ServerParams;
use super::version::Version;
use crate::{Error, ErrorKind, Question, Result, Value};

/// The name of the confirmation in `inputRequests` and `inputResponses`.
pub(super) const CONFIRM: &str = "confirm";

/// The parameters of `elicitation/create`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Elicitation {
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<&'static str>,
    message: String,
    requested_schema: serde_json::Value,
}

impl ServerParams for Elicitation {
    fn method(&self) -> &'static str {
        "elicitation/create"
    }
}

impl Elicitation {
    pub fn new(question: &Question, version: Version) -> Self {
        Self {
            mode: version.has_elicitation_modes().then_some("form"),
            message: question.text().to_owned(),
            requested_schema: json!({
                "type": "object",
                "properties": {"ok": {"type": "boolean", "title": "Go ahead"}},
                "required": ["ok"],
            }),
        }
    }
}

/// The result that asks a stateless client for an answer.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InputRequired {
    input_requests: BTreeMap<&'static str, InputRequest>,
    request_state: String,
}

#[derive(Serialize)]
struct InputRequest {
    method: &'static str,
    params: Elicitation,
}

impl InputRequired {
    pub fn new(params: Elicitation, request_state: String) -> Self {
        let request = InputRequest { method: params.method(), params };
        Self { input_requests: [(CONFIRM, request)].into(), request_state }
    }
}

/// Reads the result of an elicitation. Returns `Ok` if the user confirmed the call, the error that
/// ends the call if they did not, and `None` if `result` is not an answer to the form.
pub(super) fn read_answer(result: &Value) -> Option<Result<()>> {
    match (result["action"].as_str()?, result["content"]["ok"].as_bool()) {
        ("accept", Some(true)) => Some(Ok(())),
        ("accept", Some(false)) | ("decline", _) => {
            Some(Err(Error::denied("the user did not confirm, so nothing was done")))
        }
        ("cancel", _) => Some(Err(unanswered())),
        _ => None,
    }
}

/// The error for a question that nobody answered. A host that runs without a user cancels every
/// elicitation, so the error must not claim that the user refused.
pub(super) fn unanswered() -> Error {
    Error::new(
        ErrorKind::Unconfirmed,
        "the request to confirm this call was dismissed without an answer, so nothing was done; \
         if this host runs without a user, whoever runs it can start the server with --no-confirm",
    )
}
