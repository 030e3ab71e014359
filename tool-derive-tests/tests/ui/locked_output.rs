use tool::{Output, tool};

#[derive(Output)]
struct Receipt {
    /// In cents.
    #[output(locked)]
    total: u32,
}

/// Counts.
///
/// # Returns
///
/// The count.
#[tool]
#[output(locked)]
fn count() -> u32 {
    0
}

fn main() {}
