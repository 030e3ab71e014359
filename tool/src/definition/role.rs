//! Whether a definition is a tool, a prompt or a resource.

use std::fmt;

/// What a [`ToolDefinition`](crate::ToolDefinition) is offered as. Each role has its own namespace, so a
/// prompt and a tool may have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A [`#[tool]`](macro@crate::tool) or a [`DynamicTool`](crate::DynamicTool).
    Tool,
    /// A [`#[prompt]`](macro@crate::prompt).
    Prompt,
    /// A [`#[resource]`](macro@crate::resource).
    Resource,
}

/// Prints `tool`, `prompt` or `resource`.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tool => "tool",
            Self::Prompt => "prompt",
            Self::Resource => "resource",
        })
    }
}
