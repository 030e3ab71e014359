#[derive(tool::Input)]
struct Order {
    /// A share.
    #[input(exclusive_min = 1, max = 1)]
    share: f64,
    /// A count.
    #[input(multiple_of = 0)]
    count: u8,
    /// A code.
    #[input(message = "two letters")]
    code: String,
}

fn main() {}
