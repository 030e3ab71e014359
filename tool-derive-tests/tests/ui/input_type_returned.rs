use tool::{Input, Output, tool};

#[derive(Input)]
struct Query {
    /// What to find.
    text: String,
}

/// Suggests.
#[tool]
fn bare() -> Query {
    todo!()
}

/// Suggests.
///
/// # Returns
///
/// Some queries.
#[tool]
async fn wrapped() -> tool::Result<Vec<Query>> {
    todo!()
}

#[derive(Output)]
struct Suggestion {
    /// What to try next.
    query: Query,
}

fn main() {}
