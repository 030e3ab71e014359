use tool::tool;

/// Finds.
#[tool(operation = "read", destructive)]
fn find() {}

fn main() {}
