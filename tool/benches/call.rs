//! Argument bytes to output bytes, beside hand-written serde that does the same work and checks
//! the same constraints. Run it with `cargo bench -p tool-api --features schemars --bench call`.

use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};

use divan::{Bencher, black_box};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool::{Input, Json, Output, Runtime, tool};

#[derive(Input, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Address {
    /// Street and number.
    #[input(min_length = 1, max_length = 100)]
    #[schemars(length(min = 1, max = 100))]
    street: String,
    /// The town.
    #[input(min_length = 1, max_length = 100)]
    #[schemars(length(min = 1, max = 100))]
    city: String,
}

#[derive(Input, Deserialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Shipping {
    Standard,
    Express,
}

#[derive(Input, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    /// The article.
    #[input(min_length = 1, max_length = 32)]
    #[schemars(length(min = 1, max = 32))]
    sku: String,
    /// How many.
    #[input(min = 1, max = 1000)]
    #[schemars(range(min = 1, max = 1000))]
    quantity: u32,
    /// The price of one.
    #[input(min = 0)]
    #[schemars(range(min = 0))]
    price: f64,
}

#[derive(Output, Serialize, JsonSchema)]
struct Receipt {
    /// What the order costs.
    total: f64,
    /// Where it goes.
    city: String,
}

#[derive(Output, Serialize, JsonSchema)]
struct Row {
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
struct Rows {
    /// The rows.
    rows: Vec<Row>,
}

/// Prices an order.
#[tool]
fn create_order(
    /// Where it goes.
    address: Address,
    /// How it goes.
    shipping: Shipping,
    /// What is ordered.
    #[input(min_items = 1)]
    items: Vec<Line>,
) -> Receipt {
    let goods: f64 = items.iter().map(|line| f64::from(line.quantity) * line.price).sum();
    Receipt { total: goods + f64::from(shipping as u8) * 5.0, city: address.city }
}

/// Lists rows.
#[tool(operation = "read")]
fn list_rows(
    /// How many.
    #[input(max = 10_000)]
    count: u64,
) -> Rows {
    let row = |id| Row {
        id,
        name: format!("Customer {id}"),
        email: format!("customer{id}@example.org"),
        score: id as f64 * 1.25,
        active: id % 3 != 0,
    };
    Rows { rows: (0..count).map(row).collect() }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Order {
    /// Where it goes.
    address: Address,
    /// How it goes.
    shipping: Shipping,
    /// What is ordered.
    #[schemars(length(min = 1))]
    items: Vec<Line>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Query {
    /// How many.
    #[schemars(range(max = 10_000))]
    count: u64,
}

/// Prices an order, with serde's types.
#[tool]
fn create_order_json(#[input(flatten)] Json(order): Json<Order>) -> Json<Receipt> {
    Json(create_order(order.address, order.shipping, order.items))
}

/// Lists rows, with serde's types.
#[tool(operation = "read")]
fn list_rows_json(#[input(flatten)] query: Json<Query>) -> Json<Rows> {
    Json(list_rows(query.count))
}

fn serde_order(arguments: &[u8]) -> String {
    let Order { address, shipping, items } = serde_json::from_slice(arguments).unwrap();
    let fits = |text: &str, max| (1..=max).contains(&text.chars().count());
    let is_valid = |line: &Line| {
        fits(&line.sku, 32) && (1..=1000).contains(&line.quantity) && line.price >= 0.0
    };
    assert!(fits(&address.street, 100) && fits(&address.city, 100));
    assert!(!items.is_empty() && items.iter().all(is_valid));
    serde_json::to_string(&create_order(address, shipping, items)).unwrap()
}

fn serde_rows(arguments: &[u8]) -> String {
    let Query { count } = serde_json::from_slice(arguments).unwrap();
    assert!(count <= 10_000);
    serde_json::to_string(&list_rows(count)).unwrap()
}

/// As the invoker `orchestration`, which has repair on.
fn call<T>(tool: &str, arguments: &[u8], then: impl FnOnce(&str) -> T) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::builder().build().unwrap());
    let call = pin!(RUNTIME.call_as(tool, "orchestration").json(arguments).execute());
    match call.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => then(outcome.unwrap().json()),
        Poll::Pending => unreachable!("nothing here waits"),
    }
}

type Case = (&'static str, Vec<u8>, fn(&[u8]) -> String);

fn case(name: &str) -> Case {
    let Some(lines) = name.strip_prefix("order of ") else {
        return ("list_rows", br#"{"count":100}"#.to_vec(), serde_rows);
    };
    let line =
        |n| format!(r#"{{"sku":"SKU-{n:06}","quantity":{},"price":{}.5}}"#, n % 9 + 1, n % 90);
    let items: Vec<_> = (0..lines.parse().unwrap()).map(|n: u32| line(n)).collect();
    let head = r#""address":{"street":"Storgata 1","city":"Oslo"},"shipping":"express""#;
    ("create_order", format!(r#"{{{head},"items":[{}]}}"#, items.join(",")).into(), serde_order)
}

const CASES: [&str; 3] = ["order of 10", "order of 5000", "100 rows"];

#[divan::bench(args = CASES, min_time = 1)]
fn serde(bencher: Bencher, name: &str) {
    let (_, arguments, by_hand) = case(name);
    bencher.bench(|| black_box(by_hand(black_box(&arguments))).len());
}

#[divan::bench(name = "tool", args = CASES, min_time = 1)]
fn through_tool(bencher: Bencher, name: &str) {
    measure(bencher, name, "");
}

#[divan::bench(name = "tool with Json<T>", args = CASES, min_time = 1)]
fn through_json(bencher: Bencher, name: &str) {
    measure(bencher, name, "_json");
}

fn measure(bencher: Bencher, name: &str, suffix: &str) {
    let (tool, arguments, by_hand) = case(name);
    let tool = format!("{tool}{suffix}");
    assert_eq!(call(&tool, &arguments, str::to_owned), by_hand(&arguments));
    bencher.bench(|| call(&tool, black_box(&arguments), |json| black_box(json).len()));
}

fn main() {
    divan::main();
}
