//! Converts the result of a call to MCP's `CallToolResult`.
//!
//! When a result has `structuredContent`, several hosts show the model nothing else. So
//! `structuredContent` is sent only if it can carry everything that the tool reported. Otherwise
//! the result has only content blocks, which every host passes on. The module `listing` publishes
//! an output schema only for a tool whose results always have `structuredContent`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::json;

use super::json::{self, Verbatim};
use super::version::Version;
use crate::connect::encoding::{base64, image_type};
use crate::invoker::Capability;
use crate::{CallError, Invoker, Media, Outcome, ToolDefinition, Value};

/// Converts the result of a call to the JSON of a `CallToolResult`, for an MCP front end of your
/// own.
///
/// The result has no `structuredContent` if the tool has a [text output](ToolDefinition::text_output), or if
/// the call attached a file. So do not publish an output schema for a tool that has a text output or
/// [can attach](ToolDefinition::can_attach). For any other tool, `structuredContent` may have a string
/// `_message` and a list of strings `_hints` beside the outputs, and your output schema must allow both.
pub fn call_result(result: &Result<Outcome, CallError>) -> String {
    let result = CallToolResult::new(result, Format::new(Version::July2026, None));
    json::to_string_with_capacity(&result, result.size_hint())
}

/// Everything besides the tool that decides the form of its declaration and its results.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub version: Version,
    /// Whether the client gets output schemas and `structuredContent` at all.
    pub is_structured: bool,
}

impl Format {
    pub fn new(version: Version, invoker: Option<&Invoker>) -> Self {
        let is_compact = invoker.is_some_and(|invoker| invoker.has(Capability::Reduction));
        Self { version, is_structured: version.has_structured_content() && !is_compact }
    }
}

/// Whether every successful result of `tool` has `structuredContent`, as MCP requires of a tool
/// that publishes an output schema.
fn is_always_structured(tool: &ToolDefinition) -> bool {
    tool.promises_outputs()
        && tool.outputs().next().is_some()
        && tool.text_output().is_none()
        && !tool.can_attach()
}

/// The schema of the `structuredContent` of `tool`, if the tool can publish one.
pub(super) fn output_schema(tool: &ToolDefinition) -> Option<Value> {
    let mut schema = tool.output_schema().filter(|_| is_always_structured(tool))?;
    if let Some(Value::Map(properties)) = schema.get_mut("properties") {
        properties.extend([
            ("_message".into(), json!({"type": "string"}).into()),
            ("_hints".into(), json!({"type": "array", "items": {"type": "string"}}).into()),
        ]);
    }
    Some(schema)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CallToolResult<'a> {
    content: Vec<Block<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    structured_content: Option<Verbatim<Cow<'a, str>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_error: bool,
}

impl<'a> CallToolResult<'a> {
    pub fn new(result: &'a Result<Outcome, CallError>, format: Format) -> Self {
        let outcome = match result {
            Ok(outcome) => outcome,
            Err(error) => {
                let content = vec![Block::Text { text: error.to_string().into() }];
                return Self { content, structured_content: None, is_error: true };
            }
        };
        let mut content = Vec::with_capacity(2);
        outcome.text_parts().for_each(|text| content.push(Block::Text { text: text.into() }));
        for (index, media) in outcome.media().iter().enumerate() {
            push_attachment(&mut content, media, index, format.version);
        }
        let is_structured = format.is_structured && needs_structured_content(outcome);
        let structured_content = is_structured.then(|| Verbatim(structured_content(outcome)));
        Self { content, structured_content, is_error: false }
    }

    /// About how many bytes of JSON the result needs, so that its buffer is allocated once.
    pub fn size_hint(&self) -> usize {
        let structured = self.structured_content.as_ref().map_or(0, |json| json.0.len());
        64 + structured + self.content.iter().map(Block::size_hint).sum::<usize>()
    }
}

fn needs_structured_content(outcome: &Outcome) -> bool {
    // An empty `structuredContent` is left out too, because it would add nothing to the message.
    outcome.has_outputs()
        && outcome.media().is_empty()
        && outcome.text_output().is_none()
        && (outcome.custom_text().is_none() || is_always_structured(outcome.published()))
}

