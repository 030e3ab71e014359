//! Finds the model's message in a provider's response.
//!
//! An application may pass the whole response, one choice or candidate, or only the message. Only
//! the outer layers give the model's name and say whether it finished, so both may be unknown.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::provider::Provider;
use crate::connect::encoding::envelope;

/// One message of the model, with what the response says about it.
pub(super) struct Turn<'a> {
    /// The message as JSON. For the Responses API, this is the list of output items.
    pub message: &'a str,
    /// Whether the model reached the end of its message, if the response says.
    pub is_complete: Option<bool>,
    /// The name of the model, if the response is Gemini's and has one.
    pub gemini_model: Option<String>,
}

/// The fields of any provider's response, choice or candidate that lead to the message.
#[derive(Deserialize)]
struct Layer<'a> {
    #[serde(borrow, alias = "candidates")]
    choices: Option<Vec<&'a RawValue>>,
    message: Option<&'a RawValue>,
    content: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    role: Option<String>,
    #[serde(alias = "finishReason")]
    finish_reason: Option<String>,
    /// Anthropic sends a string here, but vLLM sends a token's number under the same key.
    stop_reason: Option<serde_json::Value>,
    status: Option<String>,
    #[serde(alias = "modelVersion")]
    model_version: Option<String>,
}

impl<'a> Turn<'a> {
    pub fn read(json: &'a str, provider: Provider) -> Result<Self, String> {
        if provider == Provider::OpenAiResponses && json.starts_with('[') {
            return Ok(Self { message: json, is_complete: None, gemini_model: None });
        }
        let mut layer: Layer<'a> = envelope(json.as_bytes())?;
        let gemini_model = layer.model_version.take();
        if let Some(choices) = layer.choices.take() {
            layer = envelope(choices.first().ok_or("the response is empty")?.get().as_bytes())?;
        }
        let (inner, reason) = match provider {
            Provider::OpenAi => (layer.message, layer.finish_reason.as_deref()),
            Provider::OpenAiResponses => (layer.output, layer.status.as_deref()),
            Provider::Anthropic => (None, layer.stop_reason.as_ref().and_then(|it| it.as_str())),
            Provider::Gemini => (layer.content, layer.finish_reason.as_deref()),
        };
        let message = match (inner, reason) {
            _ if layer.role.is_some() => json,
            (Some(inner), _) => inner.get(),
            (None, Some(reason)) => return Err(format!("the model stopped with {reason:?}")),
            (None, None) => json,
        };
        let is_complete = reason.map(|reason| is_normal_end(provider, reason));
        Ok(Self { message, is_complete, gemini_model })
    }
}

/// Whether a provider's reason for stopping means that the model finished its message.
///
/// OpenAI-compatible servers have many names for a normal end, so for them the abnormal reasons are
/// listed instead.
fn is_normal_end(provider: Provider, reason: &str) -> bool {
    match provider {
        Provider::OpenAi => !matches!(
            reason,
            "length" | "model_length" | "max_tokens" | "content_filter" | "error" | "abort"
        ),
        Provider::OpenAiResponses => reason == "completed",
        Provider::Anthropic => matches!(reason, "tool_use" | "end_turn"),
        Provider::Gemini => reason == "STOP",
    }
}
