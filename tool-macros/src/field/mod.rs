//! The `#[input(..)]` or `#[output(..)]` options of one value: a parameter, a return value or a
//! field of a derived type. Every macro that defines values uses this module.

mod expand;
mod model;

pub use self::expand::ValueType;
pub use self::model::{DefaultValue, Family, FieldOptions, Position};
