//! The error that tools, subscribers and loaders return.

use std::error::Error as StdError;
use std::fmt;

use super::secrets::Secrets;

pub(super) type Cause = Box<dyn StdError + Send + Sync>;

/// The result of a tool, a subscriber or a loader.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool, a subscriber or a loader failed.
///
/// The caller sees the message that you give to a constructor. Any other error that `?` converts is
/// [`Internal`](ErrorKind::Internal): it is logged in full, and the caller sees only a reference to
/// that log line. To show such errors, give the tool [`errors = "shown"`](macro@crate::tool#errors), or
/// use [`Builder::map_error`](crate::Builder::map_error).
///
/// ```
/// use tool::{Error, ErrorKind};
///
/// fn port(text: &str) -> tool::Result<u16> {
///     if text.is_empty() {
///         return Err(Error::invalid("port", "give a port, such as 8080"));
///     }
///     Ok(text.parse()?)
/// }
///
/// assert_eq!(port("").unwrap_err().kind(), ErrorKind::InvalidInput);
/// assert_eq!(port("x").unwrap_err().kind(), ErrorKind::Internal);
/// ```
pub struct Error(pub(super) Box<Report>);

/// The content of an [`Error`], in a type that implements `std::error::Error`. `Error` cannot implement that
/// trait itself, because the impl would conflict with its blanket `From` impl for standard errors.
#[derive(Debug)]
pub(super) struct Report {
    pub kind: ErrorKind,
    pub message: String,
    pub violations: Vec<Violation>,
    pub cause: Option<Cause>,
    pub question: Option<String>,
}

/// The ways in which a call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no tool of that name.
    UnknownTool,
    /// The caller may not do this.
    Denied,
    /// The arguments are wrong.
    InvalidInput,
    /// The tool is destructive, and the call was not confirmed.
    Unconfirmed,
    /// The tool could not do what was asked, and says why.
    Failed,
    /// The deadline passed.
    TimedOut,
    /// The caller cancelled the call.
    Cancelled,
    /// Something is down or busy, so a later retry may succeed.
    Unavailable,
    /// An unexpected error. Its details are only logged.
    Internal,
}

impl ErrorKind {
    /// The name that connectors send, such as `invalid_input`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::UnknownTool => "unknown_tool",
            Self::Denied => "denied",
            Self::InvalidInput => "invalid_input",
            Self::Unconfirmed => "unconfirmed",
            Self::Failed => "failed",
            Self::TimedOut => "timed_out",
            Self::Cancelled => "cancelled",
            Self::Unavailable => "unavailable",
            Self::Internal => "internal",
        }
    }
}

/// A validation error in one of the arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The path of the value, as in `lines[0].qty`. It is empty for the arguments as a whole.
    pub path: String,
    /// What was expected, and what was sent.
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl Error {
    /// Creates an error of any kind. This is intended for connectors. The message of an internal error is only logged.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Report {
            kind,
            message,
            violations: Vec::new(),
            cause: None,
            question: None,
        }))
    }

    /// The input at `path` is wrong, in a way that its constraints cannot express.
    pub fn invalid(path: impl Into<String>, message: impl fmt::Display) -> Self {
        let violation = Violation { path: path.into(), message: message.to_string() };
        Self::from_violations(vec![violation], 0)
    }

    pub(crate) fn from_violations(violations: Vec<Violation>, unlisted: usize) -> Self {
        let mut parts: Vec<_> = violations.iter().map(Violation::to_string).collect();
        if unlisted > 0 {
            parts.push(format!("and {unlisted} more"));
        }
        let separator = if parts.len() == 1 { " " } else { "\n- " };
        let message = format!("invalid input:{separator}{}", parts.join(separator));
        let mut error = Self::new(ErrorKind::InvalidInput, message);
        error.0.violations = violations;
        error
    }

    /// Combines the violations of both errors.
    pub(crate) fn and(self, other: Self) -> Self {
        Self::from_violations([self.0.violations, other.0.violations].concat(), 0)
    }

    pub(crate) fn unconfirmed(message: String, question: String) -> Self {
        let mut error = Self::new(ErrorKind::Unconfirmed, message);
        error.0.question = Some(question);
        error
    }

    /// Lets the caller read an error that was converted from another type. An error that was created
    /// as an internal one stays internal.
    pub(crate) fn shown(mut self) -> Self {
        if self.0.kind == ErrorKind::Internal && self.0.cause.is_some() {
            self.0.kind = ErrorKind::Failed;
        }
        self
    }

    /// Masks `secrets` in the message, the violations and the chain of causes.
    pub(super) fn mask(&mut self, secrets: &Secrets) {
        let mut chain = format!("{self:?}");
        let Report { kind, message, violations, cause, .. } = &mut *self.0;
        secrets.mask(message);
        for Violation { path, message } in violations {
            secrets.mask(path);
            secrets.mask(message);
        }
        // A cause cannot be edited, so the masked text of the whole chain replaces it.
        if let Some(cause) = cause
            && (secrets.mask(&mut chain) | secrets.mask(&mut format!("{cause:?}")))
        {
            *cause = chain.as_str().into();
            // Only an internal error gets the chain as its message. Callers see the message of any other
            // error, and must not see the causes.
            if *kind == ErrorKind::Internal {
                *message = chain;
            }
        }
    }

    /// The tool could not do what was asked.
    pub fn failed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The caller may not do this.
    pub fn denied(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Denied, message)
    }

    /// Something is down or busy, so a later retry may succeed.
    pub fn unavailable(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    /// The tool saw [`Context::is_cancelled`](crate::Context::is_cancelled) and stopped.
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the call was cancelled")
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Converts this to a boxed standard error. `?` converts the box back into the same `Error`.
    pub fn into_boxed(self) -> Box<dyn StdError + Send + Sync> {
        self.0
    }
}

impl<E: Into<Cause>> From<E> for Error {
    fn from(error: E) -> Self {
        error.into().downcast().map(Self).unwrap_or_else(|cause| {
            let mut error = Self::new(ErrorKind::Internal, &cause);
            error.0.cause = Some(cause);
            error
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Prints the message and the chain of causes, because `main` prints its error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_chain(&*self.0, f)
    }
}

pub(super) fn write_chain(error: &dyn StdError, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{error}")?;
    std::iter::successors(error.source(), |&cause| cause.source())
        .try_for_each(|cause| write!(f, "\n  caused by: {cause}"))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl StdError for Report {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.cause.as_ref()?.source()
    }
}
