//! Prompts, resources and completions.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};
use tool::definition::Role;
use tool::event::Finished;
use tool::mcp::{Mcp, Notifier};
use tool::{
    Caller, Context, DynamicTool, Entity, Error, ErrorKind, InputDefinition, Media, Message,
    Operation, Ref, Runner, Runtime, prompt, resource, subscriber,
};

use crate::client::{Client, HANDSHAKE, STATELESS};
use crate::fixture::runtime;

fn books(book: InputDefinition, shelf: u32) -> InputDefinition {
    book.choices((0..shelf).map(|number| format!("book-{number}")))
}

/// Shares its name with a tool.
#[prompt(name = "read", label = "Read a book")]
async fn read_book(
    /// How many books the shelf has.
    shelf: u32,
    /// The book.
    #[input(refine = books(shelf))]
    book: Option<String>,
) -> tool::Result<Vec<Message>> {
    let book = book.ok_or_else(|| Error::failed(format!("shelf {shelf} is locked")))?;
    let notes = Media::new("text/plain", book).with_uri("a:notes");
    Ok(vec![
        Message::user(notes),
        Message::assistant(Media::new("image/png", *b"\x89PNG\r\n\x1a\n\0\0\0\r")),
    ])
}

/// Needs a permission.
#[prompt(permission = "staff")]
fn briefing() -> &'static str {
    "Secret."
}

/// Needs a permission.
#[resource(uri = "staff://rota", permission = "staff")]
fn rota() -> &'static str {
    "Secret."
}

/// A file.
#[resource(uri = "file:///{+path}", media_type = "application/yaml")]
fn file(
    /// Its path.
    path: &str,
) -> Option<&str> {
    (path != "missing").then_some(path)
}

/// A byte.
#[resource(uri = "file:///bytes/{byte}")]
async fn byte(
    /// Its value.
    byte: u8,
) -> Vec<u8> {
    vec![byte]
}

/// A fixed resource that the templates also match.
#[resource(uri = "file:///bytes/all")]
fn folder() -> Vec<Media> {
    vec![
        Media::new("text/plain", "a").with_uri("file:///a"),
        Media::new("image/png", *b"\x89PNG\r\n\x1a\n\0\0\0\r"),
    ]
}

/// A greeting.
#[resource(uri = "greeting://{word}")]
fn greeting(
    /// The word to greet with.
    word: &str,
    /// What is your name?
    #[input(ask)]
    name: String,
) -> String {
    format!("{word}, {name}")
}

struct Diary(String);

impl Entity for Diary {
    const TYPE: &'static str = "diary";

    fn id(&self) -> Option<String> {
        Some(self.0.clone())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(Some(Self(id.to_owned())))
    }

    fn allows(&self, caller: &Caller, _: Operation) -> bool {
        caller.name() == self.0
    }
}

/// A diary, which only its owner may read.
#[resource(uri = "diary://{diary}")]
fn diary(
    /// The diary.
    diary: Ref<Diary>,
) -> String {
    format!("Dear {}", diary.0)
}

#[subscriber(invoker = "*", tool = "resource:diary")]
fn record(event: &Finished<'_>) {
    if let Ok(log) = event.context().state::<Mutex<Vec<bool>>>() {
        log.lock().unwrap().push(event.error().is_none());
    }
}

async fn connect(version: &'static str) -> Client {
    Client::connect(runtime().0, Mcp::new(), version).await
}

