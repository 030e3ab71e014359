//! The rules for names, doc comments, patterns and URI templates. This crate is an internal part of `tool-api`.
//!
//! The macros apply these rules to literals at compile time. The runtime applies them to constants
//! and to tools that are defined at run time. A macro crate cannot export a function, so the rules
//! live in a crate that both depend on.

pub mod docs;
pub mod names;
pub mod pattern;
pub mod uri;
