//! Cancellation that works on any executor.

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::task::{Poll, Waker};

use super::error::ErrorKind;
use super::sync::lock;

/// Stops a call from outside. Give a clone to [`Call::signal`](crate::Call::signal).
///
/// If the tool has not started, the call ends at once. A read-only tool's future is dropped. A
/// modifying tool runs to its end, so that no write is left half done, but it can see the signal
/// through its [`Context`](crate::Context).
#[derive(Clone, Debug, Default)]
pub struct Signal(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    reason: OnceLock<ErrorKind>,
    waiting: Mutex<Vec<Waker>>,
    /// The signals that are raised together with this one.
    followers: Mutex<Vec<Weak<Shared>>>,
    /// Keeps alive the signals that this one follows, which may follow others in turn.
    _leaders: Vec<Signal>,
}

impl Signal {
    /// Creates a signal that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the signal because the caller no longer wants the result.
    pub fn cancel(&self) {
        self.raise(ErrorKind::Cancelled);
    }

    /// Raises the signal because the deadline has passed.
    pub fn time_out(&self) {
        self.raise(ErrorKind::TimedOut);
    }

    /// Raises the signal because the server is too busy. The call then ends as
    /// [`Unavailable`](ErrorKind::Unavailable).
    pub fn turn_away(&self) {
        self.raise(ErrorKind::Unavailable);
    }

    /// Whether the signal has been raised.
    pub fn is_raised(&self) -> bool {
        self.reason().is_some()
    }

    /// Waits until the signal is raised.
    pub async fn raised(&self) {
        std::future::poll_fn(|cx| {
            self.wake_when_raised(cx.waker());
            if self.is_raised() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Returns a signal that is raised when either of the two is.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let either = Self(Arc::new(Shared {
            _leaders: vec![self.clone(), other.clone()],
            ..Shared::default()
        }));
        for signal in [self, other] {
            let mut followers = lock(&signal.0.followers);
            followers.retain(|follower| follower.strong_count() > 0);
            followers.push(Arc::downgrade(&either.0));
            signal.reason().into_iter().for_each(|reason| either.raise(reason));
        }
        either
    }

    fn raise(&self, reason: ErrorKind) {
        self.0.reason.get_or_init(|| reason);
        let followers = std::mem::take(&mut *lock(&self.0.followers));
        followers.iter().filter_map(Weak::upgrade).for_each(|it| Self(it).raise(reason));
        let waiting = std::mem::take(&mut *lock(&self.0.waiting));
        waiting.into_iter().for_each(Waker::wake);
    }

    pub(crate) fn reason(&self) -> Option<ErrorKind> {
        self.0.reason.get().copied()
    }

    /// Registers `waker` to be woken when the signal is raised. Check [`reason`](Self::reason) afterwards,
    /// because the signal may be raised already.
    pub(crate) fn wake_when_raised(&self, waker: &Waker) {
        let mut waiting = lock(&self.0.waiting);
        if !waiting.iter().any(|known| known.will_wake(waker)) {
            waiting.push(waker.clone());
        }
    }
}
