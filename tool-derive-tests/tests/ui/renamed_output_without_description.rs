use tool::tool;

/// Counts.
#[tool]
#[output(rename = "count")]
fn count() -> u8 {
    1
}

fn main() {}
