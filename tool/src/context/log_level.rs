//! The severity of a line that a tool logs for its caller.

use std::fmt;

/// The severity of a line of [`Context::log`](crate::Context::log). These are the levels of syslog
/// (RFC 5424), which MCP also uses. A more severe level compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LogLevel {
    /// Detail that helps to debug the tool.
    Debug,
    /// Ordinary information, such as the output of a command.
    Info,
    /// A normal but significant event.
    Notice,
    /// Something that may be wrong.
    Warning,
    /// An operation failed.
    Error,
    /// A component failed.
    Critical,
    /// Someone must act immediately.
    Alert,
    /// The system is unusable.
    Emergency,
}

impl LogLevel {
    /// Returns the level that has this [name](Self::as_str).
    pub fn from_name(name: &str) -> Option<Self> {
        use LogLevel::{Alert, Critical, Debug, Emergency, Error, Info, Notice, Warning};
        let all = [Debug, Info, Notice, Warning, Error, Critical, Alert, Emergency];
        all.into_iter().find(|level| level.as_str() == name)
    }

    /// The level's name in lower case, such as `warning`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Debug => "debug",
            Self::Info => "info",
            Self::Notice => "notice",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Critical => "critical",
            Self::Alert => "alert",
            Self::Emergency => "emergency",
        }
    }
}

impl fmt::Display for LogLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
