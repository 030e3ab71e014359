//! Runs calls on tokio for every connector.
//!
//! The rest of the crate has no executor and no timer. [`Runner`] adds a deadline, a limit on the
//! calls in flight, threads for sync tools, and the loop that asks a person a call's questions.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore, oneshot};

use super::blocking::{self, BlockingQueue};
use super::future::run_until;
use super::round::{OpenQuestion, Round};
use super::running::{Deadline, Running, Work};
use super::turns::{Turn, WriteQueue};
use crate::{Answer, Call, CallError, Error, ErrorKind, Outcome, Question, Signal, ToolDefinition};

/// Runs calls on tokio as every connector does: with a deadline, with a limit on the calls in
/// flight, and with sync tools off the executor's threads. Clones share the limit.
#[derive(Clone, Debug)]
pub struct Runner {
    timeout: Option<Duration>,
    max_calls: u32,
    slots: Arc<Semaphore>,
    blocking: BlockingQueue,
    /// Limits how many calls that never started may be waiting for their `Finished` event.
    report_backlog: Arc<Semaphore>,
    /// Ensures that `Finished` fires for only one of those calls at a time.
    report_lock: Arc<Semaphore>,
    draining: Arc<Notify>,
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

impl Runner {
    /// Creates a runner that gives each call 5 minutes, and runs up to 500 calls concurrently.
    #[must_use]
    pub fn new() -> Self {
        // This is below tokio's 512 blocking threads, so that no sync tool waits for another.
        let max_calls = 500;
        Self {
            timeout: Some(Duration::from_secs(300)),
            max_calls,
            slots: Semaphore::new(max_calls as usize).into(),
            blocking: BlockingQueue::default(),
            report_backlog: Semaphore::new(1000).into(),
            report_lock: Semaphore::new(1).into(),
            draining: Arc::default(),
        }
    }

    /// Sets the deadline for tools that have no `timeout` of their own. `None` means no deadline.
    #[must_use]
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Sets how many calls may be in flight. Further calls fail as
    /// [`Unavailable`](ErrorKind::Unavailable).
    #[must_use]
    pub fn max_calls(self, max_calls: u32) -> Self {
        Self { max_calls, slots: Semaphore::new(max_calls as usize).into(), ..self }
    }

    /// Runs `call`. Dropping the future cancels the call, as does a [signal](Call::signal) that the
    /// call already has.
    ///
    /// A modifying tool that is cancelled or out of time continues in the background, and counts
    /// as a call in flight until it ends.
    ///
    /// # Errors
    ///
    /// Fails like [`Call::execute`], and also if the runner is full or the deadline passes.
    pub async fn run(&self, call: Call) -> Result<Outcome, CallError> {
        match self.run_round(call, None).await? {
            Round::Done(outcome) => Ok(outcome),
            Round::Question(question) => {
                let decline = |_: &Question| std::future::ready(Ok(Answer::Declined));
                Box::pin(self.ask_until_done(question, None, decline)).await
            }
        }
    }

    /// Runs `call` like [`run`](Self::run), and calls `ask` for each of its questions. `ask`
    /// returns an [`Answer`], or a `bool` if it only handles confirmations.
    ///
    /// | `ask` returns | The call |
    /// |---|---|
    /// | an answer that the question [accepts](Question::accepts) | continues with the inputs that the question showed |
    /// | any other answer | fails as [`Unconfirmed`](ErrorKind::Unconfirmed) |
    /// | `Err(error)` | fails with `error` |
    ///
    /// While the question is open, the call has no deadline and does not count as in flight, but
    /// it can be cancelled. The deadline starts again after the answer.
    /// [`Finished`](crate::event::Finished) fires once, however the call ends.
    ///
    /// ```
    /// # async fn show_dialog(_: String) -> bool { true }
    /// # async fn example(call: tool::Call) -> Result<tool::Outcome, tool::CallError> {
    /// let ask = |question: &tool::Question| {
    ///     let text = question.text().to_owned();
    ///     async move { Ok(show_dialog(text).await) }
    /// };
    /// tool::Runner::new().run_asking(call, ask).await
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails like [`run`](Self::run), and also if a question gets no answer that it accepts.
    pub async fn run_asking<F: Future<Output = Result<A, Error>>, A: Into<Answer>>(
        &self,
        call: Call,
        ask: impl FnMut(&Question) -> F,
    ) -> Result<Outcome, CallError> {
        self.run_asking_in_turn(call, None, ask).await
    }

