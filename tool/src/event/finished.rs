//! The event that reports how a call ended.

use std::time::Duration;

use super::scope::{Scope, event_methods};
use crate::value::{Definition, Document};
use crate::{CallError, Outcome, Value};

/// The end of a call, whether it succeeded or failed. Use it for audit trails and metrics.
///
/// A subscriber cannot change the result, and its own failure is only logged. When the tool is unknown,
/// [`tool`](Self::tool) is an empty definition with the id that was asked for.
///
/// ```
/// #[tool::subscriber(invoker = "*")]
/// fn audit(event: &tool::event::Finished<'_>) {
///     let ending = event.error().map_or("ok", |error| error.kind().as_str());
///     eprintln!("{:?} {} {ending}", event.tool().id(), event.inputs());
/// }
/// ```
pub struct Finished<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) inputs: (&'a Document, &'a Definition),
    pub(crate) result: Result<&'a Outcome, &'a CallError>,
    pub(crate) elapsed: Duration,
}

event_methods!(Finished);

impl<'a> Finished<'a> {
    /// The inputs as they were when the call ended, with sensitive values masked and locked ones
    /// left out. An input is also masked if the call ended before its refiner ran.
    ///
    /// This is null if the call ended before its arguments were parsed.
    pub fn inputs(&self) -> Value {
        let (document, definition) = self.inputs;
        if document.nodes.is_empty() { Value::Null } else { document.masked(definition) }
    }

    /// The outputs with sensitive values masked, if the call succeeded.
    pub fn outputs(&self) -> Option<Value> {
        Some(self.result.ok()?.results.outputs.masked(&self.scope.tool.0.outputs))
    }

    /// The message, if the call succeeded.
    pub fn message(&self) -> Option<&'a str> {
        self.result.ok().map(Outcome::message)
    }

    /// Why the call failed, if it did.
    pub fn error(&self) -> Option<&'a CallError> {
        self.result.err()
    }

    /// How long the call took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
