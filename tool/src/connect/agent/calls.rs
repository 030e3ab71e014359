//! Finds the tool calls in a model's message.
//!
//! Arguments stay as JSON text, so that no number loses precision before the runtime parses it.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::provider::Provider;
use super::turn::Turn;
use crate::ToolDefinition;
use crate::connect::encoding::envelope;

/// One call that the model asked for.
pub(super) struct ToolCall {
    /// Only Gemini may leave the id out.
    pub id: Option<String>,
    pub name: String,
    pub arguments: String,
    /// Whether the model finished writing this call, if that is known.
    is_complete: Option<bool>,
}

impl ToolCall {
    /// Whether the model may have been stopped before it had written all of the arguments.
    ///
    /// Such a call must not run, because defaults would replace the inputs that are missing.
    pub fn is_cut_off(&self, tool: Option<&ToolDefinition>) -> bool {
        let has_inputs = || tool.is_some_and(|tool| tool.inputs().next().is_some());
        match self.is_complete {
            Some(is_complete) => !is_complete,
            // Truncated arguments are invalid JSON, which the runtime refuses. But arguments that
            // were cut off before their first character would look like a call without arguments.
            None => self.arguments.trim().is_empty() && has_inputs(),
        }
    }
}

/// Any provider's message.
#[derive(Deserialize)]
struct Message<'a> {
    role: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    tool_calls: Option<Vec<Part<'a>>>,
    parts: Option<Vec<Part<'a>>>,
}

/// Any provider's call, or another part of a message, such as text.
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

/// Returns the calls in a turn, in order.
pub(super) fn read(turn: &Turn<'_>, provider: Provider) -> Result<Vec<ToolCall>, String> {
    let parts = parts(turn.message, provider)?;
    let count = parts.len();
    let calls = parts.into_iter().enumerate().filter_map(|(position, part)| {
        let is_complete = match &part.status {
            Some(status) => Some(status == "completed"),
            None if position + 1 == count => turn.is_complete,
            None => Some(true),
        };
        let call = match (provider, part.r#type.as_deref()) {
            (Provider::OpenAi, _) => Part { id: part.id, ..*part.function? },
            (Provider::OpenAiResponses, Some("function_call")) => {
                Part { id: part.call_id.clone(), ..part }
            }
            (Provider::Anthropic, Some("tool_use")) => part,
            (Provider::Gemini, _) => *part.function?,
            _ => return None,
        };
        let arguments = match call.arguments.map(RawValue::get) {
            // OpenAI sends the arguments as a string of JSON, but some compatible servers send the
            // JSON directly.
            Some(json) => serde_json::from_str(json).unwrap_or_else(|_| json.to_owned()),
            // Gemini omits `args` from a complete call that has no arguments.
            None if provider == Provider::Gemini => "{}".to_owned(),
            None => String::new(),
        };
        let name = call.name.unwrap_or_default();
        // We declare no namespaces, so a call with a namespace is not for one of our tools,
        // whatever its name. The exception is a deferred tool, which the Responses API puts in a
        // namespace named after the tool.
        let name = match call.namespace {
            Some(namespace) if !namespace.is_empty() && namespace != name => {
                format!("{namespace}.{name}")
            }
            _ => name,
        };
        Some(ToolCall { id: call.id, name, arguments, is_complete })
    });
    Ok(calls.collect())
}

/// Returns the parts of a message that can be calls.
///
/// Another provider's message is an error, because its calls would otherwise be silently ignored.
fn parts(message: &str, provider: Provider) -> Result<Vec<Part<'_>>, String> {
    let list = |json| serde_json::from_str(json).map_err(|error| error.to_string());
    if provider == Provider::OpenAiResponses {
        return list(message);
    }
    let Message { role, content, tool_calls, parts } = envelope(message.as_bytes())?;
    let blocks = content.map(RawValue::get).filter(|content| content.starts_with('['));
    let blocks: Vec<Part<'_>> = blocks.map_or(Ok(Vec::new()), list)?;
    let uses_tools = blocks.iter().any(|block| block.r#type.as_deref() == Some("tool_use"));
    match (provider, role.as_deref(), tool_calls, parts) {
        (Provider::OpenAi, Some("assistant"), calls, None) if !uses_tools => {
            Ok(calls.unwrap_or_default())
        }
        (Provider::Anthropic, Some("assistant"), None, None) => Ok(blocks),
        (Provider::Gemini, Some("model"), None, parts) => Ok(parts.unwrap_or_default()),
        (Provider::Gemini, None, None, Some(parts)) => Ok(parts),
        _ => Err("the message has another role, or another provider's form".to_owned()),
    }
}
