#![allow(unused_variables)]

use tool::tool;

/// Finds.
#[tool(operation = read, destructive = true, timeout = 30, label = " ", permission: "find")]
fn find(
    /// Whom.
    #[input(min_length = -1, examples = "Ada", pattern)]
    name: String,
    /// How many.
    #[input(min = "1")]
    limit: u8,
    /// Where.
    #[input = "city"]
    place: String,
) {
}

/// Finds.
#[tool("find_all")]
fn bare_id() {}

/// Finds.
#[tool(id = "find_one" operation = "read")]
fn missing_comma() {}

fn main() {}
