/// Returns a number.
#[tool::prompt]
fn number() -> u32 {
    1
}

/// Returns a boolean.
#[tool::resource(uri = "notes://today")]
fn boolean() -> bool {
    true
}

fn main() {}
