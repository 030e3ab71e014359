use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};
use tool::explorer::Explorer;

use crate::fixture::{builder, runtime};
use crate::site::{Site, send, server};

async fn start(runtime: tool::Runtime) -> (Site, Explorer) {
    let server = server(runtime);
    let explorer = Explorer::new(&server);
    (Site::start(server, explorer.clone().router()).await, explorer)
}

async fn ask(site: &Site, secret: &str, route: &str, body: Value) -> (u16, Value) {
    send(site.client.post(site.url(&format!("/explorer/{route}"))).bearer_auth(secret).json(&body))
        .await
}

#[tokio::test]
async fn choosing_an_invoker_needs_its_own_permission() {
    let (site, _) = start(runtime()).await;
    let as_mcp = || json!({"tool": "slots", "invoker": "mcp", "inputs": {"count": 1}});
    for route in ["tools", "describe", "run"] {
        assert_eq!(ask(&site, "explorer-b", route, as_mcp()).await.0, 403);
        assert_eq!(ask(&site, "mcp-a", route, as_mcp()).await.0, 401);
    }
    assert_eq!(ask(&site, "explorer-b", "tools", json!({})).await.1["invokers"], json!([]));
    assert_eq!(
        ask(&site, "explorer-b", "describe", json!({"tool": "slots"})).await.1["subscribers"],
        json!([])
    );
    assert_eq!(ask(&site, "explorer-b", "describe", json!({"tool": "erase"})).await.0, 403);

    let told = ask(&site, "explorer-a", "describe", as_mcp()).await.1;
    assert!(told["subscribers"].to_string().contains("transform/handles.rs"));
    let received = ask(&site, "explorer-a", "run", as_mcp()).await.1["received"].take();
    assert!(
        received
            .as_str()
            .unwrap()
            .contains(r#""structuredContent":{"result":[{"article":"handle:node:"#)
    );
}

#[tokio::test]
async fn a_failure_is_shown_as_the_invoker_would_receive_it() {
    let (site, _) = start(runtime()).await;
    for (invoker, keys) in [("orchestration", 2), ("cli", 4)] {
        let call = json!({"tool": "slots", "invoker": invoker, "inputs": {"count": "many"}});
        let answer = ask(&site, "explorer-a", "run", call).await.1;
        let received: Value = serde_json::from_str(answer["received"].as_str().unwrap()).unwrap();
        assert_eq!(received["error"], answer["error"]);
        assert_eq!(received["violations"][0]["path"], "count");
        assert_eq!(received.as_object().unwrap().len(), keys);
    }
}

#[tokio::test]
async fn a_destructive_tool_asks_first_whoever_the_person_acts_as() {
    let (builder, control) = builder();
    let (site, _) = start(builder.build().unwrap()).await;
    for invoker in ["explorer", "orchestration"] {
        let erase = |confirmed| json!({"tool": "erase", "invoker": invoker, "inputs": {"_article": "1"}, "confirmed": confirmed});
        let asked = ask(&site, "explorer-a", "run", erase(false)).await.1;
        assert!(asked["question"].as_str().unwrap().starts_with(r#"Run "Erase"?"#));
        assert_eq!(control.writes.load(SeqCst), 0);
        assert_eq!(ask(&site, "explorer-a", "run", erase(true)).await.1["success"], true);
        assert_eq!(control.writes.swap(0, SeqCst), 1);
    }
}

#[tokio::test]
async fn the_link_holds_a_ticket_that_works_once() {
    let (site, explorer) = start(runtime()).await;
    let fragment = explorer.sign_in_fragment("explorer-b").unwrap();
    assert!(!fragment.contains("explorer-b"));
    let sign_in =
        |ticket| send(site.client.post(site.url("/explorer/sign-in")).header("Ticket", ticket));
    let ticket = fragment.strip_prefix("#ticket=").unwrap();
    assert_eq!(sign_in("").await.0, 401);
    assert_eq!(sign_in(ticket).await, (200, json!({"secret": "explorer-b"})));
    assert_eq!(sign_in(ticket).await.0, 401);

    let page = site.client.get(site.url("")).send().await.unwrap();
    assert!(
        page.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'none'")
    );
}
