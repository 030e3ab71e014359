//! Validates a `pattern` option that is a string literal.
//!
//! The runtime validates constants and run-time definitions with the same parser.

mod property;
mod syntax;

/// Returns an error that says what to write, if the pattern cannot be published.
pub fn check(pattern: &str) -> Result<(), String> {
    syntax::parse(pattern).map(drop)
}
