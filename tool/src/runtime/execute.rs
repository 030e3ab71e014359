//! The call sequence. It is written here and nowhere else.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::task::{self, Poll};
use std::time::Instant;

use tracing::Instrument;

use super::delivery::Delivery;
use super::event::{Finished, Scope};
use super::intake::Intake;
use super::plan::Plan;
use super::subscriber::{AnyEvent, EventKind};
use super::{Call, Outcome, entities, question};
use crate::context::invoker::{Capability, Invoker};
use crate::context::{CallError, Error, ErrorKind, Result};
use crate::definition::{ToolData, ToolDefinition};
use crate::value::document::ROOT;
use crate::value::{Document, Invalid, Reader};

/// How far a call has come.
const PREPARING: u8 = 0;
const RUNNING: u8 = 1;
const RETURNED: u8 = 2;

impl Call {
    /// Runs the call: permission, limits, input subscribers, validation, entities, confirmation,
    /// the tool, output subscribers and [`Finished`].
    ///
    /// It needs no particular executor, has no timer, and runs a sync tool on the current thread.
    /// To stop it and still have `Finished` fire, raise its [`signal`](Self::signal) rather than
    /// drop it.
    ///
    /// # Errors
    ///
    /// With the [kind](ErrorKind) of the step that failed. A panic is an internal error.
    pub async fn execute(mut self) -> Result<Outcome, CallError> {
        let json = std::mem::take(&mut self.json);
        let (registry, view) = (&*self.registry, self.view());
        let stand_in;
        let (tool, plan) = match self.found() {
            Some(tool) => (&tool.views[view].definition, registry.plan(tool, view)),
            None => {
                stand_in = self.stand_in(self.name());
                (&stand_in.0, &stand_in.1)
            }
        };
        let span = tracing::info_span!(
            "tool",
            id = tool.id(),
            invoker = self.cx.invoker().map(Invoker::id),
            caller = self.cx.caller().name(),
        );
        let started = (!plan.on(EventKind::Finished).is_empty()).then(Instant::now);
        let scope = Scope { tool, cx: &self.cx };
        let sequence = Sequence { call: &self, scope, plan, stage: PREPARING.into() };
        let mut inputs = Document::default();
        let result = {
            // Pinned in place and with each rare step boxed, since a large future is slow to move.
            let mut work = pin!(sequence.run(json, &mut inputs));
            poll_fn(|cx| span.in_scope(|| sequence.poll(work.as_mut(), cx))).await
        };
        span.in_scope(|| {
            tracing::debug!(
                inputs = %inputs.masked(ROOT, &tool.0.inputs),
                error = result.as_ref().err().map(|error| error.kind().as_str()),
                "finished",
            );
        });
        if let Some(started) = started {
            let event = Finished {
                scope,
                inputs: &inputs,
                result: result.as_ref(),
                elapsed: started.elapsed(),
            };
            Box::pin(finish(plan, event).instrument(span)).await;
        }
        result
    }

    /// Lets `Finished` see the call of a tool that does not exist.
    fn stand_in(&self, name: &str) -> Box<(ToolDefinition, Plan)> {
        let data = ToolData::new(name, "There is no such tool.".to_owned(), Location::caller());
        let tool = ToolDefinition(Arc::new(data));
        let plan = Plan::new(&self.registry.subscribers, &tool, self.cx.invoker());
        Box::new((tool, plan))
    }
}

async fn finish(plan: &Plan, mut event: Finished<'_>) {
    for subscriber in plan.on(EventKind::Finished) {
        if let Err(error) = guarded(subscriber.notify(AnyEvent::Finished(&mut event))).await {
            // The call is over, so the failure can only be logged.
            let report = format!("subscriber `{}` failed: {error:?}", subscriber.name());
            drop(CallError::from(Error::from(report)));
        }
    }
}

/// Turns a panic within `future` into an internal error.
pub(crate) async fn guarded<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let mut future = pin!(future);
    poll_fn(|cx| poll_guarded(|| future.as_mut().poll(cx))).await
}

fn poll_guarded<T>(poll: impl FnOnce() -> Poll<Result<T>>) -> Poll<Result<T>> {
    catch_unwind(AssertUnwindSafe(poll)).unwrap_or_else(|panic: Box<dyn Any + Send>| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let text = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("(no message)");
        Poll::Ready(Err(format!("panicked: {text}").into()))
    })
}

