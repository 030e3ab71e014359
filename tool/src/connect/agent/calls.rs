//! Finds the calls in a model's message.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Provider;
use crate::{Error, Result};

pub(super) struct ToolCall {
    /// Only Gemini may leave it out.
    pub id: Option<String>,
    pub name: String,
    pub arguments: String,
    /// Whether the model ran out of tokens in it, so that inputs may be missing.
    pub is_cut_off: bool,
}

/// Any provider's message.
#[derive(Deserialize)]
struct Message<'a> {
    role: Option<String>,
    stop_reason: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    tool_calls: Option<Vec<Part<'a>>>,
    parts: Option<Vec<Part<'a>>>,
}

/// Any provider's call, or another part of its message.
#[derive(Deserialize)]
struct Part<'a> {
    r#type: Option<String>,
    id: Option<String>,
    call_id: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    status: Option<String>,
    #[serde(borrow, alias = "input", alias = "args")]
    arguments: Option<&'a RawValue>,
    #[serde(alias = "functionCall", alias = "function_call")]
    function: Option<Box<Part<'a>>>,
}

pub(super) fn read(message: &str, provider: Provider) -> Result<Vec<ToolCall>> {
    let expected = match provider {
        Provider::OpenAi => "the response's `choices[0].message`",
        Provider::OpenAiResponses => "the response's `output`",
        Provider::Anthropic => "the assistant's message",
        Provider::Gemini => "the response's `candidates[0].content`",
    };
    let parts = parts(message, provider)
        .map_err(|why| Error::failed(format!("expected {expected}: {why}")))?;
    let calls = parts.into_iter().filter_map(|part| match (provider, part.r#type.as_deref()) {
        (Provider::OpenAi, _) => part.function.map(|function| Part { id: part.id, ..*function }),
        (Provider::Gemini, _) => part.function.map(|function| *function),
        (Provider::OpenAiResponses, Some("function_call")) => {
            Some(Part { id: part.call_id.clone(), ..part })
        }
        (Provider::Anthropic, Some("tool_use")) => Some(part),
        _ => None,
    });
    let call = |Part { id, name, namespace, status, arguments, .. }| {
        // OpenAI sends JSON within a string, and some servers that copy it do not.
        let arguments = arguments.map_or("", RawValue::get);
        let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| arguments.to_owned());
        // We declare no namespace, so a tool in one is not ours, whatever its name.
        let name = namespace.into_iter().chain(name).collect::<Vec<_>>().join(".");
        ToolCall { id, name, arguments, is_cut_off: status.is_some_and(|it| it != "completed") }
    };
    Ok(calls.map(call).collect())
}

/// Another provider's message is refused, or its calls would go unanswered without a word.
fn parts(text: &str, provider: Provider) -> Result<Vec<Part<'_>>, String> {
    let list = |text| serde_json::from_str(text).map_err(|why| why.to_string());
    if provider == Provider::OpenAiResponses {
        return list(text);
    }
    let Message { role, stop_reason, content, tool_calls, parts } =
        crate::connect::envelope(text.as_bytes())?;
    let blocks = content.map(RawValue::get).filter(|content| content.starts_with('['));
    let mut blocks: Vec<Part<'_>> = blocks.map_or(Ok(Vec::new()), list)?;
    if let Some(last) = blocks.last_mut() {
        last.status = stop_reason.filter(|reason| reason != "tool_use" && reason != "end_turn");
    }
    let uses_tools = blocks.iter().any(|block| block.r#type.as_deref() == Some("tool_use"));
    match (provider, role.as_deref(), tool_calls, parts) {
        (Provider::OpenAi, Some("assistant"), calls, None) if !uses_tools => {
            Ok(calls.unwrap_or_default())
        }
        (Provider::Anthropic, Some("assistant"), None, None) => Ok(blocks),
        (Provider::Gemini, Some("model"), None, parts) => Ok(parts.unwrap_or_default()),
        (Provider::Gemini, None, None, Some(parts)) => Ok(parts),
        _ => Err("it has another role, or another provider's form".to_owned()),
    }
}
