//! The numbers that bound an integer or a float.

use std::cmp::Ordering;
use std::fmt;

/// A bound on a number. It represents every 64-bit integer exactly.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// A whole number.
    Integer(i128),
    /// Any other number.
    Float(f64),
}

impl Number {
    /// The nearest float.
    #[inline]
    pub fn as_f64(self) -> f64 {
        match self {
            // Converting an `i64` takes one instruction, but converting an `i128` takes a library call.
            Self::Integer(integer) => {
                i64::try_from(integer).map_or_else(|_| wide(integer), |n| n as f64)
            }
            Self::Float(float) => float,
        }
    }

    pub(crate) fn from_json(json: &serde_json::Value) -> Option<Self> {
        let number = json.as_number()?;
        number.as_i128().map(Self::Integer).or(number.as_f64().map(Self::Float))
    }

    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        if let (Self::Integer(number), Self::Integer(step)) = (self, step) {
            return number.checked_rem(step) == Some(0);
        }
        // Decimals such as 0.01 are not exact as floats, so a rounding error is tolerated.
        let quotient = self.as_f64() / step.as_f64();
        (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON
    }

    pub(crate) fn to_json(self) -> serde_json::Value {
        let exact =
            if let Self::Integer(n) = self { serde_json::Number::from_i128(n) } else { None };
        exact.map_or_else(|| self.as_f64().into(), Into::into)
    }

    /// Whether this is the limit of a 64-bit integer or of `f32`. Such bounds are not published:
    /// callers do not need them, and JavaScript could not read them exactly.
    pub fn is_machine_limit(self) -> bool {
        match self {
            Self::Integer(n) => {
                n == i64::MIN.into() || n == i64::MAX.into() || n == u64::MAX.into()
            }
            Self::Float(n) => n.abs() == f64::from(f32::MAX),
        }
    }
}

#[cold]
#[inline(never)]
fn wide(integer: i128) -> f64 {
    integer as f64
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(right)),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}

macro_rules! number_from {
    ($variant:ident: $($ty:ty)*) => {$(
        impl From<$ty> for Number {
            fn from(number: $ty) -> Self {
                Self::$variant(number.into())
            }
        }
    )*};
}

number_from!(Integer: i8 i16 i32 i64 u8 u16 u32 u64);
number_from!(Float: f64);
