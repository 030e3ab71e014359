//! Everything that a tool reports reaches the model, even on a host that shows it only
//! `structuredContent` when a result has that.

use serde_json::{Value, json};
use tool::event::PostInvoke;
use tool::mcp::Mcp;
use tool::{Media, Output, Reply, subscriber, tool};

use crate::client::{Client, STATELESS, text};
use crate::fixture::runtime;

const SOURCE: &str = "fn main() {\n    println!(\"hi\");\n}\n";

/// Reads a file.
///
/// # Returns
///
/// Its text.
#[tool(operation = "read")]
async fn source() -> String {
    SOURCE.to_owned()
}

/// Pays a part.
///
/// # Returns
///
/// The amount.
#[tool(attaches = false)]
async fn pay() -> Reply<u32> {
    Reply::new(40).message("only 40 of 100 was paid")
}

#[derive(Output)]
struct Lookup {
    /// What was found.
    found: Option<u32>,
}

/// Finds nothing.
#[tool(operation = "read", attaches = false)]
async fn look_up() -> Reply<Lookup> {
    Reply::new(Lookup { found: None }).message("Nothing matches.")
}

#[derive(Output)]
struct Ids {
    /// A long text beside the ids.
    padding: String,
    /// The ids.
    ids: Vec<i64>,
}

/// Returns its inputs.
#[tool(operation = "read")]
async fn ids(#[doc = "The ids."] ids: Vec<i64>, #[doc = "Its length."] padding: usize) -> Ids {
    Ids { padding: "x".repeat(padding), ids }
}

/// Attaches a file, if it is given a type.
///
/// # Returns
///
/// One.
#[tool(operation = "read")]
async fn attach(
    #[doc = "The media type."] media_type: Option<String>,
    #[doc = "The URI."] uri: Option<String>,
    #[doc = "Whether the content is a PNG."] png: Option<bool>,
) -> Reply<u8> {
    let bytes: &[u8] = if png.unwrap_or(false) { b"\x89PNG\r\n\x1a\n\0\0\0\r" } else { b"abc" };
    let media = media_type.map(|media_type| Media::new(media_type, bytes));
    let media = media.map(|media| uri.into_iter().fold(media, Media::with_uri));
    media.into_iter().fold(Reply::new(1), Reply::attach)
}

/// Has its text replaced by a subscriber.
///
/// # Returns
///
/// One.
#[tool(operation = "read")]
async fn summarized() -> u8 {
    1
}

#[subscriber(invoker = "mcp", keeps_shape)]
fn advise(event: &mut PostInvoke<'_>) {
    match event.tool().id() {
        "pay" => event.add_hint("Pay the rest later."),
        "summarized" => event.set_text("There is one."),
        _ => {}
    }
}

/// Calls `tool`, and checks the result against its output schema as a client does. Returns whether
/// there is such a schema, and the result.
async fn call(tool: &str, arguments: Value) -> (bool, Value) {
    let mut client = Client::connect(runtime().0, Mcp::new(), STATELESS).await;
    let (declaration, result) =
        (client.declaration(tool).await, client.call(tool, arguments).await);
    assert!(result.get("isError").is_none(), "{result}");
    let schema = declaration.get("outputSchema");
    schema.inspect(|schema| jsonschema::validate(schema, &result["structuredContent"]).unwrap());
    (schema.is_some(), result)
}

#[tokio::test]
async fn a_text_output_is_sent_once_and_unescaped() {
    let (has_schema, result) = call("source", json!({})).await;
    assert_eq!(result["content"], json!([{"type": "text", "text": SOURCE}]));
    assert!(!has_schema && result.get("structuredContent").is_none());
}

#[tokio::test]
async fn structured_content_carries_the_message_the_hints_and_a_subscribers_text() {
    let (message, hints) = ("only 40 of 100 was paid", ["Pay the rest later."]);
    for (tool, expected) in [
        ("pay", json!({"result": 40, "_message": message, "_hints": hints})),
        ("look_up", json!({"_message": "Nothing matches."})),
        ("summarized", json!({"result": 1, "_message": "There is one."})),
    ] {
        let (has_schema, result) = call(tool, json!({})).await;
        assert_eq!((has_schema, &result["structuredContent"]), (true, &expected));
    }
}

#[tokio::test]
async fn a_hint_spells_out_every_large_integer_and_is_never_much_longer_than_the_outputs() {
    let hints = async |ids: &[i64], padding: usize| {
        let (_, result) = call("ids", json!({"ids": ids, "padding": padding})).await;
        assert_eq!(result["content"].as_array().unwrap().len(), 1, "text needs no hint");
        (result["structuredContent"]["_hints"].clone(), text(&result).len())
    };
    assert!(hints(&[(1 << 53) - 1], 0).await.0.is_null());
    let (few, _) = hints(&[1234567890123456789, 5, -1234567890123456788], 100).await;
    let expected = ": ids[0] = 1234567890123456789, ids[2] = -1234567890123456788";
    assert!(few[0].as_str().unwrap().ends_with(expected), "{few}");

    let ids: Vec<_> = (0..500).map(|id| i64::MAX - id).collect();
    let (many, size) = hints(&ids, 0).await;
    let hint = many[0].as_str().unwrap();
    assert!(ids.iter().all(|id| hint.contains(&id.to_string())) && hint.len() < size + 200);
}

#[tokio::test]
async fn a_result_with_an_attachment_has_only_content_blocks() {
    let (has_schema, result) = call("attach", json!({})).await;
    assert_eq!((has_schema, &result["structuredContent"]), (false, &json!({"result": 1})));

    let block = |kind, mime_type| json!({"type": kind, "data": "YWJj", "mimeType": mime_type});
    let resource = |mime_type: &str, field: &str, content: &str| {
        let resource = json!({"uri": "attachment:1", "mimeType": mime_type, field: content});
        json!({"type": "resource", "resource": resource})
    };
    for (media_type, expected) in [
        ("image/png", resource("image/png", "blob", "YWJj")),
        ("audio/wav", block("audio", "audio/wav")),
        ("image/svg+xml", resource("image/svg+xml", "text", "abc")),
        ("image/tiff", resource("image/tiff", "blob", "YWJj")),
        ("text/csv", resource("text/csv", "text", "abc")),
    ] {
        let (_, result) = call("attach", json!({"media_type": media_type})).await;
        assert_eq!(
            result["content"],
            json!([{"type": "text", "text": r#"{"result":1}"#}, expected])
        );
        assert!(result.get("structuredContent").is_none());
    }

    for label in ["image/png", "Image/JPEG; q=1", "image/jpg"] {
        let (_, result) =
            call("attach", json!({"media_type": label, "uri": "file:///a", "png": true})).await;
        assert_eq!(result["content"][1]["text"], "Image: file:///a");
        let image = json!({"type": "image", "data": "iVBORw0KGgoAAAAN", "mimeType": "image/png"});
        assert_eq!(result["content"][2], image);
    }
}
