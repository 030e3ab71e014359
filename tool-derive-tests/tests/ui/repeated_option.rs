#![allow(unused_variables)]

use tool::tool;

/// Finds.
#[tool(label = "Find", label = "Search")]
fn find(
    /// How many.
    #[input(min = 1)]
    #[input(min = 2)]
    limit: u8,
) {
}

fn main() {}
