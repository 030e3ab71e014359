use tool::tool;

/// Resets.
#[tool]
unsafe fn reset() {}

fn main() {}
