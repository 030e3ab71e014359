use tool::tool;

struct Oops;

/// Fails.
#[tool]
fn fail() -> Result<(), Oops> {
    Err(Oops)
}

fn main() {}
