use tool::event::{
    Finished, InputNormalize, InputTransform, OutputNormalize, OutputTransform, PostInvoke,
    PreInvoke,
};
use tool::{
    Caller, Context, Error, ErrorKind, Input, InputDefinition, Output, OutputDefinition, Ref,
    Value, subscriber, tool,
};

use crate::fixture::{Journal, User, journalled, runtime};

#[derive(Input, Output)]
struct Batch {
    /// The sizes.
    sizes: Vec<u8>,
}

/// Gives back a batch.
#[tool(id = "events:order", operation = "read", permission = "order")]
fn order(#[doc = "The batch."] batch: Batch, cx: &Context) -> Batch {
    Journal::write(cx, "tool");
    batch
}

#[subscriber(invoker = "traced", tool = "events:order", priority = -2000)]
fn trace_input(event: &mut InputTransform<'_>) {
    Journal::write(event.context(), format!("input {} {}", event.path(), event.value()));
}

#[subscriber(invoker = "traced", tool = "events:order")]
fn tied_b(event: &PreInvoke<'_>) {
    Journal::write(event.context(), "pre b");
}

#[subscriber(invoker = "traced", tool = "events:order")]
async fn tied_a(event: &mut PreInvoke<'_>) -> tool::Result<()> {
    tokio::task::yield_now().await;
    Journal::write(event.context(), "pre a");
    match event.get("batch") {
        Some(_) => Ok(()),
        None => Err(Error::denied("no empty orders")),
    }
}

#[subscriber(invoker = ["traced", "explorer"], tool = "events:order", priority = 1)]
fn urgent(event: &mut PreInvoke<'_>) {
    Journal::write(event.context(), "pre urgent");
}

#[subscriber(invoker = "traced", tool = "events:order")]
fn trace_output(event: &mut OutputTransform<'_>) {
    Journal::write(event.context(), format!("output {} {}", event.path(), event.value()));
    if let Some(size) = event.value().as_u64() {
        event.set(size * 2);
    }
}

#[subscriber(invoker = "traced", tool = "events:order")]
fn trace_post(event: &mut PostInvoke<'_>) {
    Journal::write(event.context(), "post");
    event.set("count", event.get("sizes").unwrap().as_list().unwrap().len());
    event.set_message("Doubled.");
    event.add_hint("Halve them.");
}

#[subscriber(invoker = "*")]
fn trace_finished(event: &Finished<'_>) {
    if event.tool().id().starts_with("events:") {
        let ending = event.error().map_or("ok", |error| error.kind().as_str());
        Journal::write(event.context(), format!("finished {} {ending}", event.tool().id()));
    }
}

fn buyer() -> Caller {
    Caller::new("buyer").grant("order")
}

