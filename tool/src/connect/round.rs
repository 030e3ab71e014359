//! The result of one round of a call: an outcome, or a question for a person.
//!
//! The [`Runner`](crate::Runner) runs a call in rounds. Every round but the last ends with a
//! question, and the answer starts the next round, in the same request or in a later one.

use tokio::runtime::Handle;

use super::blocking;
use crate::{Call, CallError, Error, Outcome, Preparation, Question};

/// How a round ended, if it did not fail.
pub(super) enum Round {
    Done(Outcome),
    Question(OpenQuestion),
}

impl Round {
    /// Prepares `call`, and runs it unless it has a question.
    pub async fn run(call: Call) -> Result<Self, CallError> {
        match call.prepare().await? {
            Preparation::Ready(prepared) => prepared.run().await.map(Self::Done),
            Preparation::Question(question) => {
                Ok(Self::Question(OpenQuestion(Some(Box::new(question)))))
            }
        }
    }
}

/// A [`Question`] that ends its call as cancelled if it is dropped, so that `Finished` fires even
/// when a client goes away while a person is being asked.
///
/// The methods that end the call do so on a blocking thread, because a subscriber may block.
pub(super) struct OpenQuestion(Option<Box<Question>>);

impl OpenQuestion {
    /// Takes the question out. The caller becomes responsible for ending or resuming the call.
    pub fn into_inner(mut self) -> Question {
        *self.0.take().expect("only `into_inner` and `drop` take the question")
    }

    /// Ends the call with `error`.
    pub async fn refuse(self, error: Error) -> CallError {
        end(self.into_inner().refuse(error)).await
    }

    /// Ends the call with the standard `Unconfirmed` error.
    pub async fn unconfirmed(self) -> CallError {
        end(self.into_inner().unconfirmed()).await
    }
}

async fn end(ending: impl Future<Output = CallError> + Send + 'static) -> CallError {
    blocking::spawn(ending).await.unwrap_or_else(|why| Error::from(why).into())
}

impl std::ops::Deref for OpenQuestion {
    type Target = Question;

    fn deref(&self) -> &Question {
        self.0.as_ref().expect("only `into_inner` and `drop` take the question")
    }
}

impl Drop for OpenQuestion {
    fn drop(&mut self) {
        // Without a tokio runtime the program is exiting, and nothing more can run.
        if let Some(question) = self.0.take().filter(|_| Handle::try_current().is_ok()) {
            blocking::spawn(question.refuse(Error::cancelled()));
        }
    }
}
