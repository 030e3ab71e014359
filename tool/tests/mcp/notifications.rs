//! Log lines, and the notifications that a list or a resource has changed.

use std::time::Duration;

use serde_json::{Value, json};
use tool::mcp::{Mcp, Notifier};
use tool::{Context, LogLevel, tool};

use crate::client::{Client, HANDSHAKE, STATELESS};
use crate::fixture::runtime;

const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";

/// Logs numbered lines without yielding, between a debug line and an error.
#[tool(operation = "read")]
async fn chatter(
    /// How many lines to log.
    count: u32,
    /// A password, which the last line quotes.
    #[input(sensitive)]
    password: Option<String>,
    cx: &Context,
) {
    cx.log(LogLevel::Debug, "starting");
    (0..count).for_each(|number| cx.log(LogLevel::Info, number));
    cx.log(LogLevel::Error, format_args!("refused {}", password.unwrap_or_default()));
}

/// A resource for clients to subscribe to.
#[tool::resource(uri = "a:{number}")]
fn numbered(
    /// Its number.
    number: u8,
) -> String {
    number.to_string()
}

/// Calls `chatter`, and returns the lines that arrive before its result, as `level: text`.
async fn lines(version: &'static str, level: Option<&str>, arguments: Value) -> Vec<String> {
    let mut client = Client::connect(runtime().0, Mcp::new(), version).await;
    let mut params = json!({"name": "chatter", "arguments": arguments});
    match level {
        Some(level) if version == STATELESS => {
            params["_meta"]["io.modelcontextprotocol/logLevel"] = level.into();
        }
        Some(level) => drop(client.request("logging/setLevel", json!({"level": level})).await),
        None => {}
    }
    let (id, mut lines) = (client.start("tools/call", params), Vec::new());
    loop {
        let message = client.receive().await;
        if message["id"] == id {
            return lines;
        }
        assert_eq!(message["method"], "notifications/message");
        let text = |field| message["params"][field].as_str().unwrap();
        lines.push(format!("{}: {}", text("level"), text("data")));
    }
}

#[tokio::test]
async fn lines_arrive_in_order_at_the_requested_level_and_masked() {
    for version in [HANDSHAKE, STATELESS] {
        let arguments = || json!({"count": 2, "password": "correct horse"});
        let all = ["debug: starting", "info: 0", "info: 1", "error: refused [sensitive]"];
        assert_eq!(lines(version, Some("debug"), arguments()).await, all);
        assert_eq!(lines(version, Some("info"), arguments()).await, all[1..]);
        assert_eq!(lines(version, Some("warning"), arguments()).await, all[3..]);
        assert!(lines(version, None, arguments()).await.is_empty());
    }
}

#[tokio::test]
async fn lines_that_do_not_fit_in_the_queue_are_counted() {
    let lines = lines(STATELESS, Some("info"), json!({"count": 50_000})).await;
    let (notice, dropped) = lines[0].rsplit_once(": ").unwrap();
    assert_eq!(notice, "warning: log lines dropped because the client read too slowly");
    let kept = (dropped.parse().unwrap()..50_000).map(|number: u32| format!("info: {number}"));
    assert!(lines[1..].iter().cloned().eq(kept.chain(["error: refused ".into()])));
}

#[tokio::test]
async fn a_malformed_level_uri_or_filter_is_refused() {
    let level = json!({"name": "read", "_meta": {"io.modelcontextprotocol/logLevel": "loud"}});
    for (version, method, params) in [
        (HANDSHAKE, "logging/setLevel", json!({"level": "loud"})),
        (HANDSHAKE, "resources/subscribe", json!({"uri": 1})),
        (STATELESS, "tools/call", level),
        (STATELESS, "subscriptions/listen", json!({"notifications": {"resourceSubscriptions": 1}})),
    ] {
        let mut client = Client::connect(runtime().0, Mcp::new(), version).await;
        client.start(method, params);
        assert_eq!(client.receive().await["error"]["code"], -32602, "{method}");
    }
}

#[tokio::test]
async fn a_client_with_a_handshake_hears_of_swaps_and_of_its_own_subscriptions() {
    let (runtime, notifier) = (runtime().0, Notifier::new());
    let mcp = Mcp::new().notifier(notifier.clone());
    let mut client = Client::connect(runtime.clone(), mcp, HANDSHAKE).await;
    for (method, uri) in [("subscribe", "a:1"), ("subscribe", "a:2"), ("unsubscribe", "a:1")] {
        client.request(&format!("resources/{method}"), json!({"uri": uri})).await;
    }
    ["a:1", "a:2", "a:3"].into_iter().for_each(|uri| notifier.resource_changed(uri));
    assert_eq!(client.receive().await["params"], json!({"uri": "a:2"}));
    runtime.replace(&runtime.to_builder().build().unwrap());
    for list in ["tools", "prompts", "resources"] {
        assert_eq!(client.receive().await["method"], format!("notifications/{list}/list_changed"));
    }

    // A change is not lost in a burst that is longer than the backlog.
    notifier.resource_changed("a:2");
    (0..10_000).for_each(|number| notifier.resource_changed(format!("b:{number}")));
    assert_eq!(client.receive().await["params"], json!({"uri": "a:2"}));
    client.request("ping", json!({})).await;
}

#[tokio::test]
async fn a_listener_gets_only_what_its_filter_names_until_it_is_cancelled() {
    let (runtime, notifier) = (runtime().0, Notifier::new());
    let mcp = Mcp::new().notifier(notifier.clone());
    let mut client = Client::connect(runtime.clone(), mcp, STATELESS).await;
    let mut ids = Vec::new();
    for filter in [json!({"toolsListChanged": true}), json!({"resourceSubscriptions": ["a:1"]})] {
        let mut asked = filter.clone();
        asked["weatherChanged"] = true.into();
        let id = client.start("subscriptions/listen", json!({"notifications": asked}));
        let acknowledged = json!({"_meta": {SUBSCRIPTION: id}, "notifications": filter});
        assert_eq!(client.receive().await["params"], acknowledged);
        ids.push(id);
    }
    runtime.replace(&runtime.to_builder().build().unwrap());
    assert_eq!(client.receive().await["params"], json!({"_meta": {SUBSCRIPTION: ids[0]}}));
    ["a:2", "a:1"].into_iter().for_each(|uri| notifier.resource_changed(uri));
    let updated = json!({"_meta": {SUBSCRIPTION: ids[1]}, "uri": "a:1"});
    assert_eq!(client.receive().await["params"], updated);

    client.cancel(ids[1]);
    client.call("read", json!({})).await;
    notifier.resource_changed("a:1");
    client.request("prompts/list", json!({})).await;
}

#[tokio::test]
async fn listeners_are_limited_and_end_with_the_input() {
    let mut client = Client::connect(runtime().0, Mcp::new(), STATELESS).await;
    for count in 0..=100 {
        client.start("subscriptions/listen", json!({"notifications": {}}));
        assert_eq!(client.receive().await["error"].is_object(), count == 100);
    }
    client.close_input();
    for _ in 0..100 {
        let response = client.receive().await;
        assert_eq!(response["result"]["_meta"][SUBSCRIPTION], response["id"]);
    }
    tokio::time::timeout(Duration::from_secs(20), client.server).await.unwrap().unwrap().unwrap();
}
