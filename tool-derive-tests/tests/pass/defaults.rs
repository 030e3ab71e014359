//! A constant default is published. Any other is computed for each call, and never published.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use tool::{Input, Output, tool};

use crate::{call, fields};

const LIMIT: u32 = 5;

fn seven<T: From<u8>>() -> T {
    7.into()
}

const fn eight() -> u32 {
    8
}

#[derive(Input, Output)]
struct Count(u32);

impl Count {
    fn new() -> Self {
        Self(7)
    }
}

#[derive(Input, Output)]
struct Page {
    /// The number of rows.
    rows: u32,
}

impl Default for Page {
    fn default() -> Self {
        Self { rows: seven() }
    }
}

#[derive(Default, Input, Output)]
enum Order {
    #[default]
    Newest,
}

#[derive(Input, Output)]
struct Constant {
    /// Arithmetic on a constant, with a cast.
    #[input(default = (LIMIT * 2) as u64)]
    arithmetic: u64,
    /// A `const` block.
    #[input(default = const { eight() })]
    block: u32,
    /// Nested constructors.
    #[input(default = Some(Count(LIMIT)))]
    constructor: Option<Count>,
    /// A standard constructor with a turbofish.
    #[input(default = Vec::<u8>::new())]
    container: Vec<u8>,
    /// A macro that expands to a literal.
    #[input(default = concat!("a", "b"))]
    literal: String,
    /// JSON that refers to a constant.
    #[input(default = json!({"a": [LIMIT, null]}))]
    json: Value,
    /// A type's `Default` that is blank.
    #[input(default)]
    blank: u32,
    /// A type's `Default` that is a choice.
    #[serde(default)]
    choice: Order,
}

#[derive(Input, Output)]
struct Computed {
    /// A call, even of a `const fn`.
    #[input(default = eight())]
    call: u32,
    /// A call with a turbofish.
    #[input(default = seven::<u32>())]
    turbofish: u32,
    /// An associated function.
    #[input(default = Count::new())]
    associated: Count,
    /// A method of a constant.
    #[input(default = LIMIT.max(7))]
    method: u32,
    /// A call in a struct literal.
    #[input(default = Page { rows: seven() })]
    literal: Page,
    /// A call in a standard constructor.
    #[input(default = BTreeMap::from([("a".to_owned(), seven::<u32>())]))]
    container: BTreeMap<String, u32>,
    /// A call in `vec!`.
    #[input(default = vec![seven::<u32>(); 2])]
    list: Vec<u32>,
    /// A call in `json!`.
    #[input(default = json!({"a": [seven::<u32>()]}))]
    json: Value,
    /// serde's default function.
    #[serde(default = "seven")]
    serde: u32,
    /// A type's `Default` that is neither blank nor a choice.
    #[input(default)]
    of_type: Page,
}

crate::derives::echo!(constant_defaults: Constant);
crate::derives::echo!(computed_defaults: Computed);

#[test]
fn constant_defaults_are_published() {
    let expected = json!({
        "arithmetic": 10, "block": 8, "constructor": 5, "container": [], "literal": "ab",
        "json": {"a": [5, null]}, "blank": 0, "choice": "newest",
    });
    assert_eq!(call("constant_defaults", json!({"value": {}})), expected);
    for field in fields::<Constant>() {
        assert_eq!(field.default(), Some(&expected[field.name()]), "{}", field.name());
    }
}

#[test]
fn computed_defaults_are_applied_but_not_published() {
    let expected = json!({
        "call": 8, "turbofish": 7, "associated": 7, "method": 7, "literal": {"rows": 7},
        "container": {"a": 7}, "list": [7, 7], "json": {"a": [7]}, "serde": 7,
        "of_type": {"rows": 7},
    });
    assert_eq!(call("computed_defaults", json!({"value": {}})), expected);
    for field in fields::<Computed>() {
        assert_eq!((field.default(), field.is_required()), (None, false), "{}", field.name());
    }
}

fn next<T: From<u32>>() -> T {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed).into()
}

/// Takes a ticket.
///
/// # Returns
///
/// Its number.
#[tool]
fn ticket(
    /// The ticket's number.
    #[input(default = next::<u64>())]
    number: u64,
) -> u64 {
    number
}

#[test]
fn a_computed_default_is_evaluated_for_each_call() {
    assert_ne!(call("ticket", json!({})), call("ticket", json!({})));
}
