use tool::{Input, InputDefinition, tool};

#[derive(Input)]
struct Page {
    /// Where to start.
    offset: u32,
}

/// Lists.
#[tool]
fn number(#[input(flatten)] _count: u32) {}

/// Lists.
#[tool]
fn optional(#[input(flatten)] _page: Option<Page>) {}

/// Lists.
#[tool]
fn renamed(#[input(flatten, rename = "p")] _page: Page) {}

fn narrow(input: InputDefinition, _: Page) -> InputDefinition {
    input
}

/// Lists.
#[tool]
fn refined(
    #[input(flatten)] _page: Page,
    /// How many.
    #[input(refine = narrow(_page))]
    _count: u8,
) {
}

fn main() {}
