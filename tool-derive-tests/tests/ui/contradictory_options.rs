use tool::tool;

/// Adds.
#[tool(additive, destructive)]
fn additive_and_destructive() {}

/// Finds.
#[tool(operation = "read", additive)]
fn additive_read() {}

/// Saves.
#[tool(confirm = false)]
fn nothing_to_confirm() {}

// `destructive` is malformed, but `confirm` is not a second mistake.
/// Wipes.
#[tool(destructive = true, confirm = false)]
fn malformed_destructive() {}

fn main() {}
