//! A confirmation as an MCP elicitation: the form that the client shows, and the user's answer.
//!
//! With a handshake, the server sends the form as a request during the call. Without one, the form
//! is the call's result, and the client repeats the call with the answer.

use serde_json::json;

use super::version::Version;
use crate::{Error, ErrorKind, Question, Result, Value};

pub(super) const METHOD: &str = "elicitation/create";

/// The name of the confirmation in `inputRequests` and `inputResponses`.
pub(super) const CONFIRM: &str = "confirm";

/// Returns the parameters of the request that asks `question`.
pub(super) fn form(question: &Question, version: Version) -> Value {
    let properties = json!({"ok": {"type": "boolean", "title": "Go ahead"}});
    let schema = json!({"type": "object", "properties": properties, "required": ["ok"]});
    let mut params = json!({"message": question.text(), "requestedSchema": schema});
    if version.has_elicitation_modes() {
        params["mode"] = "form".into();
    }
    params.into()
}

/// Returns the result that asks a stateless client to fill in `form`.
pub(super) fn input_required(form: Value, state: String) -> Value {
    let request = Value::map([("method", METHOD.into()), ("params", form)]);
    Value::map([
        ("inputRequests", Value::map([(CONFIRM, request)])),
        ("requestState", state.into()),
    ])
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
