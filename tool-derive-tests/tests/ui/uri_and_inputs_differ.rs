/// A note.
#[tool::resource(uri = "notes://{di}")]
fn misspelt(
    /// Its id.
    id: u32,
) -> String {
    id.to_string()
}

/// A note.
#[tool::resource(uri = "notes://today")]
fn left_out(
    /// Its id.
    id: u32,
) -> String {
    id.to_string()
}

/// A note.
#[tool::resource(uri = "notes://{id}")]
fn asked(
    /// Which note?
    #[input(ask)]
    id: u32,
) -> String {
    id.to_string()
}

fn main() {}
