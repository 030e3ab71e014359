use tool::{Output, tool};

#[derive(Output)]
struct Desk;

impl Desk {
    /// Opens.
    #[tool]
    fn open() -> Self {
        Self
    }

    /// Closes.
    #[tool]
    fn close() {}
}

fn main() {}
