//! The error that lists everything that is wrong with a runtime's configuration.

use std::fmt;
use std::panic::Location;

/// Why [`Builder::build`](crate::Builder::build) failed. It lists every problem, not just the first.
pub struct BuildError {
    details: Vec<BuildProblem>,
    lines: Vec<String>,
}

/// One problem in a [`BuildError`]. It prints as its location and its message.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct BuildProblem {
    /// Where the tool, subscriber or builder call is in the source code.
    pub location: Option<&'static Location<'static>>,
    /// What is wrong, and how to fix it.
    pub message: String,
    /// The category of the problem.
    pub kind: BuildProblemKind,
}

/// The categories of [`BuildProblem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum BuildProblemKind {
    /// A tool, an input or an output is not defined correctly.
    InvalidDefinition,
    /// A tool needs state that the builder was not given.
    MissingState,
    /// Something refers to a tool, input, invoker, subscriber or data type that does not exist.
    UnknownName,
    /// Two tools have the same name, or two locks apply to the same input.
    Conflict,
    /// The runtime would have no tools.
    NoTools,
}

impl BuildProblemKind {
    pub(super) fn at(self, location: &'static Location<'static>, message: String) -> BuildProblem {
        BuildProblem { location: Some(location), message, kind: self }
    }
}

impl BuildError {
    pub(super) fn new(mut details: Vec<BuildProblem>) -> Self {
        details.sort();
        details.dedup();
        Self { lines: details.iter().map(ToString::to_string).collect(), details }
    }

    /// Each problem as a line of text, which starts with the source location if the problem has one.
    pub fn problems(&self) -> &[String] {
        &self.lines
    }

    /// The same problems, with their kinds and locations as data.
    pub fn details(&self) -> &[BuildProblem] {
        &self.details
    }
}

impl fmt::Display for BuildProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        f.write_str(&self.message)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the runtime cannot be built:\n- {}", self.lines.join("\n- "))
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
