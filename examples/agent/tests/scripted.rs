//! Runs the example's loop against a model that follows a script.

use std::io::Write;
use std::process::{Command, Stdio};

use axum::routing::post;
use serde_json::{Value, json};

/// Drafts, edits and saves an article, reads it back, and asks to delete it.
async fn model(request: String) -> String {
    let request: Value = serde_json::from_str(&request).unwrap();
    let messages = request["messages"].as_array().unwrap();
    let results = messages.iter().filter(|message| message["role"] == "tool");
    let results: Vec<_> = results.map(|message| message["content"].as_str().unwrap()).collect();
    let handle = || results.last().unwrap().split('"').find(|it| it.starts_with("handle:"));
    let (name, arguments) = match results.len() {
        0 => ("draft_article", json!({"title": "Draft", "author": "city@example.org"})),
        1 => ("edit_draft", json!({"draft": handle(), "title": "Ferry", "paragraph": "It sails."})),
        2 => ("save_draft", json!({"draft": handle()})),
        3 => ("read_node", json!({"node": handle()})),
        4 => ("delete_node", json!({"node": handle()})),
        _ => {
            let message = json!({"role": "assistant", "content": results[3..].join("\n")});
            return json!({"choices": [{"message": message}]}).to_string();
        }
    };
    assert!(request["tools"].as_array().unwrap().iter().any(|it| it["function"]["name"] == name));
    let function = json!({"name": name, "arguments": arguments.to_string()});
    let calls = json!([{"id": format!("call_{}", results.len()), "type": "function", "function": function}]);
    json!({"choices": [{"message": {"role": "assistant", "content": null, "tool_calls": calls}}]})
        .to_string()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draft_is_edited_and_saved_and_deleted_only_if_the_person_agrees() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let router = axum::Router::new().route("/v1/chat/completions", post(model));
    tokio::spawn(async { axum::serve(listener, router).await });

    let folder = tempfile::tempdir().unwrap();
    for (answer, ending) in [("yes", r#"Deleted "Ferry"."#), ("no", "it was not approved")] {
        let mut agent = Command::new(env!("CARGO_BIN_EXE_agent"));
        agent.env_clear().env("OPENAI_BASE_URL", &url).env("OPENAI_MODEL", "scripted");
        agent.env("NEWSROOM_DB", folder.path().join("test.db")).arg("Write about the ferry.");
        agent.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = agent.spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{answer}").unwrap();
        let output = child.wait_with_output().unwrap();
        let [said, asked] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(asked.contains(r#"node: "Ferry""#), "{asked}");
        assert!(
            said.contains(r#""title":"Ferry""#) && said.contains(r#""body":"It sails.""#),
            "{said}"
        );
        assert!(said.contains(ending), "{said}");
    }
}
