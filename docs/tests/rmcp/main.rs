//! Makes the same calls to both servers of `rmcp.md`, with rmcp's client, and checks what that page
//! says about them.
#![cfg(unix)]

mod after;
mod before;
mod types;

use std::os::unix::net::UnixStream;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tool::mcp::Mcp;
use tool::{Caller, Input};

struct Client(RunningService<RoleClient, ()>);

impl Client {
    async fn of_rmcp() -> Self {
        let (client, server) = tokio::io::duplex(4096);
        tokio::spawn(async {
            before::Tasks::default().serve(server).await.unwrap().waiting().await
        });
        Self(().serve(client).await.unwrap())
    }

    async fn of_tool() -> Self {
        let (client, server) = UnixStream::pair().unwrap();
        let (runtime, input) = (after::runtime().unwrap(), server.try_clone().unwrap());
        tokio::spawn(Mcp::new().serve_streams(runtime, Caller::new("owner"), input, server));
        client.set_nonblocking(true).unwrap();
        Self(().serve(tokio::net::UnixStream::from_std(client).unwrap()).await.unwrap())
    }

    /// Returns whether the call failed, its structured content, and its text.
    async fn call(&self, tool: &'static str, arguments: &Value) -> (bool, Value, Vec<Value>) {
        let arguments = arguments.as_object().unwrap().clone();
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        let result = json!(self.0.call_tool(request).await.unwrap());
        let blocks = result["content"].as_array().unwrap().iter();
        let texts = blocks.map(|block| block["text"].as_str().unwrap());
        // JSON is parsed, so that the order of its keys does not matter.
        let texts = texts.map(|text| text.parse().unwrap_or(json!(text))).collect();
        (result["isError"] == true, result["structuredContent"].clone(), texts)
    }

    async fn tools(&self) -> Vec<Value> {
        let summary = |tool: Value| {
            let (inputs, hints) = (&tool["inputSchema"], &tool["annotations"]);
            json!({
                "name": tool["name"],
                "description": tool["description"],
                "inputs": inputs["properties"].as_object().map_or(0, |it| it.len()),
                "required": inputs["required"].as_array().unwrap_or(&Vec::new()),
                "has_outputs": tool["outputSchema"].is_object(),
                "is_read_only": hints["readOnlyHint"] == true,
                "is_additive": hints["destructiveHint"] == false,
            })
        };
        let tools = self.0.list_all_tools().await.unwrap();
        tools.into_iter().map(|tool| summary(json!(tool))).collect()
    }
}

#[test]
fn the_page_shows_the_code_that_is_tested() {
    for source in [include_str!("types.rs"), include_str!("before.rs"), include_str!("after.rs")] {
        let (_, items) = source.split_once("\n\n#[").unwrap();
        assert!(include_str!("../../rmcp.md").contains(&format!("\n#[{items}```")), "{items}");
    }
}

#[tokio::test]
async fn the_same_calls_get_the_same_results() {
    let (before, after) = (Client::of_rmcp().await, Client::of_tool().await);
    assert_eq!(before.tools().await, after.tools().await);
    for (tool, arguments, fails) in [
        ("add-task", json!({"title": "Pack"}), false),
        ("add-task", json!({"title": "Fly", "dueAt": {"InDays": 3}}), false),
        ("add-task", json!({"name": "Say \"hi\"", "dueAt": "SomeDay"}), false),
        ("get-task", json!({"id": 0}), false),
        ("get-task", json!({"id": 1}), false),
        ("get-task", json!({"id": 3}), true),
        ("titles", json!({}), false),
    ] {
        let expected = before.call(tool, &arguments).await;
        assert_eq!(expected.0, fails, "{expected:?}");
        assert_eq!(after.call(tool, &arguments).await, expected);
    }
}

#[tokio::test]
async fn these_calls_get_different_results() {
    let (before, after) = (Client::of_rmcp().await, Client::of_tool().await);
    for (arguments, fails_before, fails_after) in [
        (json!({"title": "a".repeat(41)}), false, true),
        (json!({"title": "a", "deadline": 3}), false, true),
        (json!({"title": "a", "dueAt": {"InDays": "3"}}), true, false),
        (json!({"title": "a", "dueAt": "some_day"}), true, false),
    ] {
        assert_eq!(before.call("add-task", &arguments).await.0, fails_before, "{arguments}");
        assert_eq!(after.call("add-task", &arguments).await.0, fails_after, "{arguments}");
    }
}

#[test]
fn the_derives_have_their_own_wire_form() {
    #[derive(Input, serde::Serialize)]
    enum Size {
        ExtraLarge,
    }

    #[derive(Input, serde::Serialize)]
    enum Payment {
        Cash,
        Invoice {
            /// When it falls due.
            days: u8,
        },
    }

    fn forms(value: impl Input + serde::Serialize) -> String {
        format!("| `{}` | `{}` |", serde_json::to_string(&value).unwrap(), value.to_value())
    }
    for row in [forms(Size::ExtraLarge), forms(Payment::Cash), forms(Payment::Invoice { days: 30 })]
    {
        assert!(include_str!("../../rmcp.md").contains(&row), "{row}");
    }
}