#[tokio::test]
async fn events_fire_in_order() {
    let (runtime, journal) = journalled();
    let call = runtime.call_as("events:order", "traced").caller(buyer());
    let outcome = call.input("batch", r#"{"sizes":["1",2]}"#).execute().await.unwrap();
    let expected = [
        r#"input batch {"sizes":["1",2]}"#,
        r#"input batch.sizes ["1",2]"#,
        "input batch.sizes[0] 1",
        "input batch.sizes[1] 2",
        "pre urgent",
        "pre a",
        "pre b",
        "tool",
        "output sizes[0] 1",
        "output sizes[1] 2",
        "output sizes [2,4]",
        "post",
        "finished events:order ok",
    ];
    assert_eq!(journal.take(), expected);
    assert_eq!(outcome.text(), "{\"sizes\":[2,4],\"count\":2}\nDoubled.\nHalve them.");
    assert_eq!(outcome.returned::<Batch>().unwrap().sizes, [1, 2]);
}

#[tokio::test]
async fn other_invokers_are_left_alone() {
    let (runtime, journal) = journalled();
    for call in [runtime.call("events:order"), runtime.call_as("events:order", "batch")] {
        let outcome = call.caller(buyer()).json(r#"{"batch":{"sizes":[1]}}"#).execute().await;
        assert_eq!(outcome.unwrap().json(), r#"{"sizes":[1]}"#);
        assert_eq!(journal.take(), ["tool", "finished events:order ok"]);
    }
}

#[tokio::test]
async fn the_invoker_can_be_set_last_and_changed() {
    let mut call = runtime().call_as("events:order", "batch").caller(buyer());
    call = call.json(r#"{"batch":{"sizes":"3"}}"#);
    call.set_invoker("traced");
    assert_eq!(call.execute().await.unwrap().json(), r#"{"sizes":[6],"count":1}"#);
}

#[tokio::test]
async fn every_ending_is_finished_and_a_denied_call_triggers_nothing_else() {
    let (runtime, journal) = journalled();
    let denied = runtime.call_as("events:order", "traced").json("{").execute().await.unwrap_err();
    assert_eq!(denied.to_string(), "events:order needs the permission \"order\"");
    assert_eq!(journal.take(), ["finished events:order denied"]);

    let refused = runtime.call_as("events:order", "traced").caller(buyer()).execute().await;
    assert_eq!(refused.unwrap_err().to_string(), "no empty orders");
    assert_eq!(journal.take(), ["pre urgent", "pre a", "finished events:order denied"]);

    let unknown = runtime.call("events:ordre").caller(buyer()).execute().await.unwrap_err();
    assert!(
        unknown.to_string().starts_with("no tool \"events:ordre\"; did you mean \"events:order\"")
    );
    assert_eq!(journal.take(), ["finished events:ordre unknown_tool"]);
    let unknown = runtime.call("events:ordre").execute().await.unwrap_err();
    assert!(!unknown.to_string().contains("events:order"), "a hidden tool is not suggested");
}

#[tokio::test]
async fn an_undeclared_invoker_is_refused() {
    let error =
        runtime().call_as("events:order", "mpc").caller(buyer()).execute().await.unwrap_err();
    assert!(error.to_string().starts_with("no invoker \"mpc\" was declared"));
}

#[test]
fn the_subscribers_that_apply_are_listed_in_order() {
    let subscribers = runtime().subscribers("events:order", "explorer", &buyer()).unwrap();
    let listed: Vec<_> =
        subscribers.iter().map(|it| (it.event(), it.name().rsplit("::").next().unwrap())).collect();
    assert_eq!(
        listed,
        [("InputTransform", "repair"), ("PreInvoke", "urgent"), ("Finished", "trace_finished")]
    );
    assert!(subscribers[1].location().file().ends_with("events.rs"));
}

/// Gives back its users.
///
/// # Returns
///
/// The users.
#[tool(id = "named:users", operation = "read")]
fn users(#[doc = "Some users."] users: Vec<Ref<User>>) -> Vec<Ref<User>> {
    users
}

#[subscriber(invoker = "batch", tool = "named:users", data_type = "entity:user")]
fn ask_for_names(event: &mut InputNormalize<'_>) {
    event.set(InputDefinition::new::<String>("", "").pattern("^u[0-9]+$"));
}

#[subscriber(invoker = "batch", tool = "named:users")]
fn resolve_names(event: &mut PreInvoke<'_>) {
    for input in event.entity_inputs() {
        if let Some(id) = input.value().as_str().and_then(|name| name.strip_prefix('u')) {
            event.resolve(&input, tool::value::AnyEntity::by_id("user", id));
        }
    }
}

#[subscriber(invoker = ["batch", "traced"], tool = "named:users", data_type = "entity")]
async fn promise_numbers(event: &mut OutputNormalize<'_>) {
    event.set(OutputDefinition::new::<u32>("", ""));
}

#[subscriber(invoker = "batch", tool = "named:users", data_type = "entity")]
fn give_numbers(event: &mut OutputTransform<'_>) {
    event.set(event.value().as_entity::<User>().unwrap().0);
}

#[tokio::test]
async fn what_an_invoker_is_told_is_what_it_gets() {
    let (runtime, journal) = journalled();
    let told = runtime.describe("named:users", "batch", &Caller::anonymous()).await.unwrap();
    let items = |schema: Value, name: &str| schema["properties"][name]["items"].to_string();
    assert_eq!(items(told.input_schema(), "users"), r#"{"type":"string","pattern":"^u[0-9]+$"}"#);
    assert!(items(told.output_schema().unwrap(), "result").starts_with(r#"{"type":"integer""#));
    let outcome =
        runtime.call_as("named:users", "batch").input("users", ["u1", "u2"]).execute().await;
    assert_eq!(outcome.unwrap().json(), r#"{"result":[1,2]}"#);
    assert_eq!(journal.take(), ["load users 1,2"]);

    // This invoker is promised numbers, and no subscriber makes them.
    let error =
        runtime.call_as("named:users", "traced").input("users", ["1"]).execute().await.unwrap_err();
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Internal, true));
}

#[subscriber(invoker = "explorer", tool = "named:users", keeps_shape)]
fn claims_to_keep_shape(event: &mut PostInvoke<'_>) {
    if event.entities::<User>().len() > 1 {
        event.remove("result");
    }
}

#[tokio::test]
async fn a_post_invoke_subscriber_ends_the_promise_unless_it_keeps_shape() {
    let runtime = runtime();
    let reshaped = runtime.describe("events:order", "traced", &buyer()).await.unwrap();
    assert_eq!(reshaped.output_schema(), None);
    let kept = runtime.describe("named:users", "explorer", &buyer()).await.unwrap();
    assert!(kept.output_schema().is_some());
    let call = runtime.call_as("named:users", "explorer");
    assert!(call.clone().input("users", [1]).execute().await.is_ok());
    assert_eq!(
        call.input("users", [1, 2]).execute().await.unwrap_err().kind(),
        ErrorKind::Internal
    );
}
