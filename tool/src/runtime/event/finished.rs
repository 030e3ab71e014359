use std::time::Duration;

use super::Scope;
use crate::context::CallError;
use crate::runtime::Outcome;
use crate::value::document::ROOT;
use crate::value::{Document, Value};

/// The end of a call, whatever it was: for audit trails and metrics.
///
/// It cannot change the result; a subscriber's own failure is logged. When the tool is unknown,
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
    pub(in crate::runtime) scope: Scope<'a>,
    pub(in crate::runtime) inputs: &'a Document,
    pub(in crate::runtime) result: Result<&'a Outcome, &'a CallError>,
    pub(in crate::runtime) elapsed: Duration,
}

event!(Finished);

impl<'a> Finished<'a> {
    /// The inputs as far as the call came, sensitive values masked and locked ones left out.
    /// Null if it ended before they were read.
    pub fn inputs(&self) -> Value {
        if self.inputs.nodes.is_empty() {
            return Value::Null;
        }
        self.inputs.masked(ROOT, &self.scope.tool.0.inputs)
    }

    /// The outputs, sensitive values masked, if the call succeeded.
    pub fn outputs(&self) -> Option<Value> {
        Some(self.result.ok()?.results.outputs.masked(ROOT, &self.scope.tool.0.outputs))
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
