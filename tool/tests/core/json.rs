//! `Json<T>`: the types of serde and schemars as inputs and outputs.
#![cfg(feature = "schemars")]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tool::{ErrorKind, Json, tool};

use crate::fixture::{builder, runtime};

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Search {
    /// What to look for.
    #[serde(alias = "q")]
    #[schemars(length(max = 8))]
    query: String,
    /// How many to return.
    #[serde(default = "ten")]
    max_results: u8,
    /// Where to look.
    scope: Option<Scope>,
    /// What must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<Filter>,
    /// A line and its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<(u32, String)>,
    /// The weight of each page.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    weights: BTreeMap<u32, f32>,
    #[serde(flatten)]
    paging: Paging,
}

fn ten() -> u8 {
    10
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Paging {
    /// Where to start.
    #[serde(alias = "skip", skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
enum Scope {
    /// All files.
    Everything,
    Folder {
        #[serde(alias = "dir")]
        path: String,
    },
    Ids(Vec<Id>),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Id {
    Number(u32),
    Address(std::net::Ipv4Addr),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Filter {
    Equals { field: String, value: serde_json::Value },
    All { of: Vec<Filter> },
}

/// Returns the search that it was given.
#[tool(id = "json:search", operation = "read")]
fn search(#[input(flatten)] Json(search): Json<Search>) -> Json<Search> {
    Json(search)
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Strict {
    /// A name.
    #[serde(alias = "title")]
    name: String,
}

/// Shows what it was given.
///
/// # Returns
/// The inputs.
#[tool(id = "json:beside", operation = "read")]
fn beside(
    #[input(flatten)] strict: Json<Strict>,
    /// A page.
    page: Option<Json<Paging>>,
    /// A flag.
    flag: bool,
) -> String {
    format!("{} {:?} {flag}", strict.name, page.map(|it| it.offset))
}

async fn run(id: &str, arguments: serde_json::Value) -> String {
    match runtime().call_as(id, "cli").json(arguments.to_string()).execute().await {
        Ok(outcome) => outcome.json().to_owned(),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
            error.to_string()
        }
    }
}

#[tokio::test]
async fn the_wire_form_is_serdes() {
    let filter = json!({"op": "all", "of": [{"op": "equals", "field": "a", "value": [null, 1.5]}]});
    for arguments in [
        json!({"query": "a"}),
        json!({"query": "a", "maxResults": 3, "scope": "Everything", "offset": 2}),
        json!({"query": "a", "scope": {"Folder": {"path": "/"}}, "filter": filter}),
        json!({"query": "a", "scope": {"Ids": [1, "10.0.0.1"]}, "near": [1, "x"]}),
        json!({"query": "a", "scope": null, "weights": {"7": 0.1}}),
        json!({"q": "a", "skip": 4}),
    ] {
        let by_serde: Search = serde_json::from_value(arguments.clone()).unwrap();
        assert_eq!(run("json:search", arguments).await, serde_json::to_string(&by_serde).unwrap());
    }
}

#[tokio::test]
async fn values_are_repaired_before_serde_reads_them() {
    let sent = json!({"query": "a", "max_results": "3", "scope": "everything", "offset": 2.0});
    let expected = r#"{"query":"a","maxResults":3,"scope":"Everything","offset":2}"#;
    assert_eq!(run("json:search", sent).await, expected);
}

#[tokio::test]
async fn what_the_schema_or_serde_refuses_is_invalid_input() {
    for (arguments, message) in [
        (json!({}), "query: missing"),
        (json!({"query": "far too long"}), "query: expected at most 8 characters"),
        (json!({"query": "a", "maxResults": 256}), "maxResults: expected 0 to 255"),
        (json!({"query": "a", "near": ["x", 1]}), "near[0]: invalid type: string"),
        (json!({"query": "a", "weights": {"x": 1}}), r#"weights: "x" is not a valid key"#),
        (json!({"query": "a", "q": "b"}), "query: sent twice"),
        (json!({"query": "a", "limit": 1}), "limit: unknown name"),
        (json!({"q": "a", "skip": 1, "limit": null}), "limit: unknown name"),
        (
            json!({"query": "a", "filter": {"op": "all", "of": [], "x": 1}}),
            "filter.x: unknown name",
        ),
        (json!({"query": "a", "scope": {"Folder": {"path": "", "x": 1}}}), "x: unknown name"),
    ] {
        let error = run("json:search", arguments).await;
        assert!(error.contains(message), "{error}");
    }
}

#[tokio::test]
async fn a_flattened_type_reads_only_its_own_keys() {
    let sent = json!({"title": "a", "flag": true, "page": {"skip": 1}});
    assert_eq!(run("json:beside", sent).await, r#"{"result":"a Some(Some(1)) true"}"#);
    let error = run("json:beside", json!({"name": "a", "flag": true, "flog": 1})).await;
    assert!(error.contains("flog: unknown name"), "{error}");
}

#[tokio::test]
async fn outputs_are_published_as_they_are_serialized() {
    let runtime = runtime();
    let tool = runtime.tools().into_iter().find(|it| it.id() == "json:search").unwrap();
    let (inputs, outputs) =
        (tool.input_schema().to_json(), tool.output_schema().unwrap().to_json());
    assert_eq!(
        (&inputs["required"], &inputs["additionalProperties"]),
        (&json!(["query"]), &json!(false))
    );
    assert_eq!(inputs["properties"]["maxResults"]["default"], 10);
    assert_eq!(outputs["required"], json!(["query", "maxResults", "scope"]));
    assert!(inputs["$defs"]["Filter"].is_object(), "{inputs}");
    let outcome = run("json:search", json!({"query": "a"})).await;
    assert!(jsonschema::is_valid(&outputs, &outcome.parse().unwrap()));
}

#[derive(Deserialize, JsonSchema)]
struct Batch {
    /// The searches.
    #[serde(alias = "all")]
    searches: Vec<Search>,
    /// What to do afterwards.
    #[serde(alias = "next")]
    then: Option<Then>,
    /// How far to move.
    step: Option<std::num::NonZeroI32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "do")]
#[expect(dead_code, reason = "the field is only printed")]
enum Then {
    Stop,
    Wait {
        #[serde(alias = "secs")]
        #[schemars(range(max = 60))]
        seconds: u8,
    },
}

/// Shows what it was given.
///
/// # Returns
/// The inputs.
#[tool(id = "json:batch", operation = "read")]
fn batch(#[input(flatten)] Json(batch): Json<Batch>) -> String {
    format!("{} {:?} {:?}", batch.searches.len(), batch.then, batch.step)
}

#[tokio::test]
async fn a_value_under_an_alias_is_validated() {
    let sent = json!({"all": [{"q": "a"}], "next": {"do": "Wait", "secs": 60}});
    let expected = r#"{"result":"1 Some(Wait { seconds: 60 }) None"}"#;
    assert_eq!(run("json:batch", sent).await, expected);
    let long = "far too long";
    for (arguments, message) in [
        (json!({"searches": [{"q": "a"}, {"q": long}]}), "searches[1].q: expected at most 8"),
        (json!({"all": [{"query": long}]}), "searches[0].query: expected at most 8"),
        (json!({"all": [{"q": long}]}), "searches[0].q: expected at most 8"),
        (json!({"all": [], "next": {"do": "Wait", "secs": 61}}), "then.secs: expected 0 to 60"),
    ] {
        let error = run("json:batch", arguments).await;
        assert!(error.contains(message), "{error}");
    }
}

#[tokio::test]
async fn an_ignored_key_is_refused_within_an_alias_and_beside_one() {
    for (arguments, message) in [
        (json!({"all": [{"query": "a", "limit": 1}]}), "searches[0].limit: unknown name"),
        (json!({"searches": [{"q": "a"}], "then": {"do": "Stop", "q": 1}}), "then.q: unknown name"),
    ] {
        let error = run("json:batch", arguments).await;
        assert!(error.contains(message), "{error}");
    }
}

#[tokio::test]
async fn a_signed_integer_can_exclude_zero() {
    let step = |step: i32| run("json:batch", json!({"searches": [], "step": step}));
    assert_eq!(step(-1).await, r#"{"result":"0 None Some(-1)"}"#);
    assert!(step(0).await.contains("step: invalid value: integer `0`"));
}

#[tokio::test]
async fn a_locked_field_is_neither_suggested_nor_set_by_its_alias() {
    let runtime = builder().lock("json:batch", "then", json!({"do": "Stop"})).build().unwrap();
    let call = |arguments: &'static str| runtime.call_as("json:batch", "cli").json(arguments);
    let error = call(r#"{"searches": [], "x": 1}"#).execute().await.unwrap_err();
    assert_eq!(error.to_string(), r#"invalid input: x: unknown name; expected "step""#);
    let error = call(r#"{"searches": [], "next": {"do": "Stop"}}"#).execute().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
}

/// Signs in.
#[tool(id = "json:secret", operation = "read")]
fn secret(
    #[input(flatten, sensitive)] _account: Json<Strict>,
    #[input(flatten)] _page: Json<Paging>,
) {
}

#[tokio::test]
async fn an_alias_does_not_get_past_a_lock_or_reveal_a_secret() {
    let runtime = builder().lock("json:batch", "then", tool::Value::Null).build().unwrap();
    let call = runtime.call("json:batch").json(r#"{"searches": [], "next": {"do": "Stop"}}"#);
    assert_eq!(call.execute().await.unwrap_err().to_string(), "invalid input: next: unknown name");

    assert_eq!(run("json:secret", json!({"title": "a", "skip": 1})).await, "{}");
    let error = run("json:secret", json!({"title": 12345})).await;
    assert!(!error.contains("12345"), "{error}");
}

#[tokio::test]
async fn an_error_within_a_variant_names_its_cause() {
    let error = run("json:search", json!({"query": "a", "scope": {"Folder": {"path": []}}})).await;
    assert!(error.contains("scope.Folder.path: expected a string"), "{error}");
}
