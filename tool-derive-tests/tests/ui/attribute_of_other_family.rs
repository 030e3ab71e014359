#![allow(unused_variables)]

use tool::{Output, tool};

/// Greets.
#[tool]
#[input(sensitive)]
fn greet(
    /// Whom.
    #[output(sensitive)]
    name: String,
) {
}

#[derive(Output)]
struct Session {
    /// Opens it.
    #[input(sensitive)]
    token: String,
}

fn main() {}
