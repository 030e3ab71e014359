use std::cmp::Ordering;
use std::fmt;

use super::{Format, Pattern, text};

/// The rules that a value must meet. What is published here is enforced.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Constraints {
    /// The least number allowed, which is at first that of the Rust type.
    pub min: Option<Number>,
    /// The greatest number allowed, which is at first that of the Rust type.
    pub max: Option<Number>,
    /// The fewest characters allowed.
    pub min_length: Option<usize>,
    /// The most characters allowed.
    pub max_length: Option<usize>,
    /// The fewest items allowed in a list.
    pub min_items: Option<usize>,
    /// The most items allowed in a list.
    pub max_items: Option<usize>,
    /// Whether a list's items must differ, as in a set.
    pub unique: bool,
    /// The patterns that a text must all match.
    pub patterns: Vec<Pattern>,
    /// The format of a text.
    pub format: Option<Format>,
    /// The only texts allowed.
    pub choices: Option<Vec<Choice>>,
}

/// Moves `bound` to `new` if that lies on the side `towards`, so that a bound only tightens.
pub(crate) fn tighten<T: PartialOrd>(bound: &mut Option<T>, new: T, towards: Ordering) {
    if bound.as_ref().is_none_or(|old| new.partial_cmp(old) == Some(towards)) {
        *bound = Some(new);
    }
}

/// A bound on a number, exact for every 64-bit integer.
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
            // One instruction from 64 bits, and a library call from 128.
            Self::Integer(integer) => {
                i64::try_from(integer).map_or_else(|_| wide(integer), |n| n as f64)
            }
            Self::Float(float) => float,
        }
    }

    /// Whether only the width of a Rust type sets this bound. No caller needs to be told of
    /// those, and JavaScript could not read them exactly.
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

/// One of the texts that a value may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The text on the wire.
    pub value: String,
    /// Its name for people.
    pub label: String,
    /// What it means. May be empty.
    pub description: String,
}

impl Choice {
    /// A choice with a label of its own. `Choice::from(value)` derives one.
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into(), description: String::new() }
    }
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        Self::new(value, text::label(value))
    }
}

impl From<String> for Choice {
    fn from(value: String) -> Self {
        Self::from(value.as_str())
    }
}
