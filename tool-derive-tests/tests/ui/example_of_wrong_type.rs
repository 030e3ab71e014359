use tool::{Input, Output};

#[derive(Input)]
struct Query {
    /// How many.
    #[input(examples = [10, "all"])]
    limit: Option<u32>,
}

#[derive(Output)]
struct Page {
    /// Its title.
    #[output(examples = [false])]
    title: String,
}

fn main() {}
