use tool::{Context, InputDefinition, tool};

async fn narrow(input: InputDefinition, _: u8, _: &Context) -> tool::Result<InputDefinition> {
    Ok(input)
}

/// Books seats.
#[tool]
fn book(
    /// The row.
    #[input(refine = narrow(_seat))]
    _row: u8,
    /// The seat.
    #[input(refine = narrow(_row))]
    _seat: u8,
) {
}

fn main() {}
