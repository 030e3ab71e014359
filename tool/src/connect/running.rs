//! A round that the [`Runner`](crate::Runner) has started: its deadline, and what happens to it
//! when the caller stops waiting.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

use super::future::BoxFuture;
use super::round::Round;
use super::turns::Turn;

use crate::{CallError, Error, ErrorKind, Signal};

/// The time limit of one round.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    started: Instant,
    timeout: Option<Duration>,
}

impl Deadline {
    pub fn after(timeout: Option<Duration>) -> Self {
        Self { started: Instant::now(), timeout }
    }

    /// Runs `work`, and fails with `TimedOut` if the deadline passes first.
    pub async fn limit<T>(self, work: impl Future<Output = T>) -> Result<T, Error> {
        let Some(timeout) = self.timeout else { return Ok(work.await) };
        let remaining = timeout.saturating_sub(self.started.elapsed());
        tokio::time::timeout(remaining, work).await.map_err(|_| {
            Error::new(ErrorKind::TimedOut, format_args!("the call took more than {timeout:?}"))
        })
    }
}

/// A round's future, and what the round holds until that future completes.
pub(super) struct Work {
    pub future: BoxFuture<'static, Result<Round, CallError>>,
    /// The round's permit from the limit on calls in flight. This is `None` for a sync tool, whose
    /// thread holds the permit.
    pub slot: Option<OwnedSemaphorePermit>,
    pub turn: Option<Turn>,
}

/// A round in progress. If it is dropped unfinished, it is cancelled and ends in the background.
pub(super) struct Running {
    work: Option<Work>,
    signal: Signal,
    deadline: Deadline,
}

impl Running {
    pub fn new(work: Work, signal: Signal, deadline: Deadline) -> Self {
        Self { work: Some(work), signal, deadline }
    }

    /// Waits for the round to end, or for its deadline. `modifies` says whether the tool writes.
    pub async fn finish(mut self, modifies: bool) -> Result<Round, CallError> {
        // Most calls end without waiting, and so need no timer.
        match self.poll_once().await {
            Poll::Ready(result) => result,
            Poll::Pending => Box::pin(self.finish_with_timer(modifies)).await,
        }
    }

    async fn finish_with_timer(&mut self, modifies: bool) -> Result<Round, CallError> {
        let timed_out = match self.deadline.limit(poll_fn(|cx| self.poll(cx))).await {
            Ok(result) => return result,
            Err(timed_out) => timed_out,
        };
        self.signal.time_out();
        if let Poll::Ready(result) = self.poll_once().await {
            return result;
        }
        let error = CallError::from(timed_out).after_start();
        Err(if modifies {
            error.with_note("it may still complete, so look before you retry")
        } else {
            error
        })
    }

    async fn poll_once(&mut self) -> Poll<Result<Round, CallError>> {
        poll_fn(|cx| Poll::Ready(self.poll(cx))).await
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<Round, CallError>> {
        let polled = self.work.as_mut().map_or(Poll::Pending, |work| work.future.as_mut().poll(cx));
        self.work.take_if(|_| polled.is_ready());
        polled
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some(Work { mut future, slot, turn }) = self.work.take() else { return };
        self.signal.cancel();
        // Without a tokio runtime the program is exiting, and nothing more can run.
        let Ok(handle) = Handle::try_current() else { return };
        let deadline = self.deadline;
        handle.spawn(async move {
            if deadline.limit(&mut future).await.is_err() {
                turn.iter().for_each(Turn::mark_overdue);
                drop(future.await);
            }
            drop(slot);
        });
    }
}
