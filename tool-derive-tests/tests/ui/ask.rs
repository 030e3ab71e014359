use tool::{Input, tool};

#[derive(Input)]
struct Address {
    /// The street.
    #[input(ask)]
    street: String,
}

#[derive(Input)]
struct Nested {
    /// Where to.
    address: Address,
}

#[derive(Input)]
struct Login {
    /// The password.
    #[input(sensitive)]
    password: String,
}

/// Asks for what nobody may be asked.
#[tool]
fn forbidden(
    /// What is your password?
    #[input(ask, sensitive)]
    _password: String,
    /// Which desk?
    #[input(ask, locked, default = 1)]
    _desk: u8,
) {
}

/// Asks for a list.
#[tool]
fn list(#[doc = "Which tags?"] #[input(ask)] _tags: Vec<String>) {}

/// Asks for a struct within a struct.
#[tool]
fn nested(#[doc = "Where to?"] #[input(ask)] _nested: Option<Nested>) {}

/// Asks for a struct with a sensitive field.
#[tool]
fn login(#[doc = "Who are you?"] #[input(ask)] _login: Login) {}

fn main() {}