    /// Waits until no call is in flight. Calls that arrive in the meantime are refused.
    ///
    /// This also ends the MCP notification streams and open questions of an HTTP server that has
    /// this runner, because they would keep the server from shutting down.
    pub async fn drain(&self) {
        self.draining.notify_waiters();
        drop(self.slots.acquire_many(self.max_calls).await);
    }

    /// Completes at the next [`drain`](Self::drain).
    #[cfg(all(feature = "mcp", feature = "http"))]
    pub(super) fn draining(&self) -> impl Future<Output = ()> + Send {
        self.draining.notified()
    }

    /// Like [`run_asking`](Self::run_asking), for a call that may have to wait for earlier writes
    /// in a `WriteQueue`. The call leaves the queue while its question is open, and then joins the
    /// back of the queue.
    pub(super) async fn run_asking_in_turn<
        F: Future<Output = Result<A, Error>>,
        A: Into<Answer>,
    >(
        &self,
        call: Call,
        turn: Option<Turn>,
        ask: impl FnMut(&Question) -> F,
    ) -> Result<Outcome, CallError> {
        let queue = turn.as_ref().map(Turn::queue);
        match self.run_round(call, turn).await? {
            Round::Done(outcome) => Ok(outcome),
            Round::Question(question) => Box::pin(self.ask_until_done(question, queue, ask)).await,
        }
    }

    /// Asks `question` and every later question of its call, and then runs the tool.
    async fn ask_until_done<F: Future<Output = Result<A, Error>>, A: Into<Answer>>(
        &self,
        mut question: OpenQuestion,
        queue: Option<WriteQueue>,
        mut ask: impl FnMut(&Question) -> F,
    ) -> Result<Outcome, CallError> {
        loop {
            let answer = run_until(question.context().cancelled(), ask(&question)).await;
            let call = match answer.map_or_else(|| Err(Error::cancelled()), |it| it.map(A::into)) {
                Ok(answer) if question.accepts(&answer) => question.into_inner().answer(answer),
                Ok(_) => return Err(question.unconfirmed().await),
                Err(error) => return Err(question.refuse(error).await),
            };
            question = match self.run_round(call, queue.as_ref().map(WriteQueue::join)).await? {
                Round::Done(outcome) => return Ok(outcome),
                Round::Question(next) => next,
            };
        }
    }

    /// Runs `call` until it ends or has a question. A connector that receives the answer in a later
    /// request uses this, and keeps the question in the store until then.
    pub(super) fn run_round(
        &self,
        call: Call,
        turn: Option<Turn>,
    ) -> impl Future<Output = Result<Round, CallError>> {
        self.supervise(call, turn, Round::run)
    }

    /// Ends a call that a person refused, when the refusal arrives in a later request than the
    /// question. The call is prepared again so that `Finished` sees its inputs and `error`. The
    /// tool never runs, even if `Runtime::replace` has since removed its need for a confirmation.
    #[cfg(any(feature = "mcp", feature = "explorer"))]
    pub(super) async fn refuse(&self, call: Call, error: Error) -> Result<Round, CallError> {
        let refuse = |call: Call| async move {
            match call.prepare().await? {
                crate::Preparation::Question(question) => Err(question.refuse(error).await),
                crate::Preparation::Ready(_) => Err(error.into()),
            }
        };
        self.supervise(call, None, refuse).await
    }

    /// Runs [`Call::definition`] within the deadline and the limit on calls. It runs on a blocking
    /// thread, because a refiner may block, and counts as a call until that thread is free.
    #[cfg(any(feature = "mcp", feature = "explorer"))]
    pub(super) async fn definition(&self, call: Call) -> Result<ToolDefinition, CallError> {
        struct CancelOnDrop(Signal);

        impl Drop for CancelOnDrop {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }

        let deadline = self.deadline(call.tool());
        let slot = Arc::clone(&self.slots).try_acquire_owned().map_err(|_| too_many_calls())?;
        let (signal, (mut sender, result)) = (CancelOnDrop(Signal::new()), oneshot::channel());
        let call = call.signal(signal.0.clone());
        blocking::spawn(async move {
            let refined = run_until(sender.closed(), call.definition()).await;
            drop(slot);
            drop(refined.map(|refined| sender.send(refined)));
        });
        deadline.limit(result).await?.map_err(Error::from)?
    }

