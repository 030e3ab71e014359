//! Values at the edge of what definitions can say.

use std::collections::{BTreeMap, BTreeSet};

use tool::value::{Invalid, Reader};
use tool::{Caller, ErrorKind, Input, Output, Ref, Value, tool};

use crate::fixture::{User, runtime};

/// Two or more of something, which its complaint quotes.
struct Several<T>(Vec<T>);

impl<T: Input + std::fmt::Debug> Input for Several<T> {
    type Base = Vec<T>;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        match Vec::<T>::read(value)? {
            few if few.len() < 2 => Err(value.invalid(format!("too few in {few:?}"))),
            several => Ok(Self(several)),
        }
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }
}

/// Takes awkward inputs.
#[tool(id = "edges:take", destructive)]
fn take(
    #[doc = "Words."] _words: Option<Several<String>>,
    #[doc = "Keys."]
    #[input(sensitive)]
    _keys: Option<Several<String>>,
    #[doc = "Informers."]
    #[input(sensitive, access = "read")]
    _informers: Option<Several<Ref<User>>>,
    #[doc = "Balances by account."]
    #[input(sensitive)]
    _balances: Option<BTreeMap<String, u8>>,
    #[doc = "A set."] _set: Option<BTreeSet<u8>>,
    #[doc = "A count."] _count: Option<u8>,
    #[doc = "A code."]
    #[input(pattern = r"^\d+$")]
    _code: Option<String>,
) {
}

async fn refusal(invoker: &str, json: &str) -> String {
    let call = runtime().call_as("edges:take", invoker).json(json);
    call.execute().await.map_or_else(|error| error.to_string(), |_| "ran".to_owned())
}

#[tokio::test]
async fn a_hand_written_list_complains_before_anyone_is_asked() {
    assert!(refusal("cli", r#"{"_words":["a"]}"#).await.contains(r#"_words: too few in ["a"]"#));
}

#[tokio::test]
async fn neither_a_complaint_nor_a_path_tells_a_secret() {
    for (json, expected) in [
        (r#"{"_keys":["SECRET"]}"#, "_keys: expected a valid value, got a list"),
        (r#"{"_informers":["7"]}"#, "_informers: expected a valid value"),
        (
            r#"{"_balances":{"SECRET":300}}"#,
            "_balances: expected 0 to 255, got another value (not shown)",
        ),
    ] {
        assert_eq!(refusal("batch", json).await, format!("invalid input: {expected}"));
    }
}

#[tokio::test]
async fn numbers_are_compared_and_repaired_exactly() {
    assert!(refusal("batch", r#"{"_set":[1,1.0]}"#).await.ends_with("no item twice"));
    for valid in [r#"{"_set":[1,1.0]}"#, r#"{"_count":"1.00"}"#, r#"{"_code":""}"#] {
        assert_eq!(refusal("orchestration", valid).await, "ran");
    }
    for inexact in ["1.0000000000000000001", "1e-400", "1."] {
        let said = refusal("orchestration", &format!(r#"{{"_count":"{inexact}"}}"#)).await;
        assert!(said.contains("expected an integer"), "{said}");
    }
}

#[derive(Output, PartialEq, Eq, PartialOrd, Ord)]
struct Card {
    /// The number.
    #[output(sensitive)]
    number: u32,
}

/// Lists cards.
///
/// # Returns
///
/// The cards.
#[tool(id = "edges:cards")]
#[output(examples = [[Card { number: 4242 }]])]
fn cards() -> BTreeSet<Card> {
    [1, 2].map(|number| Card { number }).into()
}

#[tokio::test]
async fn redaction_leaves_no_example_and_no_broken_set() {
    let outcome = runtime().call_as("edges:cards", "discreet").execute().await.unwrap();
    assert_eq!(outcome.json(), r#"{"result":[{},{}]}"#);
    for invoker in ["discreet", "batch"] {
        let told = runtime().describe("edges:cards", invoker, &Caller::anonymous()).await.unwrap();
        assert!(!format!("{} {}", told.to_value(), told.output_schema().unwrap()).contains("4242"));
    }
}

#[derive(Output)]
struct Chain {
    /// The next link.
    next: Option<Box<Chain>>,
}

/// Makes a chain.
#[tool(id = "edges:chain")]
fn chain(#[doc = "Its length."] links: u32) -> Chain {
    (1..links).fold(Chain { next: None }, |next, _| Chain { next: Some(Box::new(next)) })
}

#[tokio::test]
async fn an_output_that_nests_too_deep_is_an_internal_error() {
    let chain = |links: u32| runtime().call("edges:chain").input("links", links).execute();
    assert_eq!(chain(100).await.unwrap().json().matches('{').count(), 100);
    assert_eq!(chain(5000).await.unwrap_err().kind(), ErrorKind::Internal);
}

fn next_key() -> u32 {
    static KEYS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    KEYS.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}

/// Gives its key back, unless told to find nothing.
///
/// # Returns
///
/// The key.
#[tool(id = "edges:keyed", operation = "read")]
fn keyed(
    #[doc = "A key."]
    #[input(default = next_key())]
    key: u32,
    #[doc = "How much of it."]
    #[input(default = 1)]
    share: f64,
) -> Option<u32> {
    (share > 0.0).then_some(key)
}

#[tokio::test]
async fn a_default_that_changes_is_computed_for_each_call_and_not_published() {
    let call = runtime().call("edges:keyed");
    let (first, second) = (call.clone().execute().await, call.clone().execute().await);
    assert_ne!(first.unwrap().json(), second.unwrap().json());
    let schema = call.definition().await.unwrap().input_schema();
    assert!(
        schema["properties"]["key"].get("default").is_none() && schema.get("required").is_none()
    );
    assert_eq!(schema["properties"]["share"]["default"].as_f64(), Some(1.0));
}

#[tokio::test]
async fn a_model_is_not_told_of_success_when_nothing_was_found() {
    let call = runtime().call_as("edges:keyed", "orchestration").input("share", 0);
    assert_eq!(call.execute().await.unwrap().text(), "{}");
}
