#![allow(unused_variables)]

use tool::{Input, Output, tool};

/// Moves.
#[tool]
fn taken(
    /// Where to.
    point: (f64, f64),
) {
}

/// Locates.
#[tool]
fn returned() -> (f64, f64) {
    (0.0, 0.0)
}

/// Locates.
#[tool]
fn wrapped() -> tool::Result<(f64, f64)> {
    Ok((0.0, 0.0))
}

#[derive(Input)]
struct Point(f64, f64);

#[derive(Output)]
enum Shape {
    Circle(f64),
}

#[derive(Output)]
struct Path {
    /// Its corners.
    points: Vec<(f64, f64)>,
}

fn main() {}
