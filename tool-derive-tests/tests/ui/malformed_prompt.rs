#[tool::prompt]
fn undescribed() -> String {
    String::new()
}

/// Has a space in its name.
#[tool::prompt(name = "code review")]
fn badly_named() -> String {
    String::new()
}

/// Has an option of a tool.
#[tool::prompt(destructive)]
fn destructive() -> String {
    String::new()
}

/// Describes an output.
#[tool::prompt]
#[output(sensitive)]
fn with_output() -> String {
    String::new()
}

fn main() {}
