use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tool::event::PostInvoke;
use tool::store::{Entry, Memory, Store};
use tool::{Call, Caller, Context, Entity, ErrorKind, Invoker, Operation, Ref, Runtime, Value};
use tool::{invoker, subscriber, tool};

use crate::fixture::{Article, builder, runtime};

fn call(runtime: &Runtime, caller: &str, tool: &str) -> Call {
    runtime.call_as(tool, invoker::MCP).caller(Caller::new(caller))
}

pub async fn handles(runtime: &Runtime, caller: &str, count: u32) -> Vec<String> {
    let outcome = call(runtime, caller, "slots").input("count", count).execute().await.unwrap();
    let slots: Value = outcome.json().parse().unwrap();
    let slots = slots["result"].as_list().unwrap().iter();
    slots.map(|slot| slot["article"].as_str().unwrap().to_owned()).collect()
}

/// The id of the article that `handle` stands for, or the error.
pub async fn redeem(runtime: &Runtime, caller: &str, handle: &str) -> Result<u32, String> {
    let outcome = call(runtime, caller, "demo:form").input("article", handle).execute().await;
    outcome.map(|outcome| outcome.entities::<Article>()[0].0).map_err(|error| error.to_string())
}

#[tokio::test]
async fn a_handle_stands_for_its_entity_for_one_caller_and_stays_the_same() {
    let runtime = runtime();
    let first = handles(&runtime, "bo", 13).await;
    assert_eq!(handles(&runtime, "bo", 2).await, first[..2]);
    assert_eq!(redeem(&runtime, "bo", &format!(" {}\n", first[1])).await, Ok(2));
    assert!(redeem(&runtime, "bo", &first[12]).await.unwrap_err().contains("you may not use it"));

    let scrap = call(&runtime, "bo", "scrap").input("text", "a").execute().await.unwrap();
    let scrap: Value = scrap.json().parse().unwrap();
    let wrong_type = scrap["result"].as_str().unwrap();
    for (caller, sent) in
        [("bo", "1"), ("bo", "handle:node:1"), ("cy", &first[0]), ("bo", wrong_type)]
    {
        let error = redeem(&runtime, caller, sent).await.unwrap_err();
        assert!(
            error.contains("article: ") && error.ends_with("get one from demo__form, slots"),
            "{error}"
        );
    }
    let elsewhere =
        call(&runtime, "bo", "demo:form").conversation("other").input("article", &first[0]);
    assert_eq!(elsewhere.execute().await.unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[tokio::test]
async fn a_handle_expires() {
    let runtime = builder().0.store_lifetime(Duration::ZERO).build().unwrap();
    let expired = handles(&runtime, "bo", 1).await;
    assert!(redeem(&runtime, "bo", &expired[0]).await.unwrap_err().contains("not a current"));
}

#[tokio::test]
async fn the_schema_says_handle_and_an_input_can_take_ids_too() {
    let (runtime, ada) = (runtime(), Caller::new("ada").grant("*"));
    let form = runtime.describe("demo:form", invoker::MCP, &ada).await.unwrap();
    let article =
        |schema: Value| schema["properties"]["slots"]["items"]["properties"]["article"].to_string();
    assert_eq!(
        article(form.input_schema()),
        r#"{"type":"string","description":"What fills it. (article handle from another result)"}"#
    );
    assert!(article(form.output_schema().unwrap()).contains("(article handle)"));
    let erase = runtime.call_as("erase", invoker::MCP).caller(ada).confirmed().input("_article", 1);
    assert!(erase.execute().await.is_ok());
}

#[test]
fn an_input_that_no_tool_could_supply_is_named() {
    let runtime = builder().0.only(|tool| tool.id() != "scrap").build().unwrap();
    let [line] = runtime.unsupplied(invoker::MCP, &Caller::anonymous()).try_into().unwrap();
    assert!(line.contains("`scrap` of `unfold`") && line.contains("#[input(raw_ids)]"), "{line}");
    assert!(runtime.unsupplied(invoker::CLI, &Caller::anonymous()).is_empty());
}

struct Counting(Memory, Arc<AtomicUsize>);

impl Store for Counting {
    async fn put(&self, owner: &str, all: Vec<Entry>, ttl: Duration) -> tool::Result<Vec<String>> {
        self.1.fetch_add(1, SeqCst);
        self.0.put(owner, all, ttl).await
    }

    async fn get(&self, owner: &str, keys: &[String]) -> tool::Result<Vec<Option<String>>> {
        self.1.fetch_add(1, SeqCst);
        self.0.get(owner, keys).await
    }

    async fn take(&self, owner: &str, key: &str) -> tool::Result<Option<String>> {
        self.0.take(owner, key).await
    }
}

#[tokio::test]
async fn a_thousand_handles_take_one_query_and_one_trip_each_way() {
    let ((builder, control), trips) = (builder(), Arc::new(AtomicUsize::new(0)));
    let runtime = builder.store(Counting(Memory::new(), trips.clone())).build().unwrap();
    let all = handles(&runtime, "ada", 1000).await;
    assert_eq!(trips.swap(0, SeqCst), 1);
    let slots: Value = all.iter().map(|handle| Value::map([("article", handle)])).collect();
    let outcome = call(&runtime, "ada", "demo:form").input("slots", slots.clone()).execute().await;
    assert_eq!(outcome.unwrap().get("slots").unwrap().to_string(), slots.to_string());
    assert_eq!((trips.load(SeqCst), control.loads.load(SeqCst)), (2, 1));
}

/// Never saved. It has no draft if its text is empty.
struct Scrap(String);

impl Entity for Scrap {
    const TYPE: &'static str = "subscription_note";

    fn id(&self) -> Option<String> {
        None
    }

    async fn load(_: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(None)
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        self.0 != "forbidden"
    }

    fn write_draft(&self) -> Option<String> {
        Some(self.0.clone()).filter(|text| !text.is_empty())
    }

    fn read_draft(draft: &str) -> Option<Self> {
        Some(Self(draft.to_owned()))
    }
}

/// Writes a scrap.
///
/// # Returns
///
/// The scrap.
#[tool(operation = "transform")]
#[output(skip_access_check)]
async fn scrap(#[doc = "Its text."] text: String) -> Ref<Scrap> {
    Ref::new(Scrap(text))
}

/// Reads a scrap.
///
/// # Returns
///
/// Its text.
#[tool(operation = "transform")]
async fn unfold(#[doc = "The scrap."] scrap: Ref<Scrap>) -> String {
    scrap.0.clone()
}

#[tokio::test]
async fn an_unsaved_entity_travels_by_its_draft_and_is_checked_on_return() {
    let runtime = runtime();
    let round_trip = async |text: &str| {
        let written = call(&runtime, "bo", "scrap").input("text", text).execute().await?;
        let handle = written.json().parse::<Value>().unwrap()["result"].clone();
        let read = call(&runtime, "bo", "unfold").input("scrap", handle).execute().await;
        read.map(|outcome| outcome.json().to_owned())
    };
    assert_eq!(round_trip("a:b").await.unwrap(), r#"{"result":"a:b"}"#);
    assert_eq!(round_trip("forbidden").await.unwrap_err().kind(), ErrorKind::InvalidInput);
    let error = round_trip("").await.unwrap_err().to_string();
    assert!(
        error.contains("unsaved subscription_note") && error.ends_with("the tool did run"),
        "{error}"
    );
}

#[tokio::test]
async fn a_handle_takes_at_most_twelve_tokens() {
    let (runtime, tokenizer) = (runtime(), tiktoken_rs::o200k_base_singleton());
    let scrap = call(&runtime, "bo", "scrap").input("text", "a").execute().await.unwrap();
    let scrap = scrap.json().parse::<Value>().unwrap()["result"].as_str().unwrap().to_owned();
    for handle in handles(&runtime, "bo", 200).await.into_iter().chain([scrap]) {
        assert!(tokenizer.encode_ordinary(&handle).len() <= 12, "{handle}");
        assert_eq!(handle.rsplit(':').next().unwrap().len(), 20);
    }
}

#[subscriber(invoker = invoker::MCP, tool = "mirror")]
fn add_an_entity(event: &mut PostInvoke<'_>) {
    if event.context().caller().name() == "adder" {
        event.set("added", Ref::new(Article(5)));
    }
}

#[tokio::test]
async fn an_entity_that_a_subscriber_adds_gets_a_handle_too() {
    let runtime = builder().0.invoker(Invoker::mcp()).build().unwrap();
    let outcome = call(&runtime, "adder", "mirror").input("data", 1).execute().await.unwrap();
    assert!(outcome.json().starts_with(r#"{"result":1,"added":"handle:node:"#));
}
