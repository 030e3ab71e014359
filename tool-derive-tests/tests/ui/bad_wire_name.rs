#![allow(unused_variables)]

use tool::tool;

/// Finds.
#[tool]
fn find(
    /// Whom.
    #[input(rename = "")]
    name: String,
) {
}

fn main() {}