struct Sequence<'a> {
    call: &'a Call,
    scope: Scope<'a>,
    plan: &'a Plan,
    stage: AtomicU8,
}

impl Sequence<'_> {
    async fn run(&self, json: Vec<u8>, inputs: &mut Document) -> Result<Outcome> {
        let Scope { tool: definition, cx } = self.scope;
        let tool = self.call.permitted()?;
        self.go_on()?;
        let told = match self.plan.told.get() {
            Some(told) => told,
            None => Box::pin(self.plan.told(definition, cx)).await?,
        };
        let intake = Intake { call: self.call, scope: self.scope, plan: self.plan };
        *inputs = intake.parse(json)?;
        let slots = match intake.check_untouched(inputs) {
            Some(findings) if self.plan.on(EventKind::PreInvoke).is_empty() => {
                findings.settle(inputs)?
            }
            findings => Box::pin(intake.accept(inputs, findings)).await?,
        };
        if !slots.is_empty() {
            Box::pin(entities::load(self.call, definition, inputs, slots)).await?;
        }
        if self.plan.unrefined.is_some() {
            Box::pin(intake.refine(inputs)).await?;
        }
        let must_ask = self.call.by_person
            || cx.invoker().is_some_and(|invoker| invoker.has(Capability::Confirmation));
        if definition.is_destructive() && must_ask && !self.call.confirmed {
            return Err(Error::unconfirmed(definition, &question::inputs(definition, inputs)));
        }
        self.go_on()?;

        self.stage.store(RUNNING, Relaxed);
        let step = (tool.run)(Reader { document: inputs, id: ROOT }, cx).map_err(|invalid| {
            self.stage.store(PREPARING, Relaxed);
            unreadable(definition, inputs, invalid)
        })?;
        let returned = step.get().await?;
        self.go_on()?;
        self.stage.store(RETURNED, Relaxed);
        let delivery = Delivery { scope: self.scope, plan: self.plan, told };
        let mut outcome = delivery.check(returned, tool.returns_struct)?;
        if delivery.transforms() {
            Box::pin(delivery.transform(&mut outcome)).await?;
        }
        Ok(outcome)
    }

    /// Polls `work`, which also ends if it panics, or may be stopped and is.
    fn poll(
        &self,
        work: Pin<&mut impl Future<Output = Result<Outcome>>>,
        cx: &mut task::Context<'_>,
    ) -> Poll<Result<Outcome, CallError>> {
        let mut polled = poll_guarded(|| work.poll(cx));
        if let (Poll::Pending, Some(signal)) = (&polled, &self.scope.cx.signal) {
            signal.wake_when_raised(cx.waker());
            polled = self.stop().map_or(Poll::Pending, |stop| Poll::Ready(Err(stop)));
        }
        polled.map_err(|error| self.explain(error))
    }

    fn go_on(&self) -> Result<()> {
        self.stop().map_or(Ok(()), Err)
    }

    /// The error to end with, if the signal is raised and no write is under way.
    fn stop(&self) -> Option<Error> {
        let reason = self.scope.cx.signal.as_ref()?.reason()?;
        let writing =
            self.stage.load(Relaxed) != PREPARING && !self.scope.tool.operation().is_read_only();
        (!writing).then(|| match reason {
            ErrorKind::TimedOut => Error::new(reason, "the call ran out of time"),
            ErrorKind::Unavailable => Error::busy(),
            _ => Error::cancelled(),
        })
    }

    /// Masks an internal error, and says that the tool ran where its own words do not.
    fn explain(&self, error: Error) -> CallError {
        let (stage, kind) = (self.stage.load(Relaxed), error.kind());
        let error = CallError::new(error, stage != PREPARING);
        if stage == RETURNED || (stage == RUNNING && kind == ErrorKind::Internal) {
            error.note("the tool did run")
        } else {
            error
        }
    }
}

/// The complaint of a hand-written input that could not be tried during validation.
fn unreadable(tool: &ToolDefinition, inputs: &Document, invalid: Invalid) -> Error {
    let (id, complaint) = *invalid.0;
    let trace = inputs.trace(id, &tool.0.inputs);
    if trace.is_unknown {
        return format!("the locked input `{}` cannot be read", inputs.path(id)).into();
    }
    let complaint = if trace.is_secret { "expected a valid value" } else { &complaint };
    Error::invalid(inputs.path(trace.shown), complaint)
}
