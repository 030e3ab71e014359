use tool::{subscriber, tool};

struct Desk;

impl Desk {
    /// Opens.
    #[tool]
    fn open(&self) {}

    #[subscriber(invoker = "*")]
    fn watch(&mut self, _: &tool::event::Finished<'_>) {}
}

fn main() {
    Desk.open();
}
