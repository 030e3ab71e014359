//! Moves work that may block to tokio's blocking threads, on behalf of the [`Runner`].
//!
//! Waking a thread costs many times more than running a short tool. So jobs wait in a queue, and
//! only one new thread is requested at a time. A thread that takes a job while other jobs are
//! waiting requests the next thread before it starts, so no job waits behind a slow one.
//!
//! [`Runner`]: crate::Runner

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::runtime::Handle;
use tokio::task::JoinHandle;

type Job = Box<dyn FnOnce() + Send>;

/// Runs `future` to completion on a blocking thread, even if the returned handle is dropped.
pub(super) fn spawn<T: Send + 'static>(
    future: impl Future<Output = T> + Send + 'static,
) -> JoinHandle<T> {
    let handle = Handle::current();
    tokio::task::spawn_blocking(move || handle.block_on(future))
}

/// A queue of jobs for tokio's blocking threads. Clones share the queue.
#[derive(Clone, Default)]
pub(super) struct BlockingQueue(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    /// Whether a thread has been requested and has not started yet.
    is_thread_requested: bool,
}

impl BlockingQueue {
    pub fn push(&self, job: impl FnOnce() + Send + 'static) {
        let mut state = self.state();
        state.jobs.push_back(Box::new(job));
        self.request_thread(state);
    }

    fn pop(&self) -> Option<Job> {
        let mut state = self.state();
        let job = state.jobs.pop_front();
        self.request_thread(state);
        job
    }

    fn request_thread(&self, mut state: MutexGuard<'_, State>) {
        if state.jobs.is_empty() || std::mem::replace(&mut state.is_thread_requested, true) {
            return;
        }
        drop(state);
        let request = ThreadRequest(self.clone());
        tokio::task::spawn_blocking(move || {
            let queue = request.0.clone();
            drop(request);
            while let Some(job) = queue.pop() {
                job();
            }
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A pending request for a thread. It is dropped when the thread starts, or when a runtime that is
/// shutting down discards the request.
struct ThreadRequest(BlockingQueue);

impl Drop for ThreadRequest {
    fn drop(&mut self) {
        self.0.state().is_thread_requested = false;
    }
}

impl std::fmt::Debug for BlockingQueue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BlockingQueue").finish_non_exhaustive()
    }
}
