#![allow(unused_variables)]

use tool::{Input, tool};

/// Repeats.
#[tool]
fn repeat(
    /// How often.
    #[input(default = "three")]
    times: u8,
    /// What.
    #[input(default = 3)]
    text: String,
    /// How loudly.
    #[input(default = true)]
    volume: f64,
    /// With which words between.
    #[input(default = [true])]
    separators: Vec<String>,
) {
}

#[derive(Input)]
enum Color {
    Red,
}

#[derive(Input)]
struct Pen {
    /// Its ink.
    #[input(default = "red")]
    color: Color,
    /// Its cap.
    #[input(default)]
    cap: Color,
}

fn main() {}
