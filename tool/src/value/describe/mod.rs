//! Builds definitions from Rust types, and pairs them with the functions that they refer to.

pub(crate) mod family;
mod flatten;
pub(crate) mod refiner;
pub(crate) mod spec;
pub(crate) mod tables;
pub(crate) mod tool;
