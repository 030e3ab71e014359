//! The business logic and its types, which every contestant shares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool::{Input, Output};

#[derive(Input, Deserialize, JsonSchema)]
pub struct Address {
    /// Street and number.
    #[input(min_length = 1, max_length = 100)]
    street: String,
    /// The town.
    #[input(min_length = 1, max_length = 100)]
    city: String,
}

#[derive(Input, Deserialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Shipping {
    Standard,
    Express,
}

#[derive(Input, Deserialize, JsonSchema)]
pub struct Line {
    /// The article.
    #[input(min_length = 1, max_length = 32)]
    sku: String,
    /// How many.
    #[input(min = 1, max = 1000)]
    quantity: u32,
    /// The price of one.
    #[input(min = 0)]
    price: f64,
}

#[derive(Output, Serialize, JsonSchema)]
pub struct Receipt {
    /// What the order costs.
    total: f64,
    /// Where it goes.
    city: String,
}

#[derive(Output, Serialize, JsonSchema)]
pub struct Row {
    /// The row's number.
    id: u64,
    /// Whose it is.
    name: String,
    /// Their address.
    email: String,
    /// Their score.
    score: f64,
    /// Whether they are active.
    active: bool,
}

#[derive(Output, Serialize, JsonSchema)]
pub struct Rows {
    /// The rows.
    rows: Vec<Row>,
}

#[derive(Output, Serialize, JsonSchema)]
pub struct Sum {
    /// The two together.
    sum: i64,
}

pub fn add(a: i64, b: i64) -> Sum {
    Sum { sum: a.saturating_add(b) }
}

pub fn create_order(address: Address, shipping: Shipping, items: Vec<Line>) -> Receipt {
    let goods: f64 = items.iter().map(|line| f64::from(line.quantity) * line.price).sum();
    Receipt { total: goods + f64::from(shipping as u8) * 5.0, city: address.city }
}

pub fn list_rows(count: u64) -> Rows {
    let row = |id| Row {
        id,
        name: format!("Customer {id}"),
        email: format!("customer{id}@example.org"),
        score: id as f64 * 1.25,
        active: id % 3 != 0,
    };
    Rows { rows: (0..count).map(row).collect() }
}
