#![allow(unused_variables)]

use tool::{Input, subscriber, tool};

/// Finds.
#[tool(permision = "find", operation = "raed")]
fn find(
    /// Whom.
    #[input(max_len = 80, format = "e-mail")]
    address: String,
    /// How many.
    #[input(required, colour = "red")]
    limit: u8,
) {
}

#[subscriber(invokers = "cli")]
fn watch(_: &tool::event::Finished<'_>) {}

#[derive(Input)]
#[input(min_length = 1)]
struct Name(String);

/// Paints.
#[tool(name = "paint_it")]
fn paint(
    /// In what.
    #[input(choices = ["red", "blue"])]
    colour: String,
) {
}

#[derive(tool::Output)]
#[output(mixed)]
enum Answer {
    Yes,
}

fn main() {}
