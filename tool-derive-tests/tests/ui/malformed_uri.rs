/// Has no URI.
#[tool::resource]
fn missing() -> String {
    String::new()
}

/// Has no scheme.
#[tool::resource(uri = "today")]
fn relative() -> String {
    String::new()
}

/// Has a space.
#[tool::resource(uri = "notes://last week")]
fn space() -> String {
    String::new()
}

/// Has an operator that cannot be matched.
#[tool::resource(uri = "notes://all{?page}")]
fn query() -> String {
    String::new()
}

/// Has an open brace.
#[tool::resource(uri = "notes://{id")]
fn unclosed() -> String {
    String::new()
}

/// Has nothing between its variables.
#[tool::resource(uri = "notes://{year}{month}")]
fn adjacent() -> String {
    String::new()
}

/// Repeats a variable.
#[tool::resource(uri = "notes://{id}/{id}")]
fn repeated() -> String {
    String::new()
}

fn main() {}
