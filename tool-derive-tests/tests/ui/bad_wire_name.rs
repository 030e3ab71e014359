#![allow(unused_variables)]

use tool::{Output, tool};

/// Finds.
#[tool]
fn find(
    /// Whom.
    #[input(rename = "user-name")]
    name: String,
    /// How tall.
    größe: u8,
) {
}

#[derive(Output)]
#[serde(rename_all = "kebab-case")]
struct Person {
    /// The given name.
    first_name: String,
    /// The family name.
    last_name: String,
}

fn main() {}
