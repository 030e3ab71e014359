//! Writes the results of a model's calls in the provider's message format.

use super::calls::ToolCall;
use super::images::Images;
use super::provider::Provider;
use crate::{CallError, Outcome, Value};

/// Returns the messages that answer the calls.
pub(super) fn write<'a>(
    provider: Provider,
    mut images: Images,
    results: impl Iterator<Item = (&'a ToolCall, Result<Outcome, CallError>)>,
) -> Vec<Value> {
    let answers = results.map(|(call, result)| {
        let (text, images) = content(&result, &mut images);
        answer(provider, call, text, images, result.is_err())
    });
    let answers: Vec<_> = answers.collect();
    // Anthropic and Gemini expect all the results in one message.
    let key = match provider {
        Provider::Anthropic if !answers.is_empty() => "content",
        Provider::Gemini if !answers.is_empty() => "parts",
        _ => return answers,
    };
    vec![Value::map([("role", "user".into()), (key, Value::List(answers))])]
}

/// Returns a result's text, which names every attachment, and the images that go with the text.
fn content(result: &Result<Outcome, CallError>, encoder: &mut Images) -> (String, Vec<Value>) {
    let outcome = match result {
        Ok(outcome) => outcome,
        // OpenAI has no flag that marks a result as an error, so the text starts with "Error".
        Err(error) => return (format!("Error: {error}"), Vec::new()),
    };
    let (mut text, mut images) = (outcome.text(), Vec::new());
    for media in outcome.media() {
        if !text.is_empty() {
            text.push('\n');
        }
        text += &if let Some(content) = media.text() {
            format!("[Attached: {media}]\n{content}")
        } else if let Some(image) = encoder.encode(media) {
            images.push(image);
            format!("[Attached: {media}]")
        } else {
            format!("[Attached, but cannot be shown here: {media}]")
        };
    }
    (text, images)
}

fn answer(
    provider: Provider,
    call: &ToolCall,
    text: String,
    images: Vec<Value>,
    is_error: bool,
) -> Value {
    let blocks = |text_type: &str, text: String, images: Vec<Value>| {
        if images.is_empty() {
            return text.into();
        }
        [Value::map([("type", text_type), ("text", &text)])].into_iter().chain(images).collect()
    };
    let id = Value::from(call.id.as_deref());
    match provider {
        Provider::OpenAi => {
            Value::map([("role", "tool".into()), ("tool_call_id", id), ("content", text.into())])
        }
        Provider::OpenAiResponses => Value::map([
            ("type", "function_call_output".into()),
            ("call_id", id),
            ("output", blocks("input_text", text, images)),
        ]),
        Provider::Anthropic => Value::map([
            ("type", "tool_result".into()),
            ("tool_use_id", id),
            ("content", blocks("text", text, images)),
            ("is_error", is_error.into()),
        ]),
        Provider::Gemini => {
            // The result is sent as text, because Gemini reads a `$ref` key in structured data as
            // a reference to media.
            let response = Value::map([(if is_error { "error" } else { "output" }, text)]);
            let entries = [
                ("id", id),
                ("name", (&call.name).into()),
                ("response", response),
                ("parts", (!images.is_empty()).then_some(images).into()),
            ];
            let present = entries.into_iter().filter(|(_, value)| !value.is_null());
            Value::map([("functionResponse", Value::map(present))])
        }
    }
}
