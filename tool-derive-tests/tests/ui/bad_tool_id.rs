use tool::tool;

/// Finds.
#[tool(id = "find user")]
fn spaced() {}

/// Finds.
#[tool(id = "a:b:c")]
fn two_prefixes() {}

/// Finds.
#[tool(id = ":find")]
fn empty_prefix() {}

/// Finds.
#[tool(id = "a_prefix_of_thirty_one_letters_:and_a_name_of_thirty_two_letters")]
fn too_long_on_the_wire() {}

/// Measures.
#[tool]
fn größe() {}

fn main() {}
