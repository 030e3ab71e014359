#![allow(unused_variables)]

use tool::{Input, tool};

/// Finds.
#[tool]
fn find(
    /// Whom.
    name: String,
    /// Or whom else.
    #[input(rename = "name")]
    alias: String,
) {
}

#[derive(Input)]
enum Shape {
    Circle {
        /// How it is drawn.
        r#type: String,
    },
    #[input(rename = "circle")]
    Round,
}

fn main() {}
