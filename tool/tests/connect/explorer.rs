use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};
use tool::event::Finished;
use tool::explorer::Explorer;
use tool::{State, subscriber, tool};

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
async fn refining_a_form_counts_as_a_call() {
    let server = server(runtime()).with_runner(tool::Runner::new().max_calls(0));
    let router = Explorer::new(&server).router();
    let site = Site::start(server, router).await;
    assert_eq!(ask(&site, "explorer-a", "describe", json!({"tool": "slots"})).await.0, 503);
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

static NEXT_NUMBER: AtomicU32 = AtomicU32::new(1);

/// Voids a receipt.
///
/// # Returns
///
/// Its number.
#[tool(destructive, permission = "void")]
fn void_receipt(
    #[doc = "Its number."]
    #[input(default = NEXT_NUMBER.fetch_add(1, SeqCst))]
    number: u32,
    #[doc = "Why."] _reason: Option<String>,
) -> u32 {
    number
}

/// How each call of `void_receipt` ended.
type Endings = State<Mutex<Vec<&'static str>>>;

#[subscriber(invoker = "*")]
fn record_ending(event: &Finished<'_>) {
    if let Ok(endings) = event.context().state::<Endings>() {
        endings.lock().unwrap().push(event.error().map_or("ok", |error| error.kind().as_str()));
    }
}

async fn start_recording() -> (Site, Endings) {
    let endings = State::new(Mutex::default());
    (start(builder().0.state::<Endings>(endings.clone()).build().unwrap()).await.0, endings)
}

async fn void(site: &Site, mut body: Value) -> (u16, Value) {
    body["tool"] = json!("void_receipt");
    ask(site, "explorer-a", "run", body).await
}

#[tokio::test]
async fn what_runs_is_what_was_confirmed_and_it_finishes_once() {
    let (site, endings) = start_recording().await;
    for invoker in ["explorer", "orchestration"] {
        let asked = void(&site, json!({"invoker": invoker})).await.1;
        assert_eq!((&asked["success"], &asked["kind"]), (&json!(false), &json!("unconfirmed")));
        let answer = json!({"invoker": invoker, "token": asked["token"], "confirmed": true});
        let number = &void(&site, answer.clone()).await.1["outputs"]["result"];
        assert!(asked["question"].as_str().unwrap().ends_with(&format!("number: {number}")));
        assert_eq!(void(&site, answer).await.1["success"], false, "a token works once");
    }
    assert_eq!(*endings.lock().unwrap(), ["ok", "ok"]);
}

#[tokio::test]
async fn a_declined_call_finishes_once_and_cannot_be_confirmed_later() {
    let (site, endings) = start_recording().await;
    let token = &void(&site, json!({})).await.1["token"];
    for confirmed in [false, true] {
        let result = void(&site, json!({"token": token, "confirmed": confirmed})).await.1;
        assert_eq!((&result["kind"], &result["question"]), (&json!("unconfirmed"), &Value::Null));
    }
    assert_eq!(*endings.lock().unwrap(), ["unconfirmed"]);
}

#[tokio::test]
async fn a_token_confirms_no_other_call() {
    let (site, endings) = start_recording().await;
    for mut other in [json!({"inputs": {"_reason": "x"}}), json!({"invoker": "orchestration"})] {
        other["token"] = void(&site, json!({})).await.1["token"].take();
        other["confirmed"] = json!(true);
        let result = void(&site, other).await.1;
        assert!(result["error"].as_str().unwrap().contains("run the tool again"), "{result}");
    }
    assert!(endings.lock().unwrap().is_empty());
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
