//! What `Runtime::build` refuses. It has a binary of its own, since no runtime can be built here.

use tool::event::{InputTransform, PostInvoke};
use tool::{Input, Runtime, State, subscriber, tool};

const LEAST: u8 = 5;

#[derive(Input)]
struct Page {
    /// Its size.
    #[input(max = 10, examples = [11])]
    _size: u8,
}

/// One of two.
#[tool(id = "a:b")]
fn first(_database: State<String>, #[doc = "The page."] _page: Page) {}

/// The other of two.
#[tool(id = "a__b")]
fn second(
    /// The sender.
    #[input(locked)]
    _sender: String,
    /// The copies.
    #[input(default = 0, min = 1)]
    _copies: u8,
    /// The width.
    #[input(min = LEAST, max = 4)]
    _width: u8,
    /// The code.
    #[input(pattern = concat!("(?i)", "^a$"))]
    _code: String,
    /// The page, whose mistake is reported once.
    _page: Page,
) {
}

#[subscriber(invoker = ["mpc", "mcp"], tool = "a:c")]
fn misspelt(_: &mut PostInvoke<'_>) {}

#[subscriber(invoker = "*", data_type = "strng")]
fn mistyped(_: &mut InputTransform<'_>) {}

#[subscriber(invoker = "*", data_type = "entity:ntoe")]
fn of_no_entity(_: &mut InputTransform<'_>) {}

#[test]
fn every_mistake_is_reported_at_once_with_its_line() {
    let builder =
        Runtime::builder().lock("a:b", "page", 1).lock_for("cli", "a__b", "_copies", "many");
    let error = builder.build().unwrap_err();
    let expected = [
        "input `_size` of `build_errors::Page`: its example does not fit: expected 0 to 10, got 11",
        "tool `a:b`: no state of type `alloc::string::String`",
        "input `_code` of tool `a__b`: its pattern cannot be used: JSON Schema patterns have no flags",
        "input `_copies` of tool `a__b`: its default does not fit: expected 1 to 255, got 0",
        "input `_copies` of tool `a__b`: its locked value does not fit: expected an integer, got a string (not shown)",
        "input `_sender` of tool `a__b`: it is locked but has no value",
        "input `_width` of tool `a__b`: `min` (5) is above `max` (4)",
        "has the wire name `a__b` too",
        "subscriber `build_errors::misspelt`: there is no invoker \"mpc\"; did you mean \"mcp\"?",
        "subscriber `build_errors::misspelt`: there is no tool \"a:c\"; did you mean \"a:b\"?",
        "there is no data type \"strng\"; did you mean \"string\"?",
        "there is no data type \"entity:ntoe\"",
        "lock: there is no input \"page\"; did you mean \"_page\"?",
    ];
    for mistake in expected {
        assert!(error.problems().iter().any(|it| it.contains(mistake)), "{mistake} in {error}");
    }
    assert_eq!(error.problems().len(), expected.len(), "{error}");
    assert!(error.problems().iter().all(|it| it.starts_with(concat!(file!(), ":"))), "{error}");
}
