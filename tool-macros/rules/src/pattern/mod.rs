//! The syntax of the `pattern` constraint.

mod property;
mod syntax;

pub use self::syntax::parse;
