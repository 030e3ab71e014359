//! A call's end as MCP's `CallToolResult`.

use crate::connect::base64;
use crate::{CallError, Media, Outcome, Value};

/// A call's end as the JSON of a `CallToolResult`, for a front end of your own.
pub fn call_result(result: &Result<Outcome, CallError>) -> String {
    let mut json = Json::with_room_for(result);
    json.raw("{").result(result, true).raw("}");
    json.finish()
}

/// JSON that is put together from parts that are JSON already.
pub(super) struct Json(Vec<u8>);

impl Json {
    pub fn with_room_for(result: &Result<Outcome, CallError>) -> Self {
        let outputs = result.as_ref().map_or(0, |outcome| outcome.json().len());
        Self(Vec::with_capacity(320 + outputs * 5 / 2))
    }

    pub fn raw(&mut self, json: &str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    fn value(&mut self, value: &(impl serde::Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut self.0, value).expect("a `Vec` takes any value");
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.raw(r#"{"type":"text","text":"#).value(text).raw("}")
    }

    /// The result's fields, without the braces around them.
    pub fn result(
        &mut self,
        result: &Result<Outcome, CallError>,
        is_structured: bool,
    ) -> &mut Self {
        self.raw(r#""content":["#);
        let outcome = match result {
            Ok(outcome) => outcome,
            Err(error) => return self.text(&error.to_string()).raw(r#"],"isError":true"#),
        };
        for part in outcome.text_parts() {
            self.text(part).raw(",");
        }
        for (position, media) in outcome.media().iter().enumerate() {
            self.value(&block(media, position)).raw(",");
        }
        // There is always a part or an attachment, and so a comma too many.
        self.0.pop();
        self.raw("]");
        // Some clients show a model nothing else, so an empty one would hide the message.
        if is_structured && outcome.has_outputs() {
            self.raw(r#","structuredContent":"#).raw(outcome.json());
        }
        self
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0).expect("only text was written")
    }
}

fn block(media: &Media, position: usize) -> Value {
    let media_type = media.media_type();
    if let (Some((kind @ ("image" | "audio"), _)), None) = (media_type.split_once('/'), media.uri())
    {
        return Value::map([("type", kind), ("data", &base64(media)), ("mimeType", media_type)]);
    }
    let uri = media.uri().map_or_else(|| format!("attachment:{}", position + 1), str::to_owned);
    let content =
        media.text().map_or_else(|| ("blob", base64(media)), |text| ("text", text.to_owned()));
    let resource = Value::map([("uri", uri), ("mimeType", media_type.to_owned()), content]);
    Value::map([("type", "resource".into()), ("resource", resource)])
}
