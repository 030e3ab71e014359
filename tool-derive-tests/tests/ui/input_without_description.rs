#![allow(unused_variables)]

use tool::tool;

/// Greets.
#[tool]
fn undocumented(name: String) {}

/// Greets.
#[tool]
async fn borrowed(names: Option<&str>) {}

/// Greets.
#[tool]
fn with_options(#[input(min = 1)] times: u8) {}

/// Greets.
#[tool]
fn blank(
    ///
    name: String,
) {
}

fn main() {}