/// The outputs as a JSON object, with the message and hints if there are any.
fn structured_content(outcome: &Outcome) -> Cow<'_, str> {
    let digits = exact_digits_hint(outcome);
    // Text that a subscriber set is meant for the model, and `_message` is the only place for it in
    // the output schema.
    let (text, message) = (outcome.custom_text(), outcome.custom_message());
    if text.or(message).is_none() && outcome.hints().is_empty() && digits.is_none() {
        return outcome.json().into();
    }
    let message = Vec::from_iter(text.into_iter().chain(message)).join("\n");
    let hints = Vec::from_iter(outcome.hints().iter().chain(&digits));
    let mut content = outcome.outputs();
    if let Value::Map(entries) = &mut content {
        entries.extend((!message.is_empty()).then(|| ("_message".into(), message.into())));
        entries.extend((!hints.is_empty()).then(|| ("_hints".into(), hints.into_iter().collect())));
    }
    content.to_string().into()
}

/// A hint that spells out every integer beyond 2^53.
///
/// A JavaScript host rounds such numbers when it parses `structuredContent`. Digits within a string
/// are safe, so content blocks need no hint. When listing the integers would take more room than
/// the outputs do, the hint repeats the outputs instead.
fn exact_digits_hint(outcome: &Outcome) -> Option<String> {
    let integers = outcome.large_integers();
    if integers.is_empty() {
        return None;
    }
    let entries: Vec<_> =
        integers.iter().map(|(path, value)| format!("{path} = {value}")).collect();
    let list = entries.join(", ");
    let exact = if list.len() <= outcome.json().len() { &list } else { outcome.json() };
    Some(format!(
        "Large integers in this result may have been rounded. Use these exact values, and pass \
         them to tools as strings: {exact}"
    ))
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Block<'a> {
    Text { text: Cow<'a, str> },
    Image { data: String, mime_type: &'a str },
    Audio { data: String, mime_type: &'a str },
    Resource { resource: Resource<'a> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Resource<'a> {
    uri: Cow<'a, str>,
    mime_type: &'a str,
    #[serde(flatten)]
    contents: Contents<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Contents<'a> {
    Text(&'a str),
    Blob(String),
}

impl<'a> Resource<'a> {
    pub fn new(media: &'a Media, default_uri: impl FnOnce() -> Cow<'a, str>) -> Self {
        let uri = media.uri().map_or_else(default_uri, Cow::from);
        let contents = media.text().map_or_else(|| Contents::Blob(base64(media)), Contents::Text);
        Self { uri, mime_type: media.media_type(), contents }
    }
}

impl Block<'_> {
    fn size_hint(&self) -> usize {
        // Escaping makes JSON within a string about a quarter longer, so a third leaves a margin.
        let escaped = |text: &str| text.len() + text.len() / 3;
        128 + match self {
            Self::Text { text } => escaped(text),
            Self::Image { data, .. } | Self::Audio { data, .. } => data.len(),
            Self::Resource { resource } => match &resource.contents {
                Contents::Text(text) => escaped(text),
                Contents::Blob(data) => data.len(),
            },
        }
    }
}

/// Appends the blocks for the attachment at `index`.
pub(super) fn push_attachment<'a>(
    content: &mut Vec<Block<'a>>,
    media: &'a Media,
    index: usize,
    version: Version,
) {
    let mime_type = media.media_type();
    let is_audio = mime_type.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("audio/"));
    // Hosts discard or fail on an image block unless it is PNG, JPEG, GIF or WebP and its declared
    // type matches its bytes.
    if let Some(mime_type) = image_type(media) {
        // An image block has no URI, and not every host shows the model an image in a resource.
        content.extend(media.uri().map(|uri| Block::Text { text: format!("Image: {uri}").into() }));
        content.push(Block::Image { data: base64(media), mime_type });
    } else if is_audio && media.uri().is_none() && version.has_audio() {
        content.push(Block::Audio { data: base64(media), mime_type });
    } else {
        let resource = Resource::new(media, || format!("attachment:{}", index + 1).into());
        content.push(Block::Resource { resource });
    }
}
