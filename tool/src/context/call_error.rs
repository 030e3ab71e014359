//! The error that a caller receives, with internal details logged and hidden.

use std::error::Error as StdError;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use super::diagnostics::log;
use super::error::{Error, ErrorKind, Report, Violation, write_chain};

/// Why a call failed.
///
/// The `Display` text is safe to show to the caller. The details of an internal error are only in
/// the log, in [`source`](StdError::source) and in the `Debug` text.
pub struct CallError(Box<Failure>);

struct Failure {
    report: Box<Report>,
    shown: String,
    ran: bool,
}

impl CallError {
    /// Appends advice to the message, after a semicolon.
    #[must_use]
    pub fn with_note(mut self, note: &str) -> Self {
        self.0.shown = format!("{}; {note}", self.0.shown.trim_end_matches('.'));
        self
    }

    /// Records that the tool's body may have started. See [`tool_ran`](Self::tool_ran).
    #[must_use]
    pub fn after_start(mut self) -> Self {
        self.0.ran = true;
        self
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.report.kind
    }

    /// Each problem with the arguments, with its path.
    pub fn violations(&self) -> &[Violation] {
        &self.0.report.violations
    }

    /// The [question](crate::Question::text) that was not answered, if the call was
    /// [unconfirmed](ErrorKind::Unconfirmed).
    pub fn question(&self) -> Option<&str> {
        self.0.report.question.as_deref()
    }

    /// Whether the tool's body may have started, in which case a retry could do its work twice.
    pub fn tool_ran(&self) -> bool {
        self.0.ran
    }
}

/// An internal error is logged, and its message is replaced with a reference to that log line.
impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        let shown = if error.kind() == ErrorKind::Internal {
            let reference = format!("{:012x}", RandomState::new().hash_one(()) >> 16);
            log(format_args!("internal error {reference}: {error:?}"));
            format!("internal error (see {reference} in the server's log)")
        } else {
            error.to_string()
        };
        Self(Box::new(Failure { report: error.0, shown, ran: false }))
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.shown)
    }
}

impl fmt::Debug for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_chain(self, f)
    }
}

impl StdError for CallError {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.report.cause.as_deref().map(|cause| cause as _)
    }
}
