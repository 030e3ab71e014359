//! The sessions of MCP clients that use a handshake on HTTP, across replicas that share a store.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};
use tool::mcp::{Mcp, Notifier};
use tool::store::{Entry, Memory, Store};
use tool::{Error, Result, Runtime};

use crate::fixture::{Shared, builder};
use crate::site::{Site, send, server};

/// A store that counts its round trips, and that a test can empty or take down.
#[derive(Clone, Default)]
struct TestStore {
    memory: Arc<Mutex<Arc<Memory>>>,
    trips: Arc<AtomicUsize>,
    is_down: Arc<AtomicBool>,
}

impl TestStore {
    fn reach(&self) -> Result<Arc<Memory>> {
        self.trips.fetch_add(1, SeqCst);
        match self.is_down.load(SeqCst) {
            true => Err(Error::unavailable("the store is down")),
            false => Ok(self.memory.lock().unwrap().clone()),
        }
    }

    fn clear(&self) {
        *self.memory.lock().unwrap() = Arc::default();
    }
}

impl Store for TestStore {
    async fn put(&self, owner: &str, entries: Vec<Entry>, ttl: Duration) -> Result<Vec<String>> {
        self.reach()?.put(owner, entries, ttl).await
    }

    async fn get(&self, owner: &str, keys: &[String]) -> Result<Vec<Option<String>>> {
        self.reach()?.get(owner, keys).await
    }

    async fn take(&self, owner: &str, key: &str) -> Result<Option<String>> {
        self.reach()?.take(owner, key).await
    }
}

struct Replica {
    site: Site,
    runtime: Runtime,
    notifier: Notifier,
    control: Shared,
}

impl Replica {
    async fn start(store: &TestStore) -> Self {
        let ((builder, control), notifier) = (builder(), Notifier::new());
        let runtime = builder.store(store.clone()).build().unwrap();
        let server = server(runtime.clone()).allow_origin("https://app.example.org");
        let router = Mcp::new().notifier(notifier.clone()).router(&server);
        Self { site: Site::start(server, router).await, runtime, notifier, control }
    }

    async fn pair() -> (Self, Self, TestStore) {
        let store = TestStore::default();
        (Self::start(&store).await, Self::start(&store).await, store)
    }

    fn post_as(&self, secret: &str, mut message: Value) -> RequestBuilder {
        message["jsonrpc"] = "2.0".into();
        let post = self.site.client.post(self.site.url("/mcp")).bearer_auth(secret);
        post.header("Accept", "application/json, text/event-stream").json(&message)
    }

    fn post(&self, session: &str, message: Value) -> RequestBuilder {
        self.post_as("mcp-a", message).header("Mcp-Session-Id", session)
    }

    async fn status(&self, session: &str, message: Value) -> u16 {
        self.post(session, message).send().await.unwrap().status().as_u16()
    }

    async fn initialize(&self) -> Option<String> {
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}});
        // A client may still send the id of the session that it is replacing.
        let post = self.post("stale", request("initialize", params));
        let response = post.header("Origin", "https://app.example.org").send().await.unwrap();
        assert_eq!(response.status(), 200);
        let exposed = response.headers()["access-control-expose-headers"].to_str().unwrap();
        assert!(exposed.contains("mcp-session-id"));
        Some(response.headers().get("mcp-session-id")?.to_str().unwrap().into())
    }

    async fn listen(&self, session: &str) -> Events {
        let get = self.site.client.get(self.site.url("/mcp")).bearer_auth("mcp-a");
        Events::open(get.header("Mcp-Session-Id", session)).await
    }
}

struct Events(Response, String);

impl Events {
    async fn open(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(response, String::new())
    }

    /// Returns the next message, or null at the end of the stream.
    async fn next(&mut self) -> Value {
        loop {
            while let Some(end) = self.1.find('\n') {
                let line: String = self.1.drain(..=end).collect();
                if let Some(json) = line.strip_prefix("data: ") {
                    return serde_json::from_str(json).unwrap();
                }
            }
            let chunk = tokio::time::timeout(Duration::from_secs(10), self.0.chunk()).await;
            let Some(chunk) = chunk.unwrap().unwrap() else { return Value::Null };
            self.1 += str::from_utf8(&chunk).unwrap();
        }
    }
}

fn request(method: &str, params: Value) -> Value {
    json!({"id": 1, "method": method, "params": params})
}

fn ping() -> Value {
    request("ping", json!({}))
}

fn erase() -> Value {
    request("tools/call", json!({"name": "erase", "arguments": {"_article": "7"}}))
}

fn accept(question: &Value) -> Value {
    json!({"id": question["id"], "result": {"action": "accept", "content": {"ok": true}}})
}

fn cancel() -> Value {
    json!({"method": "notifications/cancelled", "params": {"requestId": 1}})
}

#[tokio::test]
async fn a_question_is_answered_on_another_replica_and_only_in_its_own_session() {
    let (one, other, _) = Replica::pair().await;
    let (session, second) = (one.initialize().await.unwrap(), one.initialize().await.unwrap());
    let mut events = Events::open(other.post(&session, erase())).await;
    let question = events.next().await;
    assert_eq!(question["method"], "elicitation/create");
    assert_eq!(one.status(&second, accept(&question)).await, 202);
    tokio::time::sleep(Duration::from_millis(500)).await;
    assert_eq!(other.control.writes.load(SeqCst), 0);

    assert_eq!(one.status(&session, accept(&question)).await, 202);
    assert_eq!(events.next().await["result"]["content"][0]["text"], "Erase succeeded.");
    assert_eq!(other.control.writes.load(SeqCst), 1);
}

