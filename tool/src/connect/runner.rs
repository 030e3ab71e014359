use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::Instant;

use super::blocking::Blocking;
use crate::connect::BoxFuture;
use crate::{Call, CallError, Error, ErrorKind, Outcome, Signal, ToolDefinition};

type Work = BoxFuture<'static, Result<Outcome, CallError>>;

/// Runs calls on tokio as every connector does: with a deadline, with a bound on the calls in
/// flight, and with sync tools off the executor's threads. Its clones share the bound.
#[derive(Clone, Debug)]
pub struct Runner {
    timeout: Option<Duration>,
    max_calls: u32,
    slots: Arc<Semaphore>,
    blocking: Blocking,
    /// The places in the queue of refused calls, and the turn at its head.
    refused: (Arc<Semaphore>, Arc<Semaphore>),
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

impl Runner {
    /// A runner that gives a call 5 minutes, and runs up to 500 at once.
    pub fn new() -> Self {
        // Below tokio's 512 blocking threads, so that no sync tool waits for another.
        let max_calls = 500;
        let slots = Arc::new(Semaphore::new(max_calls as usize));
        let refused = (Semaphore::new(1000).into(), Semaphore::new(1).into());
        Self {
            timeout: Some(Duration::from_secs(300)),
            max_calls,
            slots,
            blocking: Blocking::default(),
            refused,
        }
    }

    /// Sets the deadline of a tool that has no `timeout` of its own. `None` is no deadline.
    #[must_use]
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Sets how many calls may be in flight. One more is refused as
    /// [`Unavailable`](ErrorKind::Unavailable).
    #[must_use]
    pub fn max_calls(self, max_calls: u32) -> Self {
        Self { max_calls, slots: Arc::new(Semaphore::new(max_calls as usize)), ..self }
    }

    /// Runs `call`. Dropping the future cancels it.
    ///
    /// A modifying tool that is cancelled or out of time goes on in the background, and keeps its
    /// place among the calls in flight until it ends.
    ///
    /// # Errors
    ///
    /// As [`Call::execute`], and if the runner is full or the deadline passes.
    pub async fn run(&self, call: Call) -> Result<Outcome, CallError> {
        let started = Instant::now();
        let (timeout, modifies) = call
            .tool()
            .map_or((None, false), |tool| (tool.timeout(), !tool.operation().is_read_only()));
        let mut running = self.start(call)?;
        // Most calls end without waiting, and so need no timer.
        if let Poll::Ready(result) = running.poll_once().await {
            return result;
        }
        match timeout.or(self.timeout) {
            Some(timeout) => Box::pin(running.within(timeout, started, modifies)).await,
            None => running.finish().await,
        }
    }

    fn start(&self, call: Call) -> Result<Running, CallError> {
        let signal = Signal::new();
        let call = call.signal(signal.clone());
        let Ok(slot) = Arc::clone(&self.slots).try_acquire_owned() else {
            signal.turn_away();
            self.report(call);
            return Err(Error::busy().into());
        };
        if call.tool().is_none_or(ToolDefinition::is_async) {
            return Ok(Running { work: Some((Box::pin(call.execute()), Some(slot))), signal });
        }
        // The whole call moves, since a sync tool's loaders are likely to block as well.
        let (handle, (sender, result)) = (Handle::current(), oneshot::channel());
        self.blocking.run(move || {
            let ended = handle.block_on(call.execute());
            drop(slot);
            drop(sender.send(ended));
        });
        Ok(Running {
            work: Some((Box::pin(async { result.await.map_err(Error::from)? }), None)),
            signal,
        })
    }

    /// Lets `Finished` see a call that was turned away. A subscriber may block, and the server is
    /// full, so these go one at a time and off the executor, and a flood goes unreported.
    fn report(&self, call: Call) {
        let Ok(place) = Arc::clone(&self.refused.0).try_acquire_owned() else { return };
        let (call, turn) = (call.json(""), Arc::clone(&self.refused.1));
        tokio::spawn(async move {
            let (_held, handle) = ((place, turn.acquire().await), Handle::current());
            tokio::task::spawn_blocking(move || drop(handle.block_on(call.execute()))).await
        });
    }

    /// Waits until no call is in flight. Calls that arrive meanwhile are refused.
    pub async fn drain(&self) {
        drop(self.slots.acquire_many(self.max_calls).await);
    }
}

/// A call that, if dropped unfinished, is cancelled and left to end by itself.
struct Running {
    /// With its place among the calls in flight, unless its thread has that.
    work: Option<(Work, Option<OwnedSemaphorePermit>)>,
    signal: Signal,
}

impl Running {
    fn poll(&mut self, cx: &mut std::task::Context<'_>) -> Poll<Result<Outcome, CallError>> {
        let polled = self.work.as_mut().map_or(Poll::Pending, |(work, _)| work.as_mut().poll(cx));
        self.work.take_if(|_| polled.is_ready());
        polled
    }

    async fn finish(&mut self) -> Result<Outcome, CallError> {
        poll_fn(|cx| self.poll(cx)).await
    }

    async fn poll_once(&mut self) -> Poll<Result<Outcome, CallError>> {
        poll_fn(|cx| Poll::Ready(self.poll(cx))).await
    }

    async fn within(
        &mut self,
        timeout: Duration,
        started: Instant,
        modifies: bool,
    ) -> Result<Outcome, CallError> {
        let left = timeout.saturating_sub(started.elapsed());
        if let Ok(result) = tokio::time::timeout(left, self.finish()).await {
            return result;
        }
        self.signal.time_out();
        if let Poll::Ready(result) = self.poll_once().await {
            return result;
        }
        let error =
            Error::new(ErrorKind::TimedOut, format_args!("the call took more than {timeout:?}"));
        let error = CallError::from(error).after_start();
        Err(if modifies {
            error.with_note("it may still complete, so look before you retry")
        } else {
            error
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some((work, slot)) = self.work.take() {
            self.signal.cancel();
            // Without a runtime the program is ending anyway.
            drop(Handle::try_current().map(|handle| handle.spawn(async { (work.await, slot).0 })));
        }
    }
}
