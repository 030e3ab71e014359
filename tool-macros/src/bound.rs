//! Compares bounds that are written as literals. `Builder::build` makes the same comparison for
//! bounds that are given as constants.
//!
//! `tool-derive-tests` compiles this file as a module and runs both implementations on one table of
//! cases, so it may only use the standard library.

/// A lower or upper bound on a number, a length or a count of items.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    Integer(i128),
    Float(f64),
}

impl Bound {
    /// Whether this bound is greater than `other`. Two integers are compared exactly.
    pub fn exceeds(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left > right,
            _ => self.as_f64() > other.as_f64(),
        }
    }

    fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}
