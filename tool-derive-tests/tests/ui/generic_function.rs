#![allow(unused_variables)]

use tool::tool;

/// Prints.
#[tool]
fn parameter<T: ToString>(
    /// What.
    value: T,
) {
}

/// Prints.
#[tool]
fn impl_trait(
    /// What.
    value: impl ToString,
) {
}

fn main() {}
