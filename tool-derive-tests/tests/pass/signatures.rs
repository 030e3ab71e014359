//! The forms that a tool's function can take.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::json;
use tool::{Input, Operation, Output, tool};

use crate::{call, definition, execute, input_names};

#[derive(Input)]
struct Range {
    /// The first.
    from: u8,
    /// The last.
    to: u8,
}

/// Adds up a range.
///
/// # Returns
///
/// The sum.
#[tool]
fn patterns(
    /// What to start with.
    mut sum: u8,
    /// What to add.
    #[input(rename = "range")]
    Range { from, to }: Range,
    /// Is ignored.
    #[input(rename = "ignored")]
    _: Option<bool>,
) -> u8 {
    sum += (from..=to).sum::<u8>();
    sum
}

#[test]
fn parameters_can_be_patterns() {
    assert_eq!(input_names("patterns"), ["sum", "range", "ignored"]);
    let arguments = json!({"sum": 1, "range": {"from": 2, "to": 3}});
    assert_eq!(call("patterns", arguments), json!({"result": 6}));
    assert_eq!(patterns(1, Range { from: 2, to: 3 }, None), 6);
}

/// Trims.
///
/// # Returns
///
/// The rest.
#[tool]
fn trim(
    /// A text.
    text: &str,
) -> &str {
    text.trim()
}

#[derive(Output)]
struct Halves<'a> {
    /// What comes before.
    head: &'a str,
    /// What comes after.
    tail: Option<Cow<'a, str>>,
}

/// Splits.
#[tool]
async fn split<'a>(
    /// A text.
    text: &'a str,
    /// Where.
    at: &str,
) -> tool::Result<Halves<'a>> {
    let mut parts = text.splitn(2, at);
    Ok(Halves { head: parts.next().unwrap_or(text), tail: parts.next().map(Cow::from) })
}

/// Names itself.
///
/// # Returns
///
/// The name.
#[tool]
const fn constant() -> &'static str {
    "constant"
}

#[test]
fn outputs_can_borrow() {
    assert_eq!(call("trim", json!({"text": " a "})), json!({"result": "a"}));
    assert_eq!(call("split", json!({"text": "a=b", "at": "="})), json!({"head": "a", "tail": "b"}));
    assert_eq!(execute("constant", json!({})).unwrap().returned(), Some(&"constant"));
}

/// Makes a code.
///
/// # Returns
///
/// The code.
#[tool]
#[output(sensitive, max_length = 3, examples = ["abc"])]
fn code(
    /// Its length.
    length: usize,
) -> tool::Result<tool::Reply<String>> {
    Ok(tool::Reply::new("x".repeat(length)))
}

#[test]
fn the_function_takes_the_options_of_its_result() {
    let result = definition("code").outputs().next().unwrap();
    assert_eq!((result.name(), result.description()), ("result", "The code."));
    assert!(result.is_sensitive());
    assert!(result.examples().is_empty(), "the examples of a sensitive value are not published");
    assert_eq!(call("code", json!({"length": 3})), json!({"result": "xxx"}));
    assert!(execute("code", json!({"length": 4})).unwrap_err().tool_ran());
}

/// Wipes.
#[tool(label = "Wipe it", operation = "trigger", destructive, permission = "wipe", timeout = "2m")]
async fn literal_options() {}

const NAME: &str = "from_constants";
const PATIENCE: Duration = Duration::from_millis(1500);

/// Waits.
#[tool(id = NAME, label = NAME, permission = NAME, timeout = PATIENCE,)]
fn constant_options() {}

#[test]
fn options_are_literals_or_constants() {
    let tool = definition("literal_options");
    assert_eq!((tool.label(), tool.operation()), ("Wipe it", Operation::Trigger));
    assert_eq!((tool.permission(), tool.timeout()), (Some("wipe"), Some(Duration::from_secs(120))));
    assert!(tool.is_destructive() && tool.is_async());
    assert_eq!(tool.location().file(), file!());

    let tool = definition(NAME);
    assert_eq!((tool.label(), tool.operation()), (NAME, Operation::Write));
    assert_eq!((tool.permission(), tool.timeout()), (Some(NAME), Some(PATIENCE)));
    assert!(!tool.is_destructive() && !tool.is_async());
}

/// Takes two photos.
#[tool]
fn photos() -> Vec<tool::Media> {
    vec![tool::Media::new("image/png", vec![1]); 2]
}

#[test]
fn a_list_of_media_is_attached() {
    assert_eq!(crate::execute("photos", json!({})).unwrap().media().len(), 2);
}
