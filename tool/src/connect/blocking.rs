//! Hands sync work to tokio's blocking threads, waking few of them.
//!
//! Waking a thread costs many times what a short tool does. So jobs queue, and one thread at a time
//! is sent for. A thread that takes a job while others wait sends for the next before it starts,
//! and so no job waits for a slow one.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Default)]
pub(super) struct Blocking(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    /// Whether a thread is on its way.
    has_sent: bool,
}

impl Blocking {
    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        let mut queue = self.queue();
        queue.jobs.push_back(Box::new(job));
        self.send_for_thread(queue);
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send_for_thread(&self, mut queue: MutexGuard<'_, Queue>) {
        if queue.jobs.is_empty() || std::mem::replace(&mut queue.has_sent, true) {
            return;
        }
        drop(queue);
        let on_its_way = OnItsWay(self.clone());
        tokio::task::spawn_blocking(move || {
            let this = on_its_way.0.clone();
            drop(on_its_way);
            while let Some(job) = this.take() {
                job();
            }
        });
    }

    fn take(&self) -> Option<Job> {
        let mut queue = self.queue();
        let job = queue.jobs.pop_front();
        self.send_for_thread(queue);
        job
    }
}

/// Dropped when the thread arrives, or when a runtime that is shutting down will send none.
struct OnItsWay(Blocking);

impl Drop for OnItsWay {
    fn drop(&mut self) {
        self.0.queue().has_sent = false;
    }
}

impl std::fmt::Debug for Blocking {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Blocking").finish_non_exhaustive()
    }
}
