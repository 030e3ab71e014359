#![allow(unused_variables)]

use tool::{Output, tool};

/// Greets.
#[tool(description = "Greets.")]
fn beside_doc_comment() {}

#[tool(description = "Greets.")]
fn instead_of_doc_comment(#[input(description = "Whom.")] name: String) {}

#[derive(Output)]
struct Receipt {
    #[output(description = "In cents.")]
    total: u32,
}

fn main() {}