#[tokio::test]
async fn a_cancellation_wins_over_a_later_answer() {
    let (one, other, _) = Replica::pair().await;
    let session = one.initialize().await.unwrap();
    let mut events = Events::open(one.post(&session, erase())).await;
    let question = events.next().await;
    for message in [cancel(), accept(&question)] {
        assert_eq!(other.status(&session, message).await, 202);
    }
    assert!(events.next().await.is_null());
    assert_eq!(one.control.writes.load(SeqCst), 0);
}

#[tokio::test]
async fn a_log_level_and_a_cancellation_reach_a_call_on_another_replica() {
    let (one, other, _) = Replica::pair().await;
    let session = one.initialize().await.unwrap();
    let set_level = || request("logging/setLevel", json!({"level": "info"}));
    assert_eq!(send(one.post(&session, set_level())).await.1["result"], json!({}));
    assert!(
        send(one.post_as("mcp-a", set_level())).await.1.to_string().contains("needs a session")
    );

    let wait = request("tools/call", json!({"name": "wait"}));
    let mut events = Events::open(other.post(&session, wait)).await;
    assert_eq!(events.next().await["params"], json!({"level": "info", "data": "Waiting"}));
    assert_eq!(one.status(&session, cancel()).await, 202);
    assert!(events.next().await.is_null());
    other.control.started.acquire_many(2).await.unwrap().forget();
    assert_eq!(other.control.writes.load(SeqCst), 0);
}

#[tokio::test]
async fn an_id_is_for_one_caller_and_a_plain_call_does_not_use_the_store() {
    let (one, _, store) = Replica::pair().await;
    let session = one.initialize().await.unwrap();
    let trips = store.trips.load(SeqCst);
    let mirror = request("tools/call", json!({"name": "mirror", "arguments": {"data": 1}}));
    let result = send(one.post(&session, mirror)).await.1["result"].take();
    assert_eq!(result["structuredContent"], json!({"result": 1}), "the id carries the version");
    assert_eq!(store.trips.load(SeqCst), trips);

    assert_eq!(send(one.post_as("mcp-b", ping()).header("Mcp-Session-Id", &session)).await.0, 404);
    for altered in [&session[1..], &session[..session.len() - 1], "nonsense"] {
        assert_eq!(one.status(altered, ping()).await, 404);
    }
}

#[tokio::test]
async fn replicas_agree_again_after_the_store_loses_the_key() {
    let (one, other, store) = Replica::pair().await;
    let old = one.initialize().await.unwrap();
    store.clear();
    one.initialize().await.unwrap();
    assert_eq!(other.status(&old, ping()).await, 200, "a handshake restores the key");

    store.clear();
    let newcomer = Replica::start(&store).await;
    assert_eq!(newcomer.status(&old, ping()).await, 404);
    let new = one.initialize().await.unwrap();
    for (replica, session) in [(&newcomer, &new), (&other, &new), (&one, &old), (&other, &old)] {
        assert_eq!(replica.status(session, ping()).await, 200);
    }
}

#[tokio::test]
async fn while_the_store_is_down_only_what_needs_it_fails() {
    let (one, other, store) = Replica::pair().await;
    let session = one.initialize().await.unwrap();
    let mut events = Events::open(one.post(&session, erase())).await;
    let question = events.next().await;
    store.is_down.store(true, SeqCst);
    assert_eq!(events.next().await["result"]["content"][0]["text"], "the store is down");
    assert_eq!(one.status(&session, accept(&question)).await, 503);
    assert_eq!(one.initialize().await, None);
    for replica in [&one, &other] {
        assert_eq!(replica.status(&session, ping()).await, 200);
    }
    assert_eq!(one.control.writes.load(SeqCst), 0);
}

/// A resource for clients to subscribe to.
#[tool::resource(uri = "a:{number}")]
fn numbered(
    /// Its number.
    number: u8,
) -> String {
    number.to_string()
}

#[tokio::test]
async fn the_latest_stream_gets_swaps_and_subscribed_changes_and_ends_at_shutdown() {
    let (one, other, _) = Replica::pair().await;
    let session = one.initialize().await.unwrap();
    let (mut replaced, mut events) = (other.listen(&session).await, other.listen(&session).await);
    assert!(replaced.next().await.is_null());
    let mut unsubscribed = other.listen(&one.initialize().await.unwrap()).await;
    for (method, uri) in [("subscribe", "a:1"), ("subscribe", "a:2"), ("unsubscribe", "a:1")] {
        let message = request(&format!("resources/{method}"), json!({"uri": uri}));
        assert_eq!(send(one.post(&session, message)).await.1["result"], json!({}));
    }
    ["a:1", "a:2", "a:3"].into_iter().for_each(|uri| other.notifier.resource_changed(uri));
    assert_eq!(events.next().await["params"], json!({"uri": "a:2"}));
    other.runtime.replace(&other.runtime.to_builder().build().unwrap());
    for events in [&mut events, &mut unsubscribed] {
        for list in ["tools", "prompts", "resources"] {
            assert_eq!(events.next().await["method"], format!("notifications/{list}/list_changed"));
        }
    }

    let mut asking = Events::open(other.post(&session, erase())).await;
    asking.next().await;
    other.site.stop.cancel();
    assert!(events.next().await.is_null());
    assert_eq!(asking.next().await["result"]["isError"], true);
    tokio::time::timeout(Duration::from_secs(10), other.site.serving).await.unwrap().unwrap();
}
