#![allow(unused_variables)]

use tool::tool;

/// Repeats.
#[tool]
fn repeat(
    /// How often.
    #[input(default = 300)]
    times: u8,
) {
}

fn main() {}
