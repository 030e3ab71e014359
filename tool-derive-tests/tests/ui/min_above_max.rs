use tool::Input;

#[derive(Input)]
struct Query {
    /// How many.
    #[input(min = 10, max = 1)]
    limit: u32,
    /// How cold.
    #[input(min = -0.5, max = -1.5)]
    degrees: f64,
    /// What to find.
    #[input(min_length = 3, max_length = 2)]
    text: String,
    /// Where.
    #[input(min_items = 2, max_items = 1)]
    places: Vec<String>,
    /// Which.
    #[input(each(min = 9_007_199_254_740_993, max = 9_007_199_254_740_992))]
    ids: Vec<u64>,
}

fn main() {}
