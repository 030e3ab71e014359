use tool::{Input, Output};

#[derive(Input, Output)]
struct Page {
    /// Where to start.
    #[serde(alias = "limit")]
    offset: u32,
    /// How many.
    #[input(alias = 3)]
    #[output(alias = "count")]
    limit: u32,
}

fn main() {}