    fn deadline(&self, tool: Option<&ToolDefinition>) -> Deadline {
        Deadline::after(tool.and_then(ToolDefinition::timeout).or(self.timeout))
    }

    /// Runs `round` on `call` once its turn has come, within the deadline and the limit on calls.
    async fn supervise<F: Future<Output = Result<Round, CallError>> + Send + 'static>(
        &self,
        call: Call,
        turn: Option<Turn>,
        round: impl FnOnce(Call) -> F,
    ) -> Result<Round, CallError> {
        let tool = call.tool();
        let deadline = self.deadline(tool);
        let modifies = tool.is_some_and(|tool| !tool.operation().is_read_only());
        let is_async = tool.is_none_or(ToolDefinition::is_async);
        let signal = Signal::new();
        let mut call = call.signal(signal.clone());

        if let Some(turn) = turn.as_ref().filter(|turn| !turn.is_ready()) {
            call = Box::pin(self.wait_for_turn(call, turn, &signal, deadline)).await?;
        }
        let Ok(slot) = Arc::clone(&self.slots).try_acquire_owned() else {
            signal.turn_away();
            self.report_unstarted(call);
            return Err(too_many_calls().into());
        };
        let future = Box::pin(round(call));
        let work = if is_async {
            Work { future, slot: Some(slot), turn }
        } else {
            // The whole round moves to a thread, since a sync tool's loaders are likely to block too.
            let (handle, (sender, result)) = (Handle::current(), oneshot::channel());
            self.blocking.push(move || {
                let ended = handle.block_on(future);
                drop(slot);
                drop(sender.send(ended));
            });
            let future = Box::pin(async { result.await.map_err(Error::from)? });
            Work { future, slot: None, turn }
        };
        Running::new(work, signal, deadline).finish(modifies).await
    }

    /// Waits for earlier writes to end. A waiting call does not count as in flight, so it cannot
    /// cause read-only calls to be refused.
    async fn wait_for_turn(
        &self,
        call: Call,
        turn: &Turn,
        signal: &Signal,
        deadline: Deadline,
    ) -> Result<Call, Error> {
        let mut waiting = Waiting { runner: self, call: None, signal };
        let cancelled = waiting.call.insert(call).context().cancelled();
        let waited = deadline.limit(run_until(cancelled, turn.wait())).await;
        let waited = waited.and_then(|waited| waited.unwrap_or_else(|| Err(Error::cancelled())));
        match waited.as_ref().map_err(Error::kind) {
            Err(ErrorKind::TimedOut) => signal.time_out(),
            Err(ErrorKind::Unavailable) => signal.turn_away(),
            _ => {}
        }
        waited.map(|()| waiting.call.take().expect("the call was inserted above"))
    }

    /// Fires `Finished` for a call that never started, and whose signal is raised.
    ///
    /// A subscriber may block, and the server may be overloaded, so these reports run one at a time
    /// and off the executor. When the backlog is full, the call goes unreported.
    fn report_unstarted(&self, call: Call) {
        let Ok(handle) = Handle::try_current() else { return };
        let Ok(place) = Arc::clone(&self.report_backlog).try_acquire_owned() else { return };
        let (call, lock) = (call.json(""), Arc::clone(&self.report_lock));
        handle.spawn(async move {
            let _held = (place, lock.acquire().await);
            drop(blocking::spawn(call.execute()).await);
        });
    }
}

fn too_many_calls() -> Error {
    Error::unavailable("too many calls are running; try again shortly")
}

/// Holds a call while it waits for earlier writes, and fires `Finished` for the call if the wait
/// fails or is dropped.
struct Waiting<'a> {
    runner: &'a Runner,
    call: Option<Call>,
    signal: &'a Signal,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if let Some(call) = self.call.take() {
            // A signal keeps its first reason, so this does not overwrite a timeout.
            self.signal.cancel();
            self.runner.report_unstarted(call);
        }
    }
}
