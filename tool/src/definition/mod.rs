//! What a tool takes and gives, as plain data.
//!
//! A [`ToolDefinition`] holds [`InputDefinition`]s and [`OutputDefinition`]s. The two families
//! read alike, and neither passes for the other.

mod constraints;
mod family;
pub(crate) mod field;
mod format;
mod narrow;
mod pattern;
pub(crate) mod spec;
pub(crate) mod text;
mod tool;

pub use self::constraints::{Choice, Constraints, Number};
pub use self::family::{InputDefinition, OutputDefinition, Shape};
pub use self::format::Format;
pub use self::pattern::Pattern;
pub(crate) use self::tool::ToolData;
pub use self::tool::{Operation, ToolDefinition};