async fn error(client: &mut Client, method: &str, params: Value) -> Value {
    client.start(method, params);
    client.receive().await["error"].take()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[tokio::test]
async fn lists_have_what_the_caller_may_use_in_the_fields_of_its_version() {
    for version in ["2024-11-05", HANDSHAKE, STATELESS] {
        let mut client = connect(version).await;
        let mut expected = json!([{"name": "read", "description": "Shares its name with a tool.", "arguments": [
            {"name": "shelf", "description": "How many books the shelf has.", "required": true},
            {"name": "book", "description": "The book.", "required": false},
        ]}]);
        if version != "2024-11-05" {
            expected[0]["title"] = "Read a book".into();
        }
        let list = client.request("prompts/list", json!({})).await;
        assert_eq!(list["prompts"], expected);
        assert_eq!(list["cacheScope"] == "private", version == STATELESS);

        let list = client.request("resources/list", json!({})).await;
        assert_eq!(column(&list["resources"], "uri"), json!(["file:///bytes/all"]));
        let list = client.request("resources/templates/list", json!({})).await;
        let templates = column(&list["resourceTemplates"], "uriTemplate");
        assert!(templates.as_array().unwrap().contains(&json!("file:///{+path}")), "{templates}");
        let paged = error(&mut client, "prompts/list", json!({"cursor": "2"})).await;
        assert_eq!(paged["code"], -32602);
    }
}

#[tokio::test]
async fn a_prompt_takes_strings_and_returns_messages() {
    for version in [HANDSHAKE, STATELESS] {
        let mut client = connect(version).await;
        let params = json!({"name": "read", "arguments": {"shelf": "2", "book": "book-1"}});
        let resource = json!({"uri": "a:notes", "mimeType": "text/plain", "text": "book-1"});
        let expected = json!([
            {"role": "user", "content": {"type": "resource", "resource": resource}},
            {"role": "assistant", "content": {"type": "image", "data": "iVBORw0KGgoAAAAN", "mimeType": "image/png"}},
        ]);
        assert_eq!(client.request("prompts/get", params).await["messages"], expected);

        for (name, arguments, code, text) in [
            ("reed", json!({}), -32602, "no prompt"),
            ("hang", json!({}), -32602, "no prompt"),
            ("briefing", json!({}), -32602, "needs the permission"),
            ("read", json!({}), -32602, "shelf"),
            ("read", json!({"shelf": "1", "book": "book-1"}), -32602, "book-0"),
            ("read", json!({"shelf": "1"}), -32603, "shelf 1 is locked"),
        ] {
            let params = json!({"name": name, "arguments": arguments});
            let error = error(&mut client, "prompts/get", params).await;
            let message = error["message"].as_str().unwrap();
            assert!(error["code"] == code && message.contains(text), "{error}");
        }
    }
}

#[tokio::test]
async fn a_uri_reaches_the_most_specific_resource() {
    let mut client = connect(STATELESS).await;
    for (uri, media_type, field, content) in [
        ("file:///a/caf%C3%A9%20b+.yml", "application/yaml", "text", "a/café b+.yml"),
        ("file:///bytes/1/2", "application/yaml", "text", "bytes/1/2"),
        ("file:///007", "application/yaml", "text", "007"),
        ("file:///bytes/255", "application/octet-stream", "blob", "/w=="),
        ("diary://ada", "text/plain", "text", "Dear ada"),
    ] {
        let result = client.request("resources/read", json!({"uri": uri})).await;
        assert_eq!(
            result["contents"],
            json!([{"uri": uri, "mimeType": media_type, field: content}])
        );
        assert!(result["ttlMs"] == 0 && result["cacheScope"] == "private");
    }
    let result = client.request("resources/read", json!({"uri": "file:///bytes/all"})).await;
    assert_eq!(column(&result["contents"], "uri"), json!(["file:///a", "file:///bytes/all"]));
}

#[tokio::test]
async fn a_uri_that_names_nothing_gets_the_error_of_its_era() {
    let paths = ["missing", "", "bytes/256", "%FF", "../a", "a/%2E%2E%2Fb", "/a"];
    let others = ["other://a", "diary://bo", "diary://{diary}"].map(String::from);
    let uris: Vec<_> = paths.iter().map(|path| format!("file:///{path}")).chain(others).collect();
    for (version, code) in [(HANDSHAKE, -32002), (STATELESS, -32602)] {
        let mut client = connect(version).await;
        for uri in &uris {
            let error = error(&mut client, "resources/read", json!({"uri": uri})).await;
            assert!(error["code"] == code && error["data"]["uri"] == *uri, "{uri}: {error}");
        }
        let denied = error(&mut client, "resources/read", json!({"uri": "staff://rota"})).await;
        assert!(denied["message"].as_str().unwrap().contains("needs the permission"));
    }
}

#[tokio::test]
async fn completions_follow_the_chosen_arguments() {
    let mut client = connect(HANDSHAKE).await;
    let params = |prompt: &str, argument: &str, typed: &str, shelf: &str| {
        json!({
            "ref": {"type": "ref/prompt", "name": prompt},
            "argument": {"name": argument, "value": typed},
            "context": {"arguments": {"shelf": shelf}},
        })
    };
    for (typed, shelf, count, total) in
        [("K-1", "11", 2, 2), ("", "150", 100, 150), ("", "x", 0, 0)]
    {
        let result =
            client.request("completion/complete", params("read", "book", typed, shelf)).await;
        let result = &result["completion"];
        assert_eq!(result["values"].as_array().unwrap().len(), count, "{result}");
        assert!(result["total"] == total && result["hasMore"] == (total > count));
    }
    for params in [params("briefing", "a", "", "1"), params("read", "a", "", "1"), json!({})] {
        assert_eq!(error(&mut client, "completion/complete", params).await["code"], -32602);
    }
}

/// A page of a book.
#[resource(uri = "page://{number}")]
fn page(
    /// Its number.
    #[input(default = 1)]
    number: u8,
) -> String {
    format!("Page {number}")
}

#[tokio::test]
async fn the_text_of_a_template_is_not_a_uri() {
    let mcp = Mcp::new().notifier(Notifier::new());
    let mut client = Client::connect(runtime().0, mcp, HANDSHAKE).await;
    for method in ["resources/read", "resources/subscribe"] {
        let error = error(&mut client, method, json!({"uri": "page://{number}"})).await;
        assert_eq!(error["code"], -32002, "{method}");
    }
}

async fn never(_: InputDefinition) -> InputDefinition {
    std::future::pending().await
}

/// Has a refiner that never returns.
#[resource(uri = "slow://{word}")]
fn slow(
    /// Any word.
    #[input(refine = never())]
    word: String,
) -> String {
    word
}

#[tokio::test]
async fn a_completion_has_a_deadline_and_counts_as_a_call() {
    let runner = Runner::new().max_calls(1).timeout(Duration::from_millis(500));
    let mcp = Mcp::new().with_runner(runner.clone());
    let mut client = Client::connect(runtime().0, mcp, STATELESS).await;
    let params = json!({
        "ref": {"type": "ref/resource", "uri": "slow://{word}"},
        "argument": {"name": "word", "value": ""},
    });
    for _ in 0..2 {
        client.start("completion/complete", params.clone());
    }
    for text in ["too many calls", "took more than 500ms"] {
        let error = client.receive().await["error"].take();
        let message = error["message"].as_str().unwrap();
        assert!(error["code"] == -32603 && message.contains(text), "{error}");
    }
    let drained = tokio::time::timeout(Duration::from_secs(10), runner.drain()).await;
    drained.expect("the refiner is stopped, and its place is free");
}

#[tokio::test]
async fn only_a_caller_who_may_read_a_resource_hears_of_its_changes() {
    let uris = ["diary://ada", "diary://bo", "other://a", "staff://rota"];
    for version in [HANDSHAKE, STATELESS] {
        let notifier = Notifier::new();
        let mcp = Mcp::new().notifier(notifier.clone());
        let mut client = Client::connect(runtime().0, mcp, version).await;
        if version == STATELESS {
            let filter = json!({"resourceSubscriptions": uris});
            client.start("subscriptions/listen", json!({"notifications": filter}));
            let agreed = client.receive().await["params"]["notifications"].take();
            assert_eq!(agreed["resourceSubscriptions"], json!(uris[..2]));
        } else {
            for (uri, code) in uris.into_iter().zip([None, None, Some(-32002), Some(-32602)]) {
                let error = error(&mut client, "resources/subscribe", json!({"uri": uri})).await;
                assert_eq!(error["code"].as_i64(), code, "{uri}");
            }
        }
        for _ in 0..2 {
            uris.into_iter().rev().for_each(|uri| notifier.resource_changed(uri));
            assert_eq!(client.receive().await["params"]["uri"], "diary://ada");
        }
    }
}

#[tokio::test]
async fn prompts_and_resources_are_not_tools() {
    let (runtime, anyone) = (runtime().0, Caller::new("ada").grant("*"));
    let listed = [runtime.tools(), runtime.catalog("mcp", &anyone).await.unwrap()].concat();
    assert!(listed.iter().all(|it| it.role() == Role::Tool));
    for name in ["briefing", "prompt:briefing", "prompt__briefing", "resource:rota", "staff://rota"]
    {
        let error = runtime.call(name).caller(anyone.clone()).execute().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnknownTool);
        assert!(!error.to_string().contains("mean \"prompt"), "{error}");
    }
}

