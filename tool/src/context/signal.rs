use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Poll, Waker};

use super::ErrorKind;

/// Stops a call from outside. Give a clone to [`Call::signal`](crate::Call::signal).
///
/// Before the tool starts, the call ends at once. A read-only tool's body is dropped. A modifying
/// tool is told through its [`Context`](crate::Context) and left to finish, so that no write is
/// cut in half.
#[derive(Clone, Debug, Default)]
pub struct Signal(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    reason: OnceLock<ErrorKind>,
    waiting: Mutex<Vec<Waker>>,
}

impl Signal {
    /// A signal that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the caller no longer wants the result.
    pub fn cancel(&self) {
        self.raise(ErrorKind::Cancelled);
    }

    /// Says that the deadline has passed.
    pub fn time_out(&self) {
        self.raise(ErrorKind::TimedOut);
    }

    /// Says that there is no room for the call, which then ends as
    /// [`Unavailable`](ErrorKind::Unavailable).
    pub fn turn_away(&self) {
        self.raise(ErrorKind::Unavailable);
    }

    /// Whether it was cancelled or timed out.
    pub fn is_raised(&self) -> bool {
        self.reason().is_some()
    }

    /// Waits until it is cancelled or timed out.
    pub async fn raised(&self) {
        std::future::poll_fn(|cx| {
            self.wake_when_raised(cx.waker());
            if self.is_raised() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    fn raise(&self, reason: ErrorKind) {
        self.0.reason.get_or_init(|| reason);
        let waiting = std::mem::take(&mut *self.waiting());
        waiting.into_iter().for_each(Waker::wake);
    }

    pub(crate) fn reason(&self) -> Option<ErrorKind> {
        self.0.reason.get().copied()
    }

    /// Look at [`reason`](Self::reason) after this, or a signal raised in between is missed.
    pub(crate) fn wake_when_raised(&self, waker: &Waker) {
        let mut waiting = self.waiting();
        if !waiting.iter().any(|known| known.will_wake(waker)) {
            waiting.push(waker.clone());
        }
    }

    fn waiting(&self) -> std::sync::MutexGuard<'_, Vec<Waker>> {
        self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
