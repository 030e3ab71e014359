#![allow(unused_variables)]

use tool::{Input, Output, tool};

#[derive(Output)]
struct Receipt {
    /// In cents.
    total: u32,
}

/// Refunds.
#[tool]
fn refund(
    /// What was paid.
    receipt: Receipt,
) {
}

/// Refunds.
#[tool]
async fn refund_all(
    /// What was paid.
    #[input(max_items = 5, default = [])]
    receipts: Vec<Receipt>,
) {
}

#[derive(Input)]
struct Claim {
    /// What was paid.
    receipt: Option<Receipt>,
}

#[derive(Input)]
struct Proof(Receipt);

fn main() {}
