//! Single cases that broke a promise.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tool::invoker::{CLI, MCP};
use tool::{Builder, Caller, InputDefinition, OutputDefinition, Ref, Runtime, Value};

use crate::fixture::{Figure, Folder, LOCKED, SECRET, User, echo, give};

fn of<T: tool::Input>(name: &str) -> InputDefinition {
    InputDefinition::new::<T>(name, "A value.")
}

fn map(fields: impl IntoIterator<Item = InputDefinition>) -> InputDefinition {
    InputDefinition::map("value", "A map.", fields)
}

/// A destructive `echo`, whose input `value` is declared as one thing and refined to another.
fn refined(declared: InputDefinition, to: InputDefinition) -> Runtime {
    let input = declared.refine(&[], move |_, _, _| std::future::ready(Ok(to.clone())));
    Runtime::builder().tool(echo([input]).destructive()).build().unwrap()
}

async fn received(runtime: &Runtime, value: Json) -> Result<String, String> {
    let result = runtime.call_as("echo", CLI).confirmed().input("value", &value).execute().await;
    result
        .map(|outcome| outcome.media()[0].text().unwrap().to_owned())
        .map_err(|error| error.to_string())
}

async fn question(runtime: &Runtime, value: Json) -> String {
    let error = runtime.call_as("echo", MCP).input("value", &value).execute().await.unwrap_err();
    error.question().unwrap().to_owned()
}

#[tokio::test]
async fn a_constraint_from_a_refiner_is_never_ignored() {
    for (declared, sent) in [
        (of::<Vec<String>>("value"), json!(["b"])),
        (of::<Json>("value"), json!("b")),
        (of::<Ref<User>>("value"), json!("b")),
    ] {
        let runtime = refined(declared.clone(), declared.choices(["a"]));
        received(&runtime, sent).await.unwrap_err();
    }
}

#[tokio::test]
async fn what_a_refiner_marks_sensitive_or_locks_is_not_in_the_question() {
    let runtime = refined(of::<Json>("value"), of::<Folder>("value"));
    let asked = question(&runtime, json!({"key": SECRET})).await;
    assert!(!asked.contains(SECRET) && !asked.contains(LOCKED), "{asked}");
}

#[tokio::test]
async fn the_keys_of_a_map_that_a_refiner_marks_sensitive_are_not_in_an_error() {
    let runtime = refined(of::<Json>("value"), of::<BTreeMap<String, u8>>("value").sensitive());
    let error = received(&runtime, json!({SECRET: true})).await.unwrap_err();
    assert!(!error.contains(SECRET), "{error}");
}

#[tokio::test]
async fn a_locked_field_stays_locked_when_a_refiner_gives_it_to_a_free_map() {
    let runtime = refined(of::<BTreeMap<String, Json>>("value"), of::<Folder>("value"));
    let told = runtime.describe("echo", MCP, &Caller::anonymous()).await.unwrap();
    let schema = told.input_schema().to_string();
    assert!(!schema.contains(LOCKED), "{schema}");
    received(&runtime, json!({"site": "south"})).await.unwrap_err();
}

#[tokio::test]
async fn a_field_that_a_refiner_leaves_out_is_refused() {
    let [title, owner] = ["title", "owner"].map(of::<Option<String>>);
    let runtime = refined(map([title.clone(), owner]), map([title]));
    received(&runtime, json!({"title": "a"})).await.unwrap();
    received(&runtime, json!({"owner": "me"})).await.unwrap_err();
}

#[tokio::test]
async fn a_default_within_a_refined_map_must_fit_too() {
    let count = of::<u8>("count").with_default(50);
    let runtime = refined(map([count.clone()]), map([count.max(10)]));
    received(&runtime, json!({"count": 10})).await.unwrap();
    received(&runtime, json!({})).await.unwrap_err();
}

#[tokio::test]
async fn a_free_value_that_is_refined_to_an_integer_arrives_as_one() {
    // `serde_json::Value::as_u64` gives nothing for `3.0`.
    let runtime = refined(of::<Json>("value"), of::<Vec<u8>>("value"));
    assert_eq!(received(&runtime, json!([3.0])).await.unwrap(), r#"{"value":[3]}"#);
}

#[test]
fn an_alias_cannot_lock_what_its_tool_has_locked() {
    let own: fn(Builder) -> Builder = |builder| builder.lock("echo", "value", "north");
    let alias: fn(Builder) -> Builder = |builder| builder.lock("again", "value", "south");
    for (first, second) in [(own, alias), (alias, own)] {
        let builder = Runtime::builder().tool(echo([of::<String>("value")]));
        let built = second(first(builder.alias("again", "echo", "Echoes again."))).build();
        let error = built.expect_err("one of the two locks would be dropped unsaid");
        assert!(error.to_string().contains("`value`"), "{error}");
    }
}

#[test]
fn a_swap_can_drop_a_dynamic_tool_that_was_adjusted() {
    let runtime = Runtime::builder().tool(echo([])).hide(MCP, "echo").build().unwrap();
    let builder = runtime.to_builder().without_dynamic_tools().tool(give([], Value::Null));
    assert_eq!(builder.build().unwrap().tools().len(), 1);
}

#[tokio::test]
async fn an_entity_in_a_free_output_does_not_reach_a_model_as_its_id() {
    let value = Value::map([("result", Ref::new(User("id-7".into())))]);
    let tool = give([OutputDefinition::new::<Json>("result", "Anything.")], value);
    let runtime = Runtime::builder().tool(tool).build().unwrap();
    let result = runtime.call_as("give", MCP).execute().await;
    let sent = tool::mcp::call_result(&result);
    assert!(!sent.contains("id-7"), "{sent}");
}

#[tokio::test]
async fn an_error_quotes_any_script_as_it_was_sent() {
    let runtime =
        Runtime::builder().tool(echo([of::<BTreeMap<String, u8>>("value")])).build().unwrap();
    let error = received(&runtime, json!({"कुल": "Cafe\u{301}"})).await.unwrap_err();
    assert_eq!(error, "invalid input: value[\"कुल\"]: expected an integer, got \"Cafe\u{301}\"");
}

#[tokio::test]
async fn a_variants_name_alone_is_repaired() {
    let runtime = Runtime::builder().tool(echo([of::<Figure>("value")])).build().unwrap();
    assert_eq!(received(&runtime, json!("Dot")).await.unwrap(), r#"{"value":{"type":"dot"}}"#);
}

#[tokio::test]
async fn a_person_is_asked_whichever_invoker_they_act_as() {
    let runtime = Runtime::builder().tool(echo([of::<u8>("value")]).destructive()).build().unwrap();
    let call = runtime.call_as("echo", tool::invoker::ORCHESTRATION).input("value", 7);
    call.clone().execute().await.unwrap();
    let error = call.by_person().execute().await.unwrap_err();
    assert!(error.question().unwrap().ends_with("value: 7"));
}
