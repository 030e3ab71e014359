#![allow(unused_variables)]

use tool::{Output, tool};

type Name = String;

/// Finds.
#[tool]
fn find(
    /// Whom.
    #[input(min = 1, max = 80)]
    name: Name,
    /// How old.
    #[input(pattern = "^[0-9]+$")]
    age: Option<u8>,
    /// Where.
    #[input(max_items = 3, each(min_length = 1))]
    city: &str,
    /// With which scores.
    #[input(each(max_length = 3))]
    scores: Vec<u32>,
    /// In which team.
    #[input(access = "read", raw_ids)]
    team: u64,
) {
}

#[derive(Output)]
struct Found {
    /// Who.
    #[output(max_length = 5)]
    names: Vec<String>,
}

fn main() {}
