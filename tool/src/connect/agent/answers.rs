//! Writes the messages that answer a model's calls.

use super::Provider;
use super::calls::ToolCall;
use crate::connect::base64;
use crate::{CallError, Media, Outcome, Value};

pub(super) fn write<'a>(
    provider: Provider,
    results: impl Iterator<Item = (&'a ToolCall, Result<Outcome, CallError>)>,
) -> Vec<Value> {
    let answers: Vec<_> = results.map(|(call, result)| answer(provider, call, &result)).collect();
    let list = match provider {
        Provider::Anthropic if !answers.is_empty() => "content",
        Provider::Gemini if !answers.is_empty() => "parts",
        _ => return answers,
    };
    vec![Value::map([("role", "user".into()), (list, Value::List(answers))])]
}

fn answer(provider: Provider, call: &ToolCall, result: &Result<Outcome, CallError>) -> Value {
    let (mut text, mut images) = match result {
        Ok(outcome) => (outcome.text(), Vec::new()),
        // OpenAI has no flag for it.
        Err(error) => (format!("Error: {error}"), Vec::new()),
    };
    for media in result.iter().flat_map(Outcome::media) {
        let image = image(provider, media);
        let line = match media.text() {
            Some(content) => format!("[Attached: {media}]\n{content}"),
            None if image.is_some() => format!("[Attached: {media}]"),
            None => format!("[Attached, but cannot be shown here: {media}]"),
        };
        text = if text.is_empty() { line } else { format!("{text}\n{line}") };
        images.extend(image);
    }
    let content = |text: String, kind: &str, images: Vec<Value>| match images.is_empty() {
        true => text.into(),
        false => {
            [Value::map([("type", kind), ("text", &text)])].into_iter().chain(images).collect()
        }
    };
    let id = Value::from(call.id.as_deref());
    match provider {
        Provider::OpenAi => {
            Value::map([("role", "tool".into()), ("tool_call_id", id), ("content", text.into())])
        }
        Provider::OpenAiResponses => Value::map([
            ("type", "function_call_output".into()),
            ("call_id", id),
            ("output", content(text, "input_text", images)),
        ]),
        Provider::Anthropic => Value::map([
            ("type", "tool_result".into()),
            ("tool_use_id", id),
            ("content", content(text, "text", images)),
            ("is_error", result.is_err().into()),
        ]),
        Provider::Gemini => {
            // As text, since Gemini would take a `$ref` key in data for a reference to media.
            let response = Value::map([(if result.is_ok() { "output" } else { "error" }, text)]);
            let parts = Value::from((!images.is_empty()).then_some(images));
            let entries = [
                ("id", id),
                ("name", (&call.name).into()),
                ("response", response),
                ("parts", parts),
            ];
            let present = entries.into_iter().filter(|(_, value)| !value.is_null());
            Value::map([("functionResponse", Value::map(present))])
        }
    }
}

/// The media as part of a result, if it is an image that the provider takes there.
fn image(provider: Provider, media: &Media) -> Option<Value> {
    let kind = media.media_type();
    let is_common = matches!(kind, "image/png" | "image/jpeg" | "image/webp");
    match provider {
        _ if !is_common => None,
        Provider::OpenAi => None,
        Provider::OpenAiResponses => {
            let url = format!("data:{kind};base64,{}", base64(media));
            Some(Value::map([("type", "input_image"), ("image_url", &url)]))
        }
        Provider::Anthropic => {
            let source = [("type", "base64"), ("media_type", kind), ("data", &base64(media))];
            Some(Value::map([("type", "image".into()), ("source", Value::map(source))]))
        }
        Provider::Gemini => {
            let data = Value::map([("mimeType", kind), ("data", &base64(media))]);
            Some(Value::map([("inlineData", data)]))
        }
    }
}
