//! Definitions say what a tool takes and returns.
//!
//! A [`ToolDefinition`] holds [`InputDefinition`]s and [`OutputDefinition`]s. These two types have nearly the
//! same methods, but they are distinct, so one cannot be used for the other.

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
// The public definition types combine this module's data with loaders and refiners, so they are defined in
// `value`. They are exported here because users look for them here.
pub use crate::value::describe::family::{InputDefinition, OutputDefinition, Shape};
pub use crate::value::describe::tool::ToolDefinition;
