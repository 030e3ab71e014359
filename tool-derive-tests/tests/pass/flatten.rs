//! Flattened parameters and fields, and maps with both fixed and free keys.

use std::collections::BTreeMap;

use serde_json::json;
use tool::{DynamicTool, Input, InputDefinition, Output, Value, tool};

use crate::{RUNTIME, builder, call, definition, fields, input_names, refused, run};

#[derive(Input, Output)]
struct Window {
    /// How many to skip.
    #[input(default = 0, alias = "offset")]
    skip: u8,
    /// How many to take.
    take: u8,
}

#[derive(Input, Output)]
struct Labelled<T> {
    #[serde(flatten)]
    labels: BTreeMap<String, String>,
    /// The name.
    name: String,
    #[serde(flatten)]
    inner: T,
}

#[derive(Input)]
struct Login {
    /// The password.
    #[input(default = "none")]
    password: String,
}

/// Echoes.
#[tool]
fn flat(#[input(flatten)] value: Labelled<Window>) -> Labelled<Window> {
    value
}

#[test]
fn flattened_fields_and_free_keys_share_one_map() {
    assert_eq!(input_names("flat"), ["name", "skip", "take"]);
    let sent = r#"{"take":2,"b":"1","offset":1,"name":"n","a":"2"}"#;
    let outcome = run(RUNTIME.call("flat").json(sent)).unwrap();
    assert_eq!(outcome.json(), r#"{"a":"2","b":"1","name":"n","skip":1,"take":2}"#);
    assert_eq!(refused("flat", json!({"name": "n", "a": 1})), ["a", "take"]);
}

#[test]
fn a_flattened_value_can_be_a_default() {
    let labels = BTreeMap::from([("a".to_owned(), "b".to_owned())]);
    let value = Labelled { labels, name: "n".to_owned(), inner: Window { skip: 1, take: 2 } };
    assert_eq!(value.to_value().to_string(), r#"{"a":"b","name":"n","skip":1,"take":2}"#);
}

#[derive(Output)]
struct Found {
    #[output(flatten)]
    window: Option<Window>,
    #[output(flatten)]
    rest: Value,
}

/// Echoes.
#[tool]
fn flat_among_others(
    /// Whether to return the window.
    with_window: bool,
    #[input(flatten)] Window { skip, take }: Window,
    #[input(flatten)] rest: Value,
    #[input(flatten, locked)] login: Login,
) -> Found {
    assert_eq!(login.password, "none");
    Found { window: with_window.then_some(Window { skip, take }), rest }
}

#[test]
fn a_flattened_parameter_takes_only_its_own_keys() {
    let id = "flat_among_others";
    assert_eq!(input_names(id), ["with_window", "skip", "take"]);
    let sent = |with_window| json!({"with_window": with_window, "take": 1, "x": [null]});
    assert_eq!(call(id, sent(true)), json!({"skip": 0, "take": 1, "x": [null]}));
    assert_eq!(call(id, sent(false)), json!({"x": [null]}));
    assert_eq!(refused(id, json!({"with_window": true, "take": 1, "password": "a"})), ["password"]);
}

/// Signs in.
#[tool]
fn flat_secret(#[input(flatten, sensitive)] _login: Login) {}

#[test]
fn the_fields_of_a_sensitive_value_are_sensitive() {
    assert!(definition("flat_secret").input("password").unwrap().is_sensitive());
    assert!(!fields::<Login>()[0].is_sensitive());
}

#[derive(Input, Output)]
struct Folder {
    /// What it holds.
    children: Vec<NamedFolder>,
}

#[derive(Input, Output)]
struct NamedFolder {
    /// Its name.
    name: String,
    #[serde(flatten)]
    folder: Folder,
}

/// Echoes.
#[tool]
fn flat_tree(#[input(flatten)] root: Folder) -> Folder {
    root
}

#[test]
fn a_recursive_type_can_be_flattened() {
    let tree = json!({"children": [{"name": "a", "children": [{"name": "b", "children": []}]}]});
    assert_eq!(call("flat_tree", tree.clone()), tree);
}

#[derive(Input)]
struct Colliding {
    /// The same name as a field of `Window`.
    #[input(rename = "take")]
    _take: u8,
    #[input(flatten)]
    _window: Window,
}

#[derive(Input)]
struct Endless {
    #[input(flatten)]
    _inner: Box<Self>,
}

struct Word;

impl Input for Word {
    type Base = String;

    fn read(_: tool::value::Reader<'_>) -> Result<Self, tool::value::Invalid> {
        Ok(Self)
    }

    fn to_value(&self) -> Value {
        "word".into()
    }
}

#[test]
fn build_reports_what_the_compiler_cannot_see() {
    fn assert_refused<T: Input>(message: &str) {
        let tool = DynamicTool::new("invalid", "Is invalid.", async |_, _| Ok(Value::Null));
        let tool = tool.input(InputDefinition::new::<T>("value", "A value."));
        let error = builder().tool(tool).build().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_refused::<Colliding>("`take` is the wire name of two values");
    assert_refused::<Endless>("cannot be flattened into itself");
    assert_refused::<Labelled<Word>>("only a struct or a map can be flattened");
    assert_refused::<Labelled<BTreeMap<String, u8>>>(
        "only one flattened map can take the other keys",
    );
}

#[derive(Output)]
struct Account {
    /// The user.
    user: u8,
    #[output(flatten, sensitive)]
    tokens: BTreeMap<String, String>,
}

#[derive(Output)]
struct Accounts {
    #[output(flatten)]
    own: Account,
    /// The others.
    others: Vec<Account>,
}

/// Lists accounts.
#[tool]
fn flat_tokens() -> Accounts {
    let account = |user| Account { user, tokens: [("key".into(), "hunter2".into())].into() };
    Accounts { own: account(1), others: vec![account(2)] }
}

#[test]
fn a_sensitive_flattened_map_is_kept_from_models() {
    assert_eq!(call("flat_tokens", json!({}))["key"], "hunter2");
    let outcome = run(RUNTIME.call_as("flat_tokens", "mcp")).unwrap();
    assert_eq!(outcome.json(), r#"{"user":1,"others":[{"user":2}]}"#);
}

#[test]
fn free_keys_survive_locks_and_repair() {
    let runtime = builder().lock("flat", "take", 2).build().unwrap();
    for invoker in ["mcp", "cli", "orchestration"] {
        let outcome =
            run(runtime.call_as("flat", invoker).json(r#"{"name":"n","skip":"1","a":"b"}"#));
        assert_eq!(outcome.unwrap().json(), r#"{"a":"b","name":"n","skip":1,"take":2}"#);
    }
}
