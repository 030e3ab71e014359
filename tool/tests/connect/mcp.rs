//! MCP on Streamable HTTP: headers, statuses, progress, disconnects and replicas.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tool::invoker::Capability;
use tool::mcp::Mcp;
use tool::{Invoker, Runtime};

use crate::fixture::{builder, runtime};
use crate::site::{Site, send, server};

const STATELESS: &str = "2026-07-28";
const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

async fn start(runtime: Runtime, mcp: Mcp) -> Site {
    let server = server(runtime);
    let router = mcp.name("test", "1").router(&server);
    Site::start(server, router).await
}

fn post(site: &Site, secret: &str) -> RequestBuilder {
    let post = site.client.post(site.url("/mcp")).bearer_auth(secret);
    post.header("Accept", "application/json, text/event-stream")
}

fn body(version: &str, method: &str, mut params: Value) -> Value {
    if version == STATELESS {
        params["_meta"][VERSION] = version.into();
        params["_meta"][CAPABILITIES] = json!({"elicitation": {}});
    }
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

fn request_as(
    site: &Site,
    secret: &str,
    version: &str,
    method: &str,
    params: Value,
) -> RequestBuilder {
    let post =
        post(site, secret).header("MCP-Protocol-Version", version).header("Mcp-Method", method);
    post.header("Mcp-Name", params["name"].as_str().unwrap_or_default())
        .json(&body(version, method, params))
}

fn call(site: &Site, version: &str, params: Value) -> RequestBuilder {
    request_as(site, "mcp-a", version, "tools/call", params)
}

async fn list(site: &Site, secret: &str, version: &str) -> Vec<Value> {
    let listed = send(request_as(site, secret, version, "tools/list", json!({}))).await.1;
    listed["result"]["tools"].as_array().unwrap().clone()
}

fn named<'a>(tools: &'a [Value], name: &str) -> &'a Value {
    tools.iter().find(|tool| tool["name"] == name).unwrap_or(&Value::Null)
}

#[tokio::test]
async fn the_list_depends_on_the_caller_and_the_version() {
    let site = start(runtime(), Mcp::new()).await;
    let tools = list(&site, "mcp-a", STATELESS).await;
    assert_eq!(
        named(&tools, "erase")["annotations"],
        json!({"title": "Erase", "readOnlyHint": false, "destructiveHint": true})
    );
    assert_eq!(named(&tools, "slots")["outputSchema"]["type"], "object");
    assert_eq!(
        named(&tools, "mirror")["inputSchema"]["properties"]["data"]["description"],
        "The JSON."
    );
    assert!(named(&list(&site, "mcp-b", STATELESS).await, "erase").is_null());
    let older = list(&site, "mcp-a", "2025-03-26").await;
    assert!(older.iter().all(|tool| tool.get("title").or(tool.get("outputSchema")).is_none()));
    assert_eq!(
        send(post(&site, "orchestration-a").json(&body(STATELESS, "tools/list", json!({}))))
            .await
            .0,
        401
    );
}

