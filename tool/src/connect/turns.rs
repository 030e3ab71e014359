//! A first-in, first-out queue that runs the writes (calls of modifying tools) on one connection
//! one at a time.
//!
//! A transport joins the queue while it reads a request, which fixes the order, and passes the
//! [`Turn`] to the [`Runner`](crate::Runner) with the call. A tokio mutex cannot do this, because
//! it orders tasks by when they are first polled.
#![cfg_attr(not(feature = "mcp"), allow(dead_code, reason = "only MCP on stdio has a queue"))]

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use crate::{Error, Result};

/// The queue of one connection. Clones share the queue.
#[derive(Clone, Default)]
pub(super) struct WriteQueue(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Every `Turn` that has not been dropped, by its number, with the waker of the task that waits
    /// for it. Only the first turn's write may run.
    turns: BTreeMap<u64, Option<Waker>>,
    next_number: u64,
    /// Whether the first turn's write is still running after its deadline.
    is_overdue: bool,
    is_closed: bool,
}

impl WriteQueue {
    /// Takes the last place in the queue.
    pub fn join(&self) -> Turn {
        let mut state = self.state();
        let number = state.next_number;
        state.next_number += 1;
        state.turns.insert(number, None);
        Turn { queue: self.clone(), number }
    }

    /// Cancels every write that has not started, now and in future.
    pub fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.wake_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn is_first(&self, number: u64) -> bool {
        self.turns.keys().next() == Some(&number)
    }

    fn wake_all(&mut self) {
        self.turns.values_mut().filter_map(Option::take).for_each(Waker::wake);
    }
}

/// A place in a [`WriteQueue`]. Dropping it lets the next write run.
pub(super) struct Turn {
    queue: WriteQueue,
    number: u64,
}

impl Turn {
    pub fn queue(&self) -> WriteQueue {
        self.queue.clone()
    }

    /// Whether the write may start without waiting.
    pub fn is_ready(&self) -> bool {
        let state = self.queue.state();
        !state.is_closed && state.is_first(self.number)
    }

    /// Waits until every earlier write has ended. Fails if an earlier write is still running after
    /// its deadline, or if the queue is closed.
    pub async fn wait(&self) -> Result<()> {
        poll_fn(|cx| {
            let mut state = self.queue.state();
            if state.is_closed {
                Poll::Ready(Err(Error::cancelled()))
            } else if state.is_first(self.number) {
                Poll::Ready(Ok(()))
            } else if state.is_overdue {
                Poll::Ready(Err(Error::unavailable(
                    "an earlier write timed out and is still running, so this call did not run; \
                     try again when that write has ended",
                )))
            } else {
                state.turns.insert(self.number, Some(cx.waker().clone()));
                Poll::Pending
            }
        })
        .await
    }

    /// Records that this turn's write is still running after its deadline. Later writes fail until
    /// the turn is dropped: running them would break the order, and the wait might never end.
    pub fn mark_overdue(&self) {
        let mut state = self.queue.state();
        state.is_overdue = true;
        state.wake_all();
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.queue.state();
        let was_first = state.is_first(self.number);
        state.turns.remove(&self.number);
        if was_first {
            state.is_overdue = false;
            if let Some(next) = state.turns.values_mut().next().and_then(Option::take) {
                next.wake();
            }
        }
    }
}
