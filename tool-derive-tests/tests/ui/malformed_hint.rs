use tool::tool;

/// Adds.
#[tool(additive = true, idempotent = false, concurrent = true)]
fn flags_with_values() {}

/// Wipes.
#[tool(destructive, confirm, open_world = "no", attaches = 0)]
fn not_booleans() {}

/// Draws.
#[tool(icon = "", meta = r#"{"key": "value"}"#)]
fn wrong_literals() {}

fn main() {}
