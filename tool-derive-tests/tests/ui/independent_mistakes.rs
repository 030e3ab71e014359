#![allow(unused_variables)]

use tool::{Input, tool};

struct Opaque;

#[tool(operation = "reed")]
fn find(
    name: String,
    /// How many.
    #[input(min = 9, max = 1, default = "all")]
    limit: u8,
    /// Where.
    place: (f64, f64),
    /// How.
    manner: Opaque,
) -> usize {
    0
}

#[derive(Input)]
struct Filter {
    /// From where to where.
    range: (u8, u8),
    /// In which language.
    #[input(max = 2)]
    language: String,
}

/// Resets.
#[tool]
unsafe fn reset(force: bool) {}

fn main() {}
