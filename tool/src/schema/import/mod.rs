//! Turns a JSON Schema (draft-07 to 2020-12) into a definition that accepts the same values.
//!
//! [`expand`] first removes `$ref`, `allOf`, `anyOf` and `oneOf`, which leaves a list of
//! [alternatives](alternative). [`fields`] then builds a field from those. A keyword that a
//! definition cannot express is an error, so no validation is ever dropped silently.

mod alternative;
mod expand;
mod fields;
mod keywords;

pub(crate) use self::expand::Source;
pub(crate) use self::fields::import;
