//! A call's end, and what applies to a call, as the connectors for people and programs give them.
#![allow(dead_code, reason = "each connector is optional, and none needs all of these")]

use crate::event::Subscriber;
use crate::{CallError, Media, Outcome, ToolDefinition, Value};

pub(super) fn success(outcome: &Outcome) -> Value {
    let entries = [
        ("success", true.into()),
        ("message", outcome.message().into()),
        ("outputs", outcome.outputs()),
    ];
    let hints = (!outcome.hints().is_empty()).then(|| ("hints", outcome.hints().iter().collect()));
    Value::map(entries.into_iter().chain(media(outcome).map(|all| ("media", all))).chain(hints))
}

pub(super) fn failure(error: &CallError, text: String) -> Value {
    Value::map([
        ("success", false.into()),
        ("kind", error.kind().as_str().into()),
        ("error", text.into()),
        ("violations", violations(error)),
    ])
}

/// `[{"path", "message"}]`
pub(super) fn violations(error: &CallError) -> Value {
    let violations = error.violations().iter();
    violations.map(|it| Value::map([("path", &it.path), ("message", &it.message)])).collect()
}

/// `[{"media_type", "uri", "data"}]` with the data in Base64, if anything was attached.
pub(super) fn media(outcome: &Outcome) -> Option<Value> {
    let one = |media: &Media| {
        let uri = media.uri().map(|uri| ("uri", uri.to_owned()));
        let media_type = [("media_type", media.media_type().to_owned())].into_iter();
        Value::map(media_type.chain(uri).chain([("data", super::base64(media))]))
    };
    (!outcome.media().is_empty()).then(|| outcome.media().iter().map(one).collect())
}

/// `{"message", "outputs", "media"}`, as a workflow platform is answered.
pub(super) fn for_platforms(outcome: &Outcome) -> String {
    let media = media(outcome).map(|all| format!(r#","media":{all}"#)).unwrap_or_default();
    let message = Value::from(outcome.message()).to_string();
    [r#"{"message":"#, &message, r#","outputs":"#, outcome.json(), &media, "}"].concat()
}

/// The definition, with its schemas and its subscribers.
pub(super) fn details(tool: &ToolDefinition, subscribers: &[Subscriber]) -> Value {
    let subscriber = |it: &Subscriber| {
        Value::map([
            ("event", it.event()),
            ("name", it.name()),
            ("location", &it.location().to_string()),
        ])
    };
    extended(
        tool.to_value(),
        [
            ("input_schema", tool.input_schema()),
            ("output_schema", tool.output_schema().into()),
            ("subscribers", subscribers.iter().map(subscriber).collect()),
        ],
    )
}

pub(super) fn extended<const N: usize>(mut map: Value, more: [(&str, Value); N]) -> Value {
    if let Value::Map(entries) = &mut map {
        entries.extend(more.map(|(key, value)| (key.to_owned(), value)));
    }
    map
}
