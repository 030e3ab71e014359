#![allow(unused_variables)]

use tool::tool;

/// Counts.
#[tool]
fn count(
    /// The counter.
    counter: tool::State<u32>,
) {
}

fn main() {}
