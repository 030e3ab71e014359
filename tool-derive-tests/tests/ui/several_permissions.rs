use tool::tool;

/// Publishes.
#[tool(permission = ["edit", "publish"])]
fn publish() {}

fn main() {}
