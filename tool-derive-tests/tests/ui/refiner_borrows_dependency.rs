use tool::{Context, InputDefinition, tool};

async fn narrow(input: InputDefinition, _: &String, _: &Context) -> tool::Result<InputDefinition> {
    Ok(input)
}

/// Books seats.
#[tool]
fn book(
    /// The row.
    _row: String,
    /// The seat.
    #[input(refine = narrow(_row))]
    _seat: u8,
) {
}

fn main() {}
