use tool::{Input, Output};

#[derive(Input)]
struct Query {
    /// The owner's id.
    #[input(skip_access_check)]
    owner: u64,
}

#[derive(Output)]
struct Found {
    /// The owner's id.
    #[output(skip_access_check)]
    owner: u64,
}

fn main() {}
