#![allow(unused_variables)]

use tool::tool;

struct Database;

/// Tags.
#[tool]
fn tag(
    /// The tags.
    tags: &[String],
    /// Where to note them.
    log: &mut String,
    database: &mut Database,
) {
}

fn main() {}
