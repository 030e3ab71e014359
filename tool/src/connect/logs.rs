//! Forwards the lines that a call logs to a client, in order and in bounded memory.
//!
//! A tool logs synchronously, from any thread, and must not wait for a slow client. So the lines
//! wait in a queue. When the queue is full, its oldest lines are dropped, because the end of a log
//! usually says how the work ended. The client is told how many lines were dropped.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use super::future::run_until;
use crate::{Call, LogLevel};

/// How many bytes may wait in one call's queue. A batch of the same size may also be in the process
/// of being sent to the client.
const CAPACITY: usize = 1 << 20;

/// The memory that a queued line needs in addition to its text.
const LINE_OVERHEAD: usize = 64;

struct Shared {
    queue: Mutex<Queue>,
    changed: Notify,
}

struct Queue {
    /// The least severe level that is queued, or `None` once no more lines are wanted.
    level: Option<LogLevel>,
    batch: Batch,
}

#[derive(Default)]
struct Batch {
    /// How many lines of each level were dropped before the first of `lines`.
    dropped: BTreeMap<LogLevel, u64>,
    lines: VecDeque<(LogLevel, String)>,
    bytes: usize,
}

/// Runs `call` with `run`, and passes each line that it logs to `send`. Returns after the last line
/// has been sent.
///
/// A line is sent if it is at least as severe as both `level` and the result of `stored_level`.
/// `stored_level` may have to read the store, so it is awaited only if the call logs.
pub(super) async fn forward<F: Future, R: Future>(
    call: Call,
    level: LogLevel,
    stored_level: impl Future<Output = Option<LogLevel>>,
    send: impl Fn(LogLevel, String) -> F,
    run: impl FnOnce(Call) -> R,
) -> R::Output {
    let queue = Mutex::new(Queue { level: Some(level), batch: Batch::default() });
    let shared = Arc::new(Shared { queue, changed: Notify::new() });
    let listener = Arc::clone(&shared);
    let mut running = pin!(run(call.on_log(move |level, line| listener.push(level, line))));
    let mut forwarding = pin!(async {
        shared.changed.notified().await;
        if shared.queue().batch.lines.is_empty() {
            return;
        }
        let Some(level) = stored_level.await.map(|stored| stored.max(level)) else {
            *shared.queue() = Queue { level: None, batch: Batch::default() };
            return;
        };
        shared.queue().level.iter_mut().for_each(|queued| *queued = level);
        loop {
            let (batch, is_last) = shared.take_batch();
            batch.send(level, &send).await;
            if is_last {
                return;
            }
            shared.changed.notified().await;
        }
    });
    let Some(result) = run_until(&mut forwarding, &mut running).await else { return running.await };
    shared.queue().level = None;
    shared.changed.notify_one();
    forwarding.await;
    result
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&self, level: LogLevel, line: &str) {
        let mut queue = self.queue();
        if queue.level.is_some_and(|least| level >= least) {
            queue.batch.push(level, line);
            self.changed.notify_one();
        }
    }

    /// Empties the queue. Also returns whether the call has ended, so that no line can follow.
    fn take_batch(&self) -> (Batch, bool) {
        let mut queue = self.queue();
        (take(&mut queue.batch), queue.level.is_none())
    }
}

impl Batch {
    /// Adds a line. A line that is larger than the whole queue is kept until the next one arrives.
    fn push(&mut self, level: LogLevel, line: &str) {
        self.bytes += line.len() + LINE_OVERHEAD;
        while self.bytes > CAPACITY
            && let Some((level, oldest)) = self.lines.pop_front()
        {
            self.bytes -= oldest.len() + LINE_OVERHEAD;
            *self.dropped.entry(level).or_default() += 1;
        }
        self.lines.push_back((level, line.to_owned()));
    }

    async fn send<F: Future>(self, least: LogLevel, send: &impl Fn(LogLevel, String) -> F) {
        let dropped: u64 = self.dropped.range(least..).map(|(_, count)| count).sum();
        if dropped > 0 {
            let notice = format!("log lines dropped because the client read too slowly: {dropped}");
            send(least.max(LogLevel::Warning), notice).await;
        }
        for (level, line) in self.lines {
            if level >= least {
                send(level, line).await;
            }
        }
    }
}
