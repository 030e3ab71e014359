use tool::Input;

const LIMIT: &str = "ten";

#[derive(Input)]
struct Query {
    /// How many.
    #[input(max = LIMIT)]
    limit: u32,
    /// What to find.
    #[input(max_length = LIMIT)]
    text: String,
}

fn main() {}
