//! The signatures that a refiner may have.

use serde_json::json;
use tool::{Context, InputDefinition, State, tool};

use crate::methods::Shelf;
use crate::{execute, refused};

fn plain(input: InputDefinition) -> InputDefinition {
    input.max(3)
}

#[expect(clippy::needless_pass_by_value, reason = "state is injected by value")]
fn with_state(input: InputDefinition, shelf: State<Shelf>) -> tool::Result<InputDefinition> {
    Ok(input.choices([shelf.title.as_str()]))
}

async fn with_everything(
    input: InputDefinition,
    title: &str,
    copies: u8,
    shelf: State<Shelf>,
    cx: &Context,
) -> tool::Result<InputDefinition> {
    assert!(title == shelf.title && !cx.is_cancelled());
    Ok(input.max(copies))
}

/// Lends books.
#[tool]
fn lend(
    /// How many.
    #[input(refine = plain)]
    _copies: u8,
    /// Which book.
    #[input(refine = with_state)]
    _title: &str,
    /// How many are signed.
    #[input(refine = with_everything(_title, _copies))]
    _signed: u8,
) {
}

#[test]
fn refiners_may_be_sync_and_take_state() {
    let lend =
        |copies, title, signed| json!({"_copies": copies, "_title": title, "_signed": signed});
    assert!(execute("lend", lend(2, "Odes", 2)).is_ok());
    assert_eq!(refused("lend", lend(2, "Odes", 3)), ["_signed"]);
    assert_eq!(refused("lend", lend(4, "Hymns", 0)), ["_copies", "_title"]);
}
