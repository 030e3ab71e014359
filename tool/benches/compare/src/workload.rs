//! The calls that are timed, each with the outputs that it must give.

use anyhow::{Result, bail};
use serde_json::{Value, from_value, json, to_value};

use crate::shop;

pub const PROTOCOL: &str = "2026-07-28";

pub struct Workload {
    pub name: &'static str,
    pub tool: &'static str,
    pub arguments: String,
    /// The expected outputs, computed by calling the business logic directly.
    pub outputs: Value,
}

impl Workload {
    pub const NAMES: [&str; 4] = ["add", "order-10", "order-5000", "rows-100"];

    pub fn named(name: &str) -> Result<Self> {
        match name {
            "add" => Ok(Self {
                name: "add",
                tool: "add",
                arguments: json!({"a": 19, "b": 23}).to_string(),
                outputs: to_value(shop::add(19, 23))?,
            }),
            "order-10" => Self::order("order, 10", 10),
            "order-5000" => Self::order("order, 5,000", 5000),
            "rows-100" => Ok(Self {
                name: "100 rows",
                tool: "list_rows",
                arguments: json!({"count": 100}).to_string(),
                outputs: to_value(shop::list_rows(100))?,
            }),
            _ => bail!("{name:?} is no workload; see --help"),
        }
    }

    fn order(name: &'static str, lines: u32) -> Result<Self> {
        // Written as text, since `json!` would sort the keys and clients follow the schema's order.
        let line =
            |n| format!(r#"{{"sku":"SKU-{n:06}","quantity":{},"price":{}.5}}"#, n % 9 + 1, n % 90);
        let items = (0..lines).map(line).collect::<Vec<_>>().join(",");
        let head = r#""address":{"street":"Storgata 1","city":"Oslo"},"shipping":"express""#;
        let arguments = format!(r#"{{{head},"items":[{items}]}}"#);
        let mut order: Value = serde_json::from_str(&arguments)?;
        let receipt = shop::create_order(
            from_value(order["address"].take())?,
            from_value(order["shipping"].take())?,
            from_value(order["items"].take())?,
        );
        Ok(Self { name, tool: "create_order", arguments, outputs: to_value(receipt)? })
    }

    /// The number of calls whose arguments add up to 64 KiB, clamped to between 1 and `most`.
    pub fn batch(&self, most: usize) -> usize {
        ((64 << 10) / self.arguments.len()).clamp(1, most)
    }

    pub fn request(&self, tool: &str) -> Request {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": PROTOCOL,
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": "compare", "version": "0"},
        });
        let arguments = &self.arguments;
        Request(format!(r#"{{"name":"{tool}","arguments":{arguments},"_meta":{meta}}}"#))
    }
}

/// The parameters of a `tools/call`.
pub struct Request(String);

impl Request {
    pub fn with_id(&self, id: u64) -> String {
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{}}}"#, self.0)
    }
}