#[tokio::test]
async fn outputs_are_both_text_and_structured_and_a_failure_is_only_text() {
    let site = start(runtime(), Mcp::new()).await;
    let result =
        async |version, params| send(call(&site, version, params)).await.1["result"].clone();
    let (mirror, text) =
        (json!({"name": "mirror", "arguments": {"data": "\""}}), r#"{"result":"\""}"#);
    let content = json!([{"type": "text", "text": text}]);
    assert_eq!(result("2025-03-26", mirror.clone()).await, json!({"content": content}));
    let info = json!({"io.modelcontextprotocol/serverInfo": {"name": "test", "version": "1"}});
    assert_eq!(
        result(STATELESS, mirror).await,
        json!({"content": content, "structuredContent": {"result": "\""}, "resultType": "complete", "_meta": info})
    );
    let content =
        json!([{"type": "text", "text": "invalid input: data: missing; expected any JSON value"}]);
    assert_eq!(
        result("2025-11-25", json!({"name": "mirror"})).await,
        json!({"content": content, "isError": true})
    );
    assert_eq!(
        result("2025-11-25", json!({"name": "picture"})).await,
        json!({"content": [{"type": "image", "data": "iVBORw0KGgoAAAAN", "mimeType": "image/png"}]})
    );
}

#[tokio::test]
async fn compact_gives_the_reduced_text_alone() {
    let runtime = builder().0.invoker(Invoker::mcp().with(Capability::Reduction)).build().unwrap();
    let site = start(runtime, Mcp::new()).await;
    let tools = list(&site, "mcp-a", STATELESS).await;
    assert!(
        named(&tools, "read_more").is_object()
            && tools.iter().all(|it| it.get("outputSchema").is_none())
    );
    let (_, reply) =
        send(call(&site, STATELESS, json!({"name": "slots", "arguments": {"count": 2000}}))).await;
    assert!(reply["result"].get("structuredContent").is_none());
    assert!(reply["result"]["content"][1]["text"].as_str().unwrap().contains("call read_more"));
}

#[tokio::test]
async fn a_malformed_request_gets_the_code_and_status_of_the_specification() {
    let site = start(runtime(), Mcp::new()).await;
    let with_headers = |version, method, name, body: Value| {
        let post = post(&site, "mcp-a").header("MCP-Protocol-Version", version);
        post.header("Mcp-Method", method).header("Mcp-Name", name).json(&body)
    };
    let slots = || body(STATELESS, "tools/call", json!({"name": "slots"}));
    let mut future = slots();
    future["params"]["_meta"][VERSION] = "2099-01-01".into();
    let erase =
        json!({"name": "erase", "arguments": {"_article": "1"}, "_meta": {"progressToken": 1}});
    let mut without_forms = body(STATELESS, "tools/call", erase);
    without_forms["params"]["_meta"][CAPABILITIES] = json!({"elicitation": {"url": {}}});
    let raw = |text: &'static str| {
        post(&site, "mcp-a").header("Content-Type", "application/json").body(text)
    };
    for (request, status, code) in [
        (with_headers(STATELESS, "tools/call", "erase", without_forms), 400, -32021),
        (raw("{"), 400, -32700),
        (raw("[]"), 400, -32600),
        (raw(r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#), 400, -32600),
        (raw(r#"{"id":1,"method":"ping"}"#), 400, -32600),
        (raw(r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":7}"#), 400, -32602),
        (raw(r#"{"jsonrpc":"2.0","id":1,"method":"tasks/get"}"#), 200, -32601),
        (
            with_headers(STATELESS, "tools/call", "slots", body("", "tools/call", json!({}))),
            400,
            -32602,
        ),
        (with_headers("2025-11-25", "tools/call", "slots", slots()), 400, -32020),
        (with_headers(STATELESS, "tools/list", "slots", slots()), 400, -32020),
        (with_headers(STATELESS, "tools/call", "erase", slots()), 400, -32020),
        (with_headers("2099-01-01", "tools/call", "slots", future), 400, -32022),
        (with_headers("1999-01-01", "ping", "", body("", "ping", json!({}))), 400, -32022),
        (with_headers(STATELESS, "ping", "", body(STATELESS, "ping", json!({}))), 404, -32601),
        (with_headers(STATELESS, "ping", "", json!([body("", "ping", json!({}))])), 400, -32600),
        (call(&site, STATELESS, json!({"name": "slot"})), 200, -32602),
    ] {
        let (got, reply) = send(request).await;
        assert_eq!((got, reply["error"]["code"].as_i64()), (status, Some(code)), "{reply}");
    }
    assert!(
        send(with_headers(STATELESS, "tools/call", "=?base64?c2xvdHM=?=", slots())).await.1["result"]
            .is_object()
    );
    assert_eq!(
        raw(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#)
            .send()
            .await
            .unwrap()
            .status(),
        202
    );
    assert_eq!(send(site.client.get(site.url("/mcp"))).await.0, 405);
    let batch = send(raw(r#"[{"jsonrpc":"2.0","id":"a","method":"ping"},7]"#)).await.1;
    assert_eq!((&batch[0]["id"], &batch[1]["error"]["code"]), (&json!("a"), &json!(-32600)));
}

#[tokio::test]
async fn progress_grows_and_comes_before_the_result() {
    let site = start(runtime(), Mcp::new()).await;
    let request =
        call(&site, STATELESS, json!({"name": "picture", "_meta": {"progressToken": "t"}}));
    let stream = request.send().await.unwrap().text().await.unwrap();
    let events = stream.lines().filter_map(|line| line.strip_prefix("data: "));
    let mut events: Vec<Value> = events.map(|json| serde_json::from_str(json).unwrap()).collect();
    assert_eq!(events.pop().unwrap()["id"], 1);
    let steps: Vec<_> = events.iter().map(|event| event["params"]["progress"].as_u64()).collect();
    assert!(steps.is_sorted_by(|earlier, later| earlier < later));
    assert_eq!(
        events.last().unwrap()["params"],
        json!({"progressToken": "t", "progress": 2, "total": 2, "message": "Drawing"})
    );
}

#[tokio::test]
async fn a_disconnect_cancels_only_without_the_handshake() {
    for (version, meta) in [STATELESS, "2025-11-25"]
        .into_iter()
        .flat_map(|it| [(it, json!({})), (it, json!({"progressToken": 1}))])
    {
        let (builder, control) = builder();
        let site = start(builder.build().unwrap(), Mcp::new()).await;
        let waiting =
            tokio::spawn(call(&site, version, json!({"name": "wait", "_meta": meta})).send());
        control.started.acquire().await.unwrap().forget();
        waiting.abort();
        if version != STATELESS {
            tokio::time::sleep(Duration::from_millis(100)).await;
            control.release.add_permits(1);
        }
        control.started.acquire().await.unwrap().forget();
        assert_eq!(control.writes.load(SeqCst), usize::from(version != STATELESS));
    }
}

#[tokio::test]
async fn a_confirmation_is_for_one_caller_tool_and_arguments_and_works_once_on_any_replica() {
    let (builder, control) = builder();
    let one = start(builder.clone().build().unwrap(), Mcp::new()).await;
    let other = start(builder.build().unwrap(), Mcp::new()).await;
    let erase = json!({"name": "erase", "arguments": {"_article": "7"}});
    let retry = async |action: &str| {
        let asked = send(call(&one, STATELESS, erase.clone())).await.1["result"].take();
        assert!(
            asked["inputRequests"]["confirm"]["params"]["message"]
                .as_str()
                .unwrap()
                .contains("article 7")
        );
        let mut retry = erase.clone();
        retry["requestState"] = asked["requestState"].clone();
        retry["inputResponses"] = json!({"confirm": {"action": action, "content": {"ok": true}}});
        retry
    };
    let changed = async |place: &str, value: Value| {
        let mut retry = retry("accept").await;
        *retry.pointer_mut(place).unwrap() = value;
        send(call(&other, STATELESS, retry)).await.1
    };
    for (place, value) in [("/arguments/_article", "8"), ("/name", "wait"), ("/requestState", "x")]
    {
        assert_eq!(changed(place, value.into()).await["error"]["code"], -32602);
    }
    for place in ["/requestState", "/inputResponses"] {
        assert_eq!(changed(place, Value::Null).await["result"]["resultType"], "input_required");
    }
    assert_eq!(
        send(call(&other, STATELESS, retry("decline").await)).await.1["result"]["isError"],
        true
    );
    let accepted = retry("accept").await;
    let foreign = request_as(&other, "mcp-b", STATELESS, "tools/call", accepted.clone());
    assert_eq!(send(foreign).await.1["error"]["code"], -32602);
    assert_eq!(control.writes.load(SeqCst), 0);

    assert_eq!(
        send(call(&other, STATELESS, accepted.clone())).await.1["result"]["content"][0]["text"],
        "Erase succeeded."
    );
    assert_eq!(send(call(&one, STATELESS, accepted)).await.1["error"]["code"], -32602);
    assert_eq!(control.writes.load(SeqCst), 1);

    assert!(
        send(call(&one, "2025-11-25", erase.clone())).await.1.to_string().contains("--no-confirm")
    );
    let no_confirm = start(runtime(), Mcp::new().no_confirm(true)).await;
    assert!(send(call(&no_confirm, "2025-11-25", erase)).await.1.to_string().contains("succeeded"));
}

#[tokio::test]
async fn the_list_follows_a_swap() {
    let runtime = runtime();
    let site = start(runtime.clone(), Mcp::new()).await;
    for words in ["First words.", "Second words.", "Third words."] {
        runtime.replace(&builder().0.reword("mcp", "erase", words).build().unwrap());
        assert_eq!(named(&list(&site, "mcp-a", STATELESS).await, "erase")["description"], words);
    }
}

#[tokio::test]
async fn instructions_reach_clients_of_both_eras() {
    let site = start(runtime(), Mcp::new().instructions("Say \"please\".")).await;
    for (version, method) in [(STATELESS, "server/discover"), ("2025-11-25", "initialize")] {
        let request =
            request_as(&site, "mcp-a", version, method, json!({"protocolVersion": version}));
        assert_eq!(send(request).await.1["result"]["instructions"], "Say \"please\".");
    }
}
