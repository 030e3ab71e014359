//! The public steps of a call: prepare it, answer its question if it has one, and run it.

use std::fmt;

use super::execution::Execution;
use super::request::Call;
use super::topic::{Answer, Pending, Topic};
use crate::{CallError, Context, Error, Outcome, Value};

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

/// A call that waits for an answer, such as a confirmation or the value of an `ask` input. The tool
/// has not started. A call has one question at a time, and is prepared again after each answer.
///
/// [`Finished`](crate::event::Finished) has not fired yet. It fires once, when the answered call ends or when
/// you refuse the question. It does not fire if you drop the question.
///
/// ```
/// use tool::{Answer, Call, CallError, Outcome, Preparation, Question};
///
/// async fn run(mut call: Call, ask: impl Fn(&Question) -> Answer) -> Result<Outcome, CallError> {
///     loop {
///         let question = match call.prepare().await? {
///             Preparation::Ready(prepared) => return prepared.run().await,
///             Preparation::Question(question) => question,
///         };
///         let answer = ask(&question);
///         if !question.accepts(&answer) {
///             return Err(question.unconfirmed().await);
///         }
///         call = question.answer(answer);
///     }
/// }
/// ```
#[must_use = "end the call with `answer`, `refuse` or `unconfirmed`"]
pub struct Question {
    execution: Execution,
    pending: Box<Pending>,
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
    /// and a call that cannot run without an answer fails as `Unconfirmed`.
    pub async fn execute(self) -> Result<Outcome, CallError> {
        let mut execution = Execution::new(self);
        match execution.prepare().await {
            Ok(None) => execution.run().await,
            Ok(Some(pending)) => Box::pin(Question::new(execution, pending).decline_all()).await,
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
            Ok(Some(pending)) => Ok(Preparation::Question(Question::new(execution, pending))),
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
    fn new(mut execution: Execution, pending: Box<Pending>) -> Self {
        let answers = execution.call.answers.get_or_insert_default();
        answers.invalid = if pending.is_repeated { answers.invalid + 1 } else { 0 };
        match &pending.topic {
            Topic::Confirmation => answers.are_final = true,
            Topic::Input(input) => answers.remove(input.name()),
            Topic::Roots => {}
        }
        Self { execution, pending }
    }

    /// Declines each question and then runs the tool, for a call that has nobody to ask. Fails if a question
    /// cannot be declined.
    async fn decline_all(mut self) -> Result<Outcome, CallError> {
        while self.accepts(&Answer::Declined) {
            self = match self.answer(Answer::Declined).prepare().await? {
                Preparation::Ready(prepared) => return prepared.run().await,
                Preparation::Question(next) => next,
            };
        }
        Err(self.unconfirmed().await)
    }

    /// What the question asks for.
    pub fn topic(&self) -> &Topic {
        &self.pending.topic
    }

    /// The text to show to the person.
    ///
    /// For a confirmation, it names the tool and lists its inputs, with entities shown by their labels and
    /// sensitive values masked. For an input, the text is the input's description, followed by the error if
    /// the last answer was invalid.
    pub fn text(&self) -> &str {
        &self.pending.text
    }

    /// The context of the call.
    pub fn context(&self) -> &Context {
        &self.execution.call.cx
    }

    /// Whether `answer` lets the call continue. An input that [can be
    /// declined](crate::InputDefinition::can_be_declined) accepts any answer, and treats any answer other
    /// than a value as declining.
    pub fn accepts(&self, answer: &Answer) -> bool {
        match (self.topic(), answer) {
            (Topic::Confirmation, Answer::Confirmed)
            | (Topic::Input(_), Answer::Value(_))
            | (Topic::Roots, Answer::Roots(_)) => true,
            (Topic::Input(input), _) => input.can_be_declined(),
            _ => false,
        }
    }

    /// Returns the answered call, which you prepare or execute again. If the question does not
    /// [accept](Self::accepts) the answer, the call asks it again.
    ///
    /// The call keeps the defaults that were computed for this question, so it runs with the values
    /// that the person saw. Entities are loaded and checked again, because time has passed.
    pub fn answer(self, answer: impl Into<Answer>) -> Call {
        let Execution { call, arguments, .. } = self.execution;
        let call = Call { pinned: arguments.document.pinned, ..call };
        match (self.pending.topic, answer.into()) {
            (Topic::Confirmation, Answer::Confirmed) => call.confirmed(),
            (Topic::Input(input), Answer::Value(value)) => call.answer(input.name(), value),
            (Topic::Input(it), _) if it.can_be_declined() => call.answer(it.name(), Value::Null),
            (Topic::Roots, Answer::Roots(roots)) => call.roots(roots),
            _ => call,
        }
    }

    /// Answers with [`Answer::Confirmed`].
    pub fn confirm(self) -> Call {
        self.answer(Answer::Confirmed)
    }

    /// Serializes the computed defaults and the earlier answers, for a connector that receives the answer in
    /// a later request. In that request, pass the text to [`Call::pin`]. Sensitive values are left out and
    /// are computed again, so the text can be stored. The text may hold locked values, so do not send it to
    /// the caller.
    pub fn pinned(&self) -> String {
        let Execution { call, arguments, .. } = &self.execution;
        let defaults = arguments.document.pinned.as_ref().map(|it| it.to_text());
        let answers = call.answers.as_ref().map(|it| it.to_text(call.cx.roots.as_ref()));
        [defaults, answers].map(Option::unwrap_or_default).join("\n")
    }

    /// Ends the call with `error`, without running the tool.
    pub async fn refuse(self, error: Error) -> CallError {
        self.execution.fail(error.into()).await
    }

    /// Ends the call with the standard [`Unconfirmed`](crate::ErrorKind::Unconfirmed) error.
    pub async fn unconfirmed(self) -> CallError {
        let (tool, Pending { topic, text, .. }) = (self.execution.call.name(), *self.pending);
        let message = match topic {
            Topic::Confirmation => format!("{tool} is destructive, and the call was not confirmed"),
            Topic::Input(_) => format!("{tool} cannot run without the user's answer to {text:?}"),
            Topic::Roots => format!("{tool} cannot run without the client's roots"),
        };
        self.execution.fail(Error::unconfirmed(message, text).into()).await
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prepared").field(&self.0.call).finish()
    }
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Question").field(&self.text()).finish()
    }
}
