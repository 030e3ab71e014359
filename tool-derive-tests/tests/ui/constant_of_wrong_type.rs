use tool::Input;

const LIMIT: &str = "ten";

#[derive(Input)]
struct Query {
    // Two errors, since a bound is cast both ways to accept a constant of any numeric type.
    /// How many.
    #[input(max = LIMIT)]
    limit: u32,
    /// What to find.
    #[input(max_length = LIMIT)]
    text: String,
}

fn main() {}
