use tool::tool;

#[tool]
fn undocumented() {}

///
#[tool]
fn blank() {}

/// # Examples
///
/// None yet.
#[tool]
fn starts_with_heading() {}

fn main() {
    undocumented();
}
