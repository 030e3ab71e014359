//! The public steps of a call: prepare it, answer its question if it has one, and run it.

use std::fmt;

use super::execution::Execution;
use super::request::Call;
use crate::{CallError, Context, Error, Outcome};

/// The result of [`Call::prepare`].
#[derive(Debug)]
#[must_use]
pub enum Preparation {
    /// The tool can run.
    Ready(Prepared),
    /// A person must answer a question first.
    Question(Question),
}

/// A call whose inputs are valid, loaded and permitted, so that the tool can run.
#[must_use = "the tool does not run until you call `run`"]
pub struct Prepared(Execution);

/// A call to a destructive tool that waits for a person's confirmation.
///
/// [`Finished`](crate::event::Finished) has not fired yet. It fires once, when the confirmed call
/// ends or when you refuse this one. It does not fire if you drop the question.
///
/// ```
/// use tool::{Call, CallError, Outcome, Preparation};
///
/// async fn run(call: Call, ask: impl Fn(&str) -> bool) -> Result<Outcome, CallError> {
///     match call.prepare().await? {
///         Preparation::Ready(prepared) => prepared.run().await,
///         Preparation::Question(question) if ask(question.text()) => question.confirm().execute().await,
///         Preparation::Question(question) => Err(question.unconfirmed().await),
///     }
/// }
/// ```
#[must_use = "end the call with `confirm`, `refuse` or `unconfirmed`"]
pub struct Question {
    execution: Execution,
    text: String,
}

impl Call {
    /// Runs the whole call: first [`prepare`](Self::prepare), and then [`run`](Prepared::run).
    ///
    /// This works on any executor. It has no timer, and it runs a sync tool on the current thread.
    /// To stop a call, raise its [`signal`](Self::signal). Dropping the future also stops it, but
    /// then [`Finished`](crate::event::Finished) does not fire.
    ///
    /// # Errors
    ///
    /// The error's [kind](crate::ErrorKind) says which step failed. A panic is an internal error,
    /// and a call that needs confirmation fails as `Unconfirmed`.
    pub async fn execute(self) -> Result<Outcome, CallError> {
        let mut execution = Execution::new(self);
        match execution.prepare().await {
            Ok(None) => execution.run().await,
            Ok(Some(text)) => Err(Box::pin(Question { execution, text }.unconfirmed()).await),
            Err(error) => Err(Box::pin(execution.fail(error)).await),
        }
    }

    /// Does everything that comes before the tool's body: it checks the permission and the limits,
    /// runs the input subscribers, applies defaults, validates, loads entities and runs refiners.
    ///
    /// # Errors
    ///
    /// If one of those steps fails, which ends the call.
    pub async fn prepare(self) -> Result<Preparation, CallError> {
        let mut execution = Execution::new(self);
        match execution.prepare().await {
            Ok(None) => Ok(Preparation::Ready(Prepared(execution))),
            Ok(Some(text)) => Ok(Preparation::Question(Question { execution, text })),
            Err(error) => Err(Box::pin(execution.fail(error)).await),
        }
    }
}

impl Prepared {
    /// Runs the tool, checks its outputs, and runs the remaining subscribers.
    ///
    /// # Errors
    ///
    /// If the tool or a subscriber fails, or the call's signal is raised.
    pub async fn run(self) -> Result<Outcome, CallError> {
        self.0.run().await
    }
}

impl Question {
    /// The text to show to the person. It names the tool and lists its inputs, with entities shown
    /// by their labels and sensitive values masked.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The context of the call.
    pub fn context(&self) -> &Context {
        &self.execution.call.cx
    }

    /// Returns the confirmed call, which you prepare or execute again.
    ///
    /// The call keeps the defaults that were computed for this question, so it runs with the values
    /// that the person saw. Entities are loaded and checked again, because time has passed.
    pub fn confirm(self) -> Call {
        let Execution { call, arguments, .. } = self.execution;
        Call { pinned: arguments.document.pinned, ..call.confirmed() }
    }

    /// Serializes the computed defaults, for a connector that receives the answer in a later
    /// request. Pass the text to [`Call::pin`] then. Sensitive values are left out and are computed
    /// again, so the text can be stored. It may hold locked values, so do not send it to the caller.
    pub fn pinned(&self) -> String {
        self.execution.arguments.document.pinned.as_ref().map(|it| it.to_text()).unwrap_or_default()
    }

    /// Ends the call with `error`, without running the tool.
    pub async fn refuse(self, error: Error) -> CallError {
        self.execution.fail(error.into()).await
    }

    /// Ends the call with the standard [`Unconfirmed`](crate::ErrorKind::Unconfirmed) error.
    pub async fn unconfirmed(self) -> CallError {
        self.execution.fail(Error::unconfirmed(self.execution.call.name(), self.text).into()).await
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prepared").field(&self.0.call).finish()
    }
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Question").field(&self.text).finish()
    }
}
