//! Refiners as authors really write them.

use tool::{Context, InputDefinition, Ref, tool};

use crate::fixture::{User, echo, repaired, runtime};

fn refined<T: tool::Input>(refiner: fn(InputDefinition) -> InputDefinition) -> tool::Runtime {
    let input = InputDefinition::new::<T>("value", "A value.");
    echo([input.refine(&[], move |input, _, _| std::future::ready(Ok(refiner(input))))])
}

#[tokio::test]
async fn a_fresh_definition_keeps_an_input_optional_and_nullable() {
    let fresh = |_| InputDefinition::new::<String>("value", "A size.").choices(["S"]);
    assert_eq!(repaired(&refined::<Option<String>>(fresh), "{}").await, "{}");
    assert_eq!(repaired(&refined::<Option<serde_json::Value>>(fresh), "{}").await, "{}");
    let cleared = r#"{"value":null}"#;
    assert_eq!(repaired(&refined::<Option<Option<String>>>(fresh), cleared).await, cleared);
    assert!(repaired(&refined::<String>(fresh), "{}").await.contains("missing"));
}

#[tokio::test]
async fn a_constraint_for_single_values_narrows_the_items_of_a_list() {
    let sizes = refined::<Option<Vec<String>>>(|input| input.choices(["S", "L"]).max_items(2));
    assert_eq!(repaired(&sizes, r#"{"value":["S"]}"#).await, r#"{"value":["S"]}"#);
    assert_eq!(
        repaired(&sizes, r#"{"value":["M"]}"#).await,
        r#"invalid input: value[0]: expected one of "S", "L", got "M""#
    );
    let counts = refined::<Vec<u8>>(|input| input.max(3));
    assert!(repaired(&counts, r#"{"value":[4]}"#).await.contains("value[0]: expected 0 to 3"));
}

async fn as_user(input: InputDefinition, _: &Context) -> tool::Result<InputDefinition> {
    Ok(input.with_type::<Ref<User>>())
}

/// Stores a reference.
///
/// # Returns
///
/// What it was given.
#[tool(operation = "read")]
fn store_reference(
    /// The user.
    #[input(refine = as_user)]
    value: serde_json::Value,
) -> serde_json::Value {
    value
}

#[tokio::test]
async fn an_unsaved_entity_in_a_free_value_is_refused_and_never_becomes_null() {
    let store = |id| runtime().call("store_reference").input("value", Ref::new(User(id))).execute();
    assert_eq!(store(Some(7)).await.unwrap().json(), r#"{"result":"7"}"#);
    let error = store(None).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "invalid input: value: this user is not saved yet; save it first"
    );
    assert!(!error.tool_ran());
}

#[tokio::test]
async fn only_the_refined_definition_decides_about_a_huge_number() {
    let (one, list) =
        (r#"{"value":100000000000000000000}"#, r#"{"value":[100000000000000000000]}"#);
    assert_eq!(repaired(&refined::<f64>(|it| it), one).await, r#"{"value":1e+20}"#);
    assert_eq!(repaired(&refined::<Vec<f64>>(|it| it), list).await, r#"{"value":[1e+20]}"#);
    assert!(repaired(&refined::<serde_json::Value>(|it| it), list).await.contains("in quotes"));
}

#[derive(tool::Input)]
#[serde(untagged)]
enum Limit {
    /// At most this many.
    Count(u32),
    /// Whether to use the usual limit.
    Usual(bool),
    /// At most this many on each page.
    Pages(Vec<u32>),
}

#[tokio::test]
async fn a_constraint_narrows_a_mixed_value_a_free_value_or_an_entity() {
    let cases = [
        (refined::<Limit>(|it| it.max(3)), ["3", "true"], "4", "0 to 3"),
        (refined::<Limit>(|it| it.max(3)), ["[3]", "[]"], "[4]", "forms"),
        (
            refined::<serde_json::Value>(|it| it.choices(["S", "L"])),
            [r#""S""#, r#""L""#],
            "[]",
            "one of",
        ),
        (refined::<serde_json::Value>(|it| it.max(3)), ["3", "2.5"], "4", "at most 3"),
        (refined::<Ref<User>>(|it| it.choices(["1", "2"])), [r#""1""#, r#""2""#], "3", "one of"),
    ];
    for (runtime, allowed, refused, expected) in cases {
        for sent in allowed.map(|value| format!(r#"{{"value":{value}}}"#)) {
            assert_eq!(repaired(&runtime, &sent).await, sent);
        }
        let error = repaired(&runtime, &format!(r#"{{"value":{refused}}}"#)).await;
        assert!(error.starts_with("invalid input") && error.contains(expected), "{error}");
    }
    let users = refined::<Ref<User>>(|it| it.choices(["1"]));
    let send = |id| users.call("echo").input("value", Ref::new(User(Some(id)))).execute();
    assert!(send(1).await.is_ok() && send(2).await.is_err());
}
