//! A confirmation or an `ask` input as an MCP elicitation: the form that the client shows, and the
//! user's answer.

use serde_json::json;

use super::version::Version;
use crate::definition::Shape;
use crate::schema::Options;
use crate::{Answer, Error, ErrorKind, InputDefinition, Result, Value};

/// Returns the parameters of a request for `input`, or for a confirmation if there is no input.
pub(super) fn form(message: &str, input: Option<&InputDefinition>, version: Version) -> Value {
    let confirmation = || {
        let properties = json!({"ok": {"type": "boolean", "title": "Go ahead"}});
        json!({"type": "object", "properties": properties, "required": ["ok"]}).into()
    };
    let schema = input.map_or_else(confirmation, |input| schema(input, version));
    let mode = version.has_elicitation_modes().then(|| ("mode", "form".into()));
    Value::map([("message", message.into()), ("requestedSchema", schema)].into_iter().chain(mode))
}

/// Writes a form's schema with only the keywords that the specification allows. Any other
/// constraint goes into the description, and the runtime enforces it.
#[allow(clippy::field_reassign_with_default, reason = "`Options` is non-exhaustive")]
fn schema(input: &InputDefinition, version: Version) -> Value {
    let mut options = Options::default();
    options.supports = match version.has_form_defaults() {
        true => |keyword, value| keyword == "default" || supports(keyword, value),
        false => supports,
    };
    let schema = input.form_schema(options);
    let fields = if let Shape::Map(fields) = input.shape() { fields } else { vec![input.clone()] };
    let properties = fields.iter().map(|field| {
        let mut keywords = schema["properties"][field.name()].as_map().unwrap_or_default().to_vec();
        keywords.push(("title".into(), field.label().into()));
        let choices = field.constraints().choices.as_deref().unwrap_or_default();
        if choices.iter().any(|choice| !choice.label.is_empty() && choice.label != choice.value) {
            let labels =
                choices.iter().map(|it| if it.label.is_empty() { &it.value } else { &it.label });
            keywords.push(("enumNames".into(), labels.collect()));
        }
        (field.name(), Value::Map(keywords))
    });
    let required = schema.get("required").map(|names| ("required", names.clone()));
    let entries = [("type", "object".into()), ("properties", Value::map(properties))];
    Value::map(entries.into_iter().chain(required))
}

fn supports(keyword: &str, value: &Value) -> bool {
    match keyword {
        "minimum" | "maximum" | "minLength" | "maxLength" => true,
        "enum" => value.as_list().is_some_and(|all| all.iter().all(|it| it.as_str().is_some())),
        "format" => matches!(value.as_str(), Some("email" | "uri" | "date" | "date-time")),
        "default" => value.as_bool().is_some(),
        _ => false,
    }
}

/// Reads the result of a confirmation. Returns the error that ends the call if the user did not
/// confirm, and `None` if `result` is not an answer to the form.
pub(super) fn read_confirmation(result: &Value) -> Option<Result<Answer>> {
    match (result["action"].as_str()?, result["content"]["ok"].as_bool()) {
        ("accept", Some(true)) => Some(Ok(Answer::Confirmed)),
        ("accept", Some(false)) | ("decline", _) => {
            Some(Err(Error::denied("the user did not confirm, so nothing was done")))
        }
        ("cancel", _) => Some(Err(unconfirmed())),
        _ => None,
    }
}

/// Reads the result of the form for `input`. The value is null if the user declined an optional
/// input. Returns `None` if `result` is not an answer to a form.
pub(super) fn read_input(input: &InputDefinition, result: &Value) -> Option<Result<Value>> {
    let content = &result["content"];
    Some(match (result["action"].as_str()?, input.shape()) {
        ("accept", _) if !matches!(content, Value::Map(_) | Value::Null) => return None,
        // The specification says to ignore what was not asked for.
        ("accept", Shape::Map(fields)) => Ok(Value::map(
            fields.iter().filter_map(|it| Some((it.name(), content.get(it.name())?.clone()))),
        )),
        ("accept", _) => Ok(content[input.name()].clone()),
        ("decline" | "cancel", _) if input.can_be_declined() => Ok(Value::Null),
        ("decline", _) => Err(Error::denied("the user declined to answer, so nothing was done")),
        ("cancel", _) => Err(unanswered()),
        _ => return None,
    })
}

/// The error for a confirmation that nobody answered. A host that runs without a user cancels every
/// elicitation, so the error must not claim that the user refused.
pub(super) fn unconfirmed() -> Error {
    Error::new(
        ErrorKind::Unconfirmed,
        "the request to confirm this call was dismissed without an answer, so nothing was done; \
         if this host runs without a user, whoever runs it can start the server with --no-confirm",
    )
}

/// The error for a question about an input that nobody answered.
pub(super) fn unanswered() -> Error {
    let message = "a question to the user was dismissed without an answer, so nothing was done";
    Error::new(ErrorKind::Unconfirmed, message)
}
