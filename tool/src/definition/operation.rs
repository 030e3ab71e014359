//! The kinds of effect that a tool can have.

use std::fmt;

/// The kind of effect that a tool has. The runtime passes the operation to `Entity::allows` to check access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Describes how something works.
    Explain,
    /// Fetches data.
    Read,
    /// Computes from its inputs.
    Transform,
    /// Starts something, such as a message or a job.
    Trigger,
    /// Changes data.
    Write,
}

impl Operation {
    /// Whether the operation changes nothing. That is true of explain, read and transform.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Explain | Self::Read | Self::Transform)
    }

    /// The name in `#[tool(operation = "..")]`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Explain => "explain",
            Self::Read => "read",
            Self::Transform => "transform",
            Self::Trigger => "trigger",
            Self::Write => "write",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
