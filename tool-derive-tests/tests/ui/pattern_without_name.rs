#![allow(unused_variables)]

use tool::{Input, tool};

#[derive(Input)]
struct Id(u64);

/// Finds.
#[tool]
fn find(
    /// Which.
    Id(id): Id,
) {
}

fn main() {}
