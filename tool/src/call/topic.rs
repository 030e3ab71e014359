//! What a question is about, and the answers that it can get.

use crate::{InputDefinition, Roots, Value};

/// What a [`Question`](crate::Question) asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Topic {
    /// Whether a destructive tool may run. This is always a call's last question.
    Confirmation,
    /// The value of an `ask` input. The definition is the one that the input's refiner returned.
    Input(InputDefinition),
    /// The client's roots. This question is raised only if the call [requests the roots](crate::Call::request_roots).
    Roots,
}

/// The answer to a [`Question`](crate::Question). `true` converts to `Confirmed`, and `false` to
/// `Declined`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// The person lets the destructive tool run.
    Confirmed,
    /// The person said no, or cannot be asked.
    Declined,
    /// The value of the input. If it is not valid, the question is asked again.
    Value(Value),
    /// The client's roots.
    Roots(Roots),
}

impl From<bool> for Answer {
    fn from(is_confirmed: bool) -> Self {
        if is_confirmed { Self::Confirmed } else { Self::Declined }
    }
}

/// A question that preparing a call has raised.
pub(super) struct Pending {
    pub topic: Topic,
    pub text: String,
    /// Whether the question is asked again, because its answer was not valid.
    pub is_repeated: bool,
}

impl Pending {
    pub fn new(topic: Topic, text: String) -> Box<Self> {
        Box::new(Self { topic, text, is_repeated: false })
    }
}
