use std::error::Error as StdError;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use super::diagnostics::log;
use super::error::{Report, write_chain};
use super::{Error, ErrorKind, Violation};

/// Why a call failed.
///
/// What `Display` prints is safe to show the caller. An internal error's own text is in the log,
/// in [`source`](StdError::source) and in what `Debug` prints.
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

    /// What is wrong with the arguments, place by place.
    pub fn violations(&self) -> &[Violation] {
        &self.0.report.violations
    }

    /// What to ask a person, if the call was [unconfirmed](ErrorKind::Unconfirmed). It names the
    /// tool and its inputs, with entities by their labels and sensitive values masked.
    pub fn question(&self) -> Option<&str> {
        self.0.report.question.as_deref()
    }

    /// Whether the tool's body may have started, so that a retry could do its work twice.
    pub fn tool_ran(&self) -> bool {
        self.0.ran
    }
}

/// For connectors that refuse a call themselves. An internal error is logged and masked.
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
