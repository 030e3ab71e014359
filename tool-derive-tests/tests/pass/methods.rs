//! Methods as tools, with the state and request data that they read.

use serde_json::json;
use tool::{Caller, Context, Output, Runtime, State, tool};

use crate::{RUNTIME, builder, call, definition, run};

#[derive(Output)]
pub struct Shelf {
    /// The book on it.
    pub title: String,
}

struct Token(&'static str);

#[tool(prefix = "shelf", permission = "browse")]
impl Shelf {
    const LETTERS: usize = 2;

    /// Abbreviates the title.
    ///
    /// # Returns
    ///
    /// Its first letters.
    #[tool(operation = "read")]
    #[output(rename = "letters")]
    async fn abbreviate(
        &self,
        /// How many letters.
        #[input(default = Self::LETTERS)]
        count: usize,
    ) -> &str {
        self.start(count)
    }

    fn start(&self, count: usize) -> &str {
        &self.title[..count]
    }

    /// Makes a shelf for the caller's token.
    #[tool::tool(id = "other:new", permission = "build")]
    fn new(cx: &Context) -> Self {
        Self { title: cx.caller().get::<Token>().map_or("none", |token| token.0).to_owned() }
    }

    /// Is not compiled.
    #[cfg(any())]
    #[tool]
    fn absent(&self) {}
}

#[tool]
impl Shelf {
    /// Copies the shelf.
    #[tool]
    fn copy_shelf(&self) -> Self {
        Self { title: self.title.clone() }
    }

    /// Wraps the shelf.
    ///
    /// # Returns
    ///
    /// The shelf.
    #[tool]
    #[output(rename = "shelf")]
    fn wrap_shelf(&self) -> Self {
        self.copy_shelf()
    }
}

#[test]
fn self_is_the_state() {
    let abbreviate = RUNTIME.call("shelf:abbreviate").caller(Caller::new("ada").grant("browse"));
    assert_eq!(run(abbreviate).unwrap().json(), r#"{"letters":"Od"}"#);
    assert_eq!(call("copy_shelf", json!({})), json!({"title": "Odes"}));
    let error = Runtime::builder().only_tools(&["copy_shelf"]).build().unwrap_err();
    assert!(error.to_string().contains("no state of type `pass::methods::Shelf`"), "{error}");
}

#[test]
fn a_renamed_struct_is_one_output() {
    assert_eq!(call("wrap_shelf", json!({})), json!({"shelf": {"title": "Odes"}}));
}

#[test]
fn the_options_of_a_block_are_defaults() {
    assert_eq!(definition("shelf:abbreviate").permission(), Some("browse"));
    assert_eq!(definition("other:new").permission(), Some("build"));
    assert_eq!(definition("copy_shelf").permission(), None);
}

#[test]
fn the_last_state_wins_whether_or_not_it_is_wrapped() {
    let shelf = |title: &str| Shelf { title: title.to_owned() };
    let title = |builder: tool::Builder| {
        run(builder.build().unwrap().call("copy_shelf")).unwrap().json().to_owned()
    };
    let wrapped = |builder: tool::Builder| builder.state(State::new(shelf("A")));
    assert_eq!(title(wrapped(Runtime::builder())), r#"{"title":"A"}"#);
    assert_eq!(title(wrapped(builder())), r#"{"title":"A"}"#);
    assert_eq!(title(wrapped(builder()).state(shelf("B"))), r#"{"title":"B"}"#);
}

#[test]
fn request_data_reaches_the_tool_and_is_never_printed() {
    let caller = Caller::new("ada").with(Token("hunter2")).grant("build");
    assert!(!format!("{:?}", caller.clone().with("hunter2")).contains("hunter2"));
    assert_eq!(Shelf::new(&Context::for_test(caller.clone())).title, "hunter2");
    let outcome = run(RUNTIME.call("other:new").caller(caller)).unwrap();
    assert_eq!(outcome.json(), r#"{"title":"hunter2"}"#);
}
