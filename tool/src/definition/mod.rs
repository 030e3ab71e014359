//! Definitions say what a tool takes and returns.
//!
//! A [`ToolDefinition`] holds [`InputDefinition`]s and [`OutputDefinition`]s. The two families have
//! nearly the same methods, but they are distinct types, so one cannot be used for the other.

// This folder is the lowest layer: plain data that depends on nothing else in the crate.
pub(crate) mod constraints;
pub(crate) mod field;
mod format;
pub(crate) mod narrow;
mod number;
mod operation;
mod pattern;
mod role;
pub(crate) mod text;
pub(crate) mod tool;
pub(crate) mod types;

pub(crate) use self::constraints::Constraint;
pub use self::constraints::{Choice, Constraints};
pub(crate) use self::field::{EntityType, Field, Key, Kind, Members};
pub use self::format::Format;
pub use self::number::Number;
pub use self::operation::Operation;
pub use self::pattern::Pattern;
pub use self::role::Role;
pub(crate) use self::tool::ToolInfo;
pub(crate) use self::types::{NamedType, Types};
// The public handles pair that data with loaders and refiners, so they belong to `value`. They are
// exported here because users look for them here.
pub use crate::value::describe::family::{InputDefinition, OutputDefinition, Shape};
pub use crate::value::describe::tool::ToolDefinition;
