//! [`Change`], one finding of a comparison with a snapshot.

use std::fmt;

/// One difference from a snapshot. It is displayed as one line that says what changed, and where.
#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    pub(super) is_breaking: bool,
    pub(super) text: String,
}

impl Change {
    /// Returns whether a workflow that was saved before this change could now fail or miss an output.
    pub fn is_breaking(&self) -> bool {
        self.is_breaking
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.is_breaking { "breaking" } else { "safe" }, self.text)
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
