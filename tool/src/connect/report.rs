//! The JSON forms of results and definitions that the command line, the explorer and the
//! Orchestration connector share.
#![allow(dead_code, reason = "each connector is optional, and none needs all of these")]

use crate::event::Subscriber;
use crate::{CallError, Media, Outcome, ToolDefinition, Value, Violation};

/// Returns `{"success", "message", "outputs"}`, with `media` and `hints` if there are any.
pub(super) fn success(outcome: &Outcome) -> Value {
    let entries = [
        ("success", true.into()),
        ("message", outcome.message().into()),
        ("outputs", outcome.outputs()),
    ];
    let hints = (!outcome.hints().is_empty()).then(|| ("hints", outcome.hints().iter().collect()));
    Value::map(entries.into_iter().chain(media(outcome).map(|media| ("media", media))).chain(hints))
}

/// Returns `{"success", "kind", "error", "violations"}`, where `error` is `message`.
pub(super) fn failure(error: &CallError, message: String) -> Value {
    Value::map([
        ("success", false.into()),
        ("kind", error.kind().as_str().into()),
        ("error", message.into()),
        ("violations", violations(error)),
    ])
}

/// Returns `[{"path", "message"}]`.
pub(super) fn violations(error: &CallError) -> Value {
    let entry = |violation: &Violation| {
        Value::map([("path", &violation.path), ("message", &violation.message)])
    };
    error.violations().iter().map(entry).collect()
}

/// Returns `[{"media_type", "uri", "data"}]` with the data in Base64, or `None` if nothing is
/// attached.
fn media(outcome: &Outcome) -> Option<Value> {
    let entry = |media: &Media| {
        let uri = media.uri().map(|uri| ("uri", uri.to_owned()));
        let media_type = [("media_type", media.media_type().to_owned())].into_iter();
        Value::map(media_type.chain(uri).chain([("data", super::encoding::base64(media))]))
    };
    (!outcome.media().is_empty()).then(|| outcome.media().iter().map(entry).collect())
}

/// Returns the response to a workflow platform, serialized.
#[cfg(any(feature = "explorer", feature = "orchestration"))]
pub(super) fn for_platforms(outcome: &Outcome) -> String {
    #[derive(serde::Serialize)]
    struct Response<'a> {
        message: &'a str,
        outputs: &'a serde_json::value::RawValue,
        #[serde(skip_serializing_if = "Option::is_none")]
        media: Option<Value>,
    }

    let outputs = serde_json::from_str(outcome.json()).expect("the outputs are valid JSON");
    let response = Response { message: outcome.message(), outputs, media: media(outcome) };
    serde_json::to_string(&response).expect("every key is a string")
}

/// Returns a tool's definition, with its schemas and its subscribers.
pub(super) fn details(tool: &ToolDefinition, subscribers: &[Subscriber]) -> Value {
    let entry = |subscriber: &Subscriber| {
        Value::map([
            ("event", subscriber.event()),
            ("name", subscriber.name()),
            ("location", &subscriber.location().to_string()),
        ])
    };
    with_entries(
        tool.to_value(),
        [
            ("input_schema", tool.input_schema()),
            ("output_schema", tool.output_schema().into()),
            ("subscribers", subscribers.iter().map(entry).collect()),
        ],
    )
}

/// Appends entries to a map.
pub(super) fn with_entries<const N: usize>(mut map: Value, more: [(&str, Value); N]) -> Value {
    if let Value::Map(entries) = &mut map {
        entries.extend(more.map(|(key, value)| (key.to_owned(), value)));
    }
    map
}
