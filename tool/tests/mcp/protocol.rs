//! What differs between protocol versions, and requests that real clients spell unusually.

use serde_json::{Value, json};
use tool::mcp::Mcp;
use tool::{Context, Media, tool};

use crate::client::{Client, HANDSHAKE, STATELESS, text};
use crate::fixture::runtime;

/// Has every option that a declaration can show.
///
/// # Returns
///
/// One.
#[tool(
    additive,
    idempotent,
    open_world = false,
    icon = "https://example.org/icon.png",
    meta = json!({"example.org/rank": 1})
)]
async fn annotated() -> u8 {
    1
}

/// Is destructive, and asks no question.
#[tool(destructive, confirm = false)]
async fn purge() {}

/// Reports its progress, and returns a sound.
#[tool(operation = "transform")]
async fn beep(cx: &Context) -> Media {
    cx.progress(1, Some(1), "Beeping");
    Media::new("audio/wav", *b"wav")
}

async fn connect(version: &'static str) -> Client {
    Client::connect(runtime().0, Mcp::new(), version).await
}

#[tokio::test]
async fn annotations_claim_only_what_the_author_stated() {
    let mut client = connect(STATELESS).await;
    for (tool, expected) in [
        ("write", json!({"title": "Write", "readOnlyHint": false})),
        ("beep", json!({"title": "Beep", "readOnlyHint": true})),
        ("purge", json!({"title": "Purge", "readOnlyHint": false, "destructiveHint": true})),
        (
            "annotated",
            json!({
                "title": "Annotated",
                "readOnlyHint": false,
                "destructiveHint": false,
                "idempotentHint": true,
                "openWorldHint": false,
            }),
        ),
    ] {
        assert_eq!(client.declaration(tool).await["annotations"], expected);
    }
    let annotated = client.declaration("annotated").await;
    assert_eq!(annotated["icons"], json!([{"src": "https://example.org/icon.png"}]));
    assert_eq!(annotated["_meta"], json!({"example.org/rank": 1}));
    assert_eq!(text(&client.call("purge", json!({})).await), "Purge succeeded.");
}

#[tokio::test]
async fn a_declaration_has_only_the_fields_of_its_version() {
    // One runtime serves every version, so a declaration cached for one must not reach another.
    let (runtime, mut expected) = (runtime().0, Vec::new());
    for (version, added) in [
        ("2024-11-05", &["name", "description", "inputSchema"][..]),
        ("2025-03-26", &["annotations"]),
        ("2025-06-18", &["title", "outputSchema", "_meta"]),
        (HANDSHAKE, &["icons"]),
        (STATELESS, &[]),
    ] {
        let mut client = Client::connect(runtime.clone(), Mcp::new(), version).await;
        let declaration = client.declaration("annotated").await;
        let mut fields: Vec<&str> =
            declaration.as_object().unwrap().keys().map(|it| &**it).collect();
        fields.sort_unstable();
        expected.extend_from_slice(added);
        expected.sort_unstable();
        assert_eq!(fields, expected, "{version}");
    }
}

#[tokio::test]
async fn the_first_version_gets_only_what_it_has() {
    let mut client = connect("2024-11-05").await;
    let id = client.start("tools/call", json!({"name": "beep", "_meta": {"progressToken": "t"}}));
    let progress = json!({"progressToken": "t", "progress": 1, "total": 1});
    assert_eq!(client.receive().await["params"], progress);
    let resource = json!({"uri": "attachment:1", "mimeType": "audio/wav", "blob": "d2F2"});
    let content = json!([{"type": "resource", "resource": resource}]);
    assert_eq!(client.result_of(id).await, json!({"content": content}));

    let content = json!([{"type": "text", "text": r#"{"result":1}"#}]);
    assert_eq!(client.call("annotated", json!({})).await, json!({"content": content}));
    assert!(text(&client.call("issue", json!({})).await).contains("cannot be asked"));
}

#[tokio::test]
async fn an_empty_array_is_an_empty_object_as_php_writes_it() {
    let mut client = connect(HANDSHAKE).await;
    assert!(client.request("tools/list", json!([])).await["tools"].is_array());
    let result = client.request("tools/call", json!({"name": "read", "_meta": []})).await;
    assert_eq!(text(&result), "Read succeeded.");

    let capabilities = json!({"elicitation": []});
    let params = json!({"protocolVersion": HANDSHAKE, "capabilities": capabilities});
    client.request("initialize", params).await;
    client.start_call("issue", json!({}));
    assert_eq!(client.receive().await["method"], "elicitation/create");

    let stateless = |capabilities: Value| {
        json!({"_meta": {
            "io.modelcontextprotocol/protocolVersion": STATELESS,
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        }})
    };
    assert_eq!(client.request("tools/list", stateless(json!([]))).await["resultType"], "complete");
    for params in [json!(["read"]), json!({"_meta": [1]}), stateless(json!([1]))] {
        client.start("tools/list", params);
        assert_eq!(client.receive().await["error"]["code"], -32602);
    }
}

#[tokio::test]
async fn the_lists_of_prompts_and_resources_may_be_empty() {
    for version in [HANDSHAKE, STATELESS] {
        let runtime = runtime().0.to_builder().only_tools(&["read"]).build().unwrap();
        let mut client = Client::connect(runtime, Mcp::new(), version).await;
        for (method, field) in [
            ("prompts/list", "prompts"),
            ("resources/list", "resources"),
            ("resources/templates/list", "resourceTemplates"),
        ] {
            assert_eq!(client.request(method, json!({})).await[field], json!([]));
        }
    }
}
