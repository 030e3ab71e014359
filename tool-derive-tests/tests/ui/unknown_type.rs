use tool::{Input, Output, tool};

/// Finds.
#[tool]
fn find(
    /// What.
    query: Qeury,
) -> Fuond {
    todo!()
}

#[derive(Input, Output)]
struct Filter {
    /// Where.
    place: Plcae,
}

fn main() {}
