//! Tools that take the client's roots.
#![cfg(unix)]

use serde_json::{Value, json};
use tool::mcp::Mcp;
use tool::{Context, ErrorKind, Inject, Roots, tool};

use crate::client::{Client, HANDSHAKE, STATELESS, accept, text};
use crate::fixture::runtime;

/// Lists the roots.
///
/// # Returns
///
/// The paths.
#[tool(operation = "read")]
fn need_roots(roots: Roots) -> String {
    format!("{:?}", &*roots)
}

struct RootCount(Option<usize>);

impl Inject<'_> for RootCount {
    const USES_ROOTS: bool = true;

    fn inject(cx: &Context) -> tool::Result<Self> {
        Ok(Self(Option::<Roots>::inject(cx)?.map(|roots| roots.len())))
    }
}

/// Counts the roots.
///
/// # Returns
///
/// The number.
#[tool(destructive)]
fn count_roots(count: RootCount) -> String {
    format!("{:?}", count.0)
}

async fn connect(version: &'static str, capabilities: Value) -> Client {
    Client::connect_with(runtime().0, Mcp::new(), version, capabilities).await
}

fn listed(uris: &[&str]) -> Value {
    json!({"roots": uris.iter().map(|uri| json!({"uri": uri})).collect::<Value>()})
}

#[tokio::test]
async fn local_file_uris_become_paths_in_every_era() {
    let uris =
        ["file:///a%20b/%C3%A9", "file://localhost/c", "file://other/d", "https://e/f", "file:"];
    for version in ["2024-11-05", HANDSHAKE, STATELESS] {
        let mut client = connect(version, json!({"roots": {}})).await;
        let (requests, result) = client.converse("need_roots", json!({}), &[listed(&uris)]).await;
        assert_eq!(requests[0]["method"], "roots/list");
        assert_eq!(text(&result), r#"["/a b/é", "/c"]"#);
    }
}

#[tokio::test]
async fn roots_are_kept_until_the_call_is_confirmed() {
    for version in [HANDSHAKE, STATELESS] {
        let mut client = connect(version, json!({"roots": {}, "elicitation": {}})).await;
        let answers = [listed(&["file:///a", "file:///b"]), accept()];
        assert_eq!(text(&client.converse("count_roots", json!({}), &answers).await.1), "Some(2)");
    }
}

#[tokio::test]
async fn a_client_without_roots_is_not_asked_for_them() {
    for version in [HANDSHAKE, STATELESS] {
        let mut client = connect(version, json!({"elicitation": {}})).await;
        assert_eq!(text(&client.converse("count_roots", json!({}), &[accept()]).await.1), "None");
        let (_, refusal) = client.converse("need_roots", json!({}), &[]).await;
        if version == STATELESS {
            assert_eq!(refusal["code"], -32021);
            assert_eq!(refusal["data"], json!({"requiredCapabilities": {"roots": {}}}));
        } else {
            assert!(refusal["isError"] == true && text(&refusal).contains("roots"));
        }
    }
}

#[tokio::test]
async fn a_tool_does_not_run_without_roots_that_the_client_declared() {
    let mut client = connect(HANDSHAKE, json!({"roots": {}})).await;
    let (_, result) = client.converse("count_roots", json!({}), &[json!({"roots": 7})]).await;
    assert!(result["isError"] == true && text(&result).contains("did not list its roots"));

    let mut client = connect(STATELESS, json!({"roots": {}})).await;
    let answers = [json!({"roots": [{}]}), listed(&[])];
    assert_eq!(text(&client.converse("need_roots", json!({}), &answers).await.1), "[]");
}

#[tokio::test]
async fn other_callers_have_only_the_roots_that_the_application_gives() {
    let (runtime, _) = runtime();
    assert_eq!(runtime.call("need_roots").execute().await.unwrap_err().kind(), ErrorKind::Failed);
    let call = runtime.call("count_roots");
    assert_eq!(call.clone().execute().await.unwrap().json(), r#"{"result":"None"}"#);
    let outcome = call.roots(Roots::new(["/a"])).execute().await.unwrap();
    assert_eq!(outcome.json(), r#"{"result":"Some(1)"}"#);
}
