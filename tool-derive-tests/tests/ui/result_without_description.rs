use tool::{Output, tool};

/// Counts.
#[tool]
fn undocumented() -> usize {
    0
}

/// Lists.
///
/// # Returns
#[tool]
async fn blank() -> tool::Result<Vec<String>> {
    Ok(Vec::new())
}

#[derive(Output)]
enum Color {
    Red,
}

/// Picks.
#[tool]
fn choice() -> Color {
    Color::Red
}

fn main() {}