#[tokio::test]
async fn the_builder_and_subscribers_name_them_by_id() {
    let builder = || runtime().0.to_builder();
    let log = tool::State::new(Mutex::new(Vec::<bool>::new()));
    let built = builder().state(log.clone()).hide("mcp", "resource:byte").build().unwrap();
    let read =
        |uri, invoker| built.call_to(Role::Resource, uri, invoker).caller(Caller::new("ada"));
    assert_eq!(read("file:///bytes/7", None).execute().await.unwrap().media()[0].bytes(), [7]);
    assert!(read("file:///bytes/7", Some("mcp")).execute().await.is_err());
    for uri in ["diary://ada", "diary://bo"] {
        drop(read(uri, Some("mcp")).execute().await);
    }
    assert_eq!(*log.lock().unwrap(), [true, false]);

    let namesake = DynamicTool::new("prompt:read", "A tool.", async |_, _| Ok(tool::Value::Null));
    for (builder, problem) in [
        (builder().tool(namesake), "has the same id"),
        (builder().alias("copy", "resource:file", "A copy."), "has the same URI"),
        (builder().alias("briefing", "prompt:read", "A copy."), "has the same name"),
        (builder().lock("resource:byte", "byte", 1), "an input that is not locked"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    Runtime::builder().only_tools(&["prompt:briefing"]).build().unwrap();
}

#[tokio::test]
async fn a_resource_can_ask_the_user_and_its_state_fits_only_its_own_uri() {
    let answer = json!({"action": "accept", "content": {"name": "Ada"}});
    let mut client = connect(HANDSHAKE).await;
    let id = client.start("resources/read", json!({"uri": "greeting://Hello"}));
    let question = client.receive().await;
    client.respond(&question, &answer);
    assert_eq!(client.result_of(id).await["contents"][0]["text"], "Hello, Ada");

    let mut client = connect(STATELESS).await;
    for (uri, text) in [("greeting://Hello", json!("Hello, Ada")), ("greeting://Bye", json!(null))]
    {
        let asked = client.request("resources/read", json!({"uri": "greeting://Hello"})).await;
        let state = &asked["requestState"];
        let retry = json!({"uri": uri, "requestState": state, "inputResponses": {"name": answer}});
        client.start("resources/read", retry);
        assert_eq!(client.receive().await["result"]["contents"][0]["text"], text);
    }
}
