//! The settings that let callers read errors which would otherwise be masked.

use std::error::Error as StdError;

use super::builder::Builder;
use super::dynamic::DynamicTool;
use crate::Error;

impl Builder {
    /// Decides what callers see for every error of the type `E`, which would otherwise be masked.
    ///
    /// This applies to the errors of tools, loaders, refiners and subscribers during a call, and to
    /// an `E` that is the [source](StdError::source) of such an error. `map` returns an [`Error`],
    /// or an `Option` in which `None` leaves the error as it was. It takes precedence over
    /// `errors = "shown"`, and replaces any earlier function for the same type.
    ///
    /// ```
    /// use std::io;
    ///
    /// let builder = tool::Runtime::builder().map_error(|error: &io::Error| {
    ///     (error.kind() == io::ErrorKind::NotFound).then(|| tool::Error::failed("no such file"))
    /// });
    /// ```
    pub fn map_error<E: StdError + 'static, R: Into<Option<Error>>>(
        mut self,
        map: impl Fn(&E) -> R + Send + Sync + 'static,
    ) -> Self {
        self.states.error_map.insert(move |error| map(error).into());
        self
    }
}

impl DynamicTool {
    /// Shows the caller the text of any error that the body returns, as
    /// [`errors = "shown"`](macro@crate::tool#errors) does.
    pub fn show_errors(mut self) -> Self {
        self.info.flags.shows_errors = true;
        self
    }
}
