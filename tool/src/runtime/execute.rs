//! The call sequence. It is written here and nowhere else.

use std::future::poll_fn;
use std::panic::Location;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::task::Poll;
use std::time::Instant;

use tracing::{Instrument, Span};

use super::delivery::Delivery;
use super::event::{Finished, Scope};
use super::intake::Intake;
use super::plan::Plan;
use super::subscriber::{AnyEvent, EventKind};
use super::{Call, Outcome, entities, question};
use crate::context::diagnostics::{catch_panics, poll_catching_panics};
use crate::context::invoker::{Capability, Invoker};
use crate::context::secrets::Secrets;
use crate::context::{CallError, Context, Error, ErrorKind, Result};
use crate::definition::{ToolData, ToolDefinition};
use crate::value::document::ROOT;
use crate::value::{Document, Invalid, Reader};

/// What [`Call::prepare`] returns.
#[derive(Debug)]
#[must_use]
pub enum Preparation {
    /// The tool can run.
    Ready(Prepared),
    /// A person must answer first.
    Question(Question),
}

/// A call whose inputs are valid, loaded and permitted. Only the tool itself is left to run.
#[derive(Debug)]
#[must_use = "the tool does not run until `run`"]
pub struct Prepared(Execution);

/// A call that waits for a person to confirm it.
#[derive(Debug)]
#[must_use = "end the call with `confirm` or `refuse`"]
pub struct Question {
    execution: Execution,
    text: String,
}

impl Call {
    /// Runs the whole call: [`prepare`](Self::prepare), and then [`run`](Prepared::run).
    ///
    /// # Errors
    ///
    /// With the [kind](ErrorKind) of the step that failed. A panic is an internal error.
    pub async fn execute(self) -> Result<Outcome, CallError> {
        let mut execution = Execution::new(self);
        match execution.prepare().await {
            Ok(None) => execution.run().await,
            Ok(Some(text)) => Err(Box::pin(Question { execution, text }.unconfirmed()).await),
            Err(error) => Err(Box::pin(execution.fail(error)).await),
        }
    }

    /// Does everything that comes before the tool's body.
    ///
    /// # Errors
    ///
    /// As [`execute`](Self::execute).
    pub async fn prepare(self) -> Result<Preparation, CallError> {
        let mut execution = Execution::new(self);
        match execution.prepare().await {
            Ok(None) => Ok(Preparation::Ready(Prepared(execution))),
            Ok(Some(text)) => Ok(Preparation::Question(Question { execution, text })),
            Err(error) => Err(execution.fail(error).await),
        }
    }
}

impl Prepared {
    /// Runs the tool, the output subscribers and [`Finished`].
    ///
    /// # Errors
    ///
    /// As [`Call::execute`].
    pub async fn run(self) -> Result<Outcome, CallError> {
        self.0.run().await
    }
}

impl Question {
    /// What to ask the person.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The context of the call.
    pub fn context(&self) -> &Context {
        &self.execution.call.cx
    }

    /// Returns the confirmed call, to be prepared again with the same computed defaults.
    pub fn confirm(self) -> Call {
        let Execution { call, inputs, .. } = self.execution;
        Call { pinned: inputs.pinned, ..call.confirmed() }
    }

    /// The computed defaults, without sensitive ones, as text for [`Call::pin`].
    pub fn pinned(&self) -> String {
        self.execution.inputs.pinned.as_ref().map(|pinned| pinned.to_text()).unwrap_or_default()
    }

    /// Ends the call with `error`.
    pub async fn refuse(self, error: Error) -> CallError {
        self.execution.fail(error.into()).await
    }

    /// Ends the call as [`Unconfirmed`](ErrorKind::Unconfirmed).
    pub async fn unconfirmed(self) -> CallError {
        self.execution.fail(Error::unconfirmed(self.execution.call.name(), self.text).into()).await
    }
}

const PREPARING: u8 = 0;
const RUNNING: u8 = 1;
const RETURNED: u8 = 2;

#[derive(Debug)]
struct Execution {
    call: Call,
    inputs: Document,
    span: Span,
    started: Option<Instant>,
}

impl Execution {
    fn new(mut call: Call) -> Self {
        let span = tracing::info_span!(
            "tool",
            id = call.name(),
            invoker = call.cx.invoker().map(Invoker::id),
            caller = call.cx.caller().name(),
        );
        let plan = call.found().map(|tool| call.registry.plan(tool, call.view()));
        let is_timed = plan.is_none_or(|plan| !plan.on(EventKind::Finished).is_empty());
        if plan.is_some_and(|plan| plan.has_secrets) {
            call.cx.secrets.get_or_insert_with(Secrets::new);
        }
        Self { call, inputs: Document::default(), span, started: is_timed.then(Instant::now) }
    }

    async fn prepare(&mut self) -> Result<Option<String>, CallError> {
        let must_ask = !self.call.confirmed
            && self.call.tool().is_some_and(ToolDefinition::needs_confirmation)
            && (self.call.by_person
                || self.call.cx.invoker().is_some_and(|it| it.has(Capability::Confirmation)));
        let json =
            if must_ask { self.call.json.clone() } else { std::mem::take(&mut self.call.json) };
        let pinned = self.call.pinned.take().or_else(|| must_ask.then(Box::default));
        let Self { call, inputs, span, .. } = self;
        let sequence = Sequence { call, span, stage: PREPARING.into() };
        let work = pin!(async {
            let (tool, cx) = (call.permitted()?, &call.cx);
            sequence.go_on()?;
            let plan = call.registry.plan(tool, call.view());
            let definition = &tool.views[call.view()].definition;
            if plan.told.get().is_none() {
                Box::pin(plan.told(definition, cx)).await?;
            }
            let intake = Intake { call, scope: Scope { tool: definition, cx }, plan };
            *inputs = intake.parse(json)?;
            inputs.pinned = pinned;
            inputs.collect_secrets(&definition.0.inputs, cx);
            let slots = match intake.check_untouched(inputs) {
                Some(findings) if plan.on(EventKind::PreInvoke).is_empty() => {
                    findings.settle(inputs)?
                }
                findings => Box::pin(intake.accept(inputs, findings)).await?,
            };
            inputs.collect_secrets(&definition.0.inputs, cx);
            if !slots.is_empty() {
                Box::pin(entities::load(call, definition, inputs, slots)).await?;
            }
            if plan.unrefined.is_some() {
                Box::pin(intake.refine(inputs)).await?;
            }
            Ok(must_ask.then(|| question::text(definition, inputs)))
        });
        sequence.supervise(work).await
    }

    async fn run(&self) -> Result<Outcome, CallError> {
        let Self { call, inputs, span, .. } = self;
        let sequence = Sequence { call, span, stage: PREPARING.into() };
        let work = pin!(async {
            let (tool, cx) = (call.permitted()?, &call.cx);
            let plan = call.registry.plan(tool, call.view());
            let definition = &tool.views[call.view()].definition;
            let told = plan.told.get().expect("`prepare` has published the definition");
            sequence.go_on()?;
            sequence.stage.store(RUNNING, Relaxed);
            let step =
                (tool.run)(Reader { document: inputs, id: ROOT }, cx).map_err(|invalid| {
                    sequence.stage.store(PREPARING, Relaxed);
                    unreadable(definition, inputs, invalid)
                })?;
            let returned = step.get().await?;
            sequence.go_on()?;
            sequence.stage.store(RETURNED, Relaxed);
            let delivery = Delivery { scope: Scope { tool: definition, cx }, plan, told };
            let mut outcome = delivery.check(returned, tool.returns_struct)?;
            if delivery.transforms() {
                Box::pin(delivery.transform(&mut outcome)).await?;
            }
            Ok(outcome)
        });
        let result = sequence.supervise(work).await;
        if self.started.is_some() || tracing::enabled!(tracing::Level::DEBUG) {
            Box::pin(self.finish(result.as_ref())).await;
        }
        result
    }

    async fn fail(&self, error: CallError) -> CallError {
        self.finish(Err(&error)).await;
        error
    }

    async fn finish(&self, result: Result<&Outcome, &CallError>) {
        let Self { call, inputs, span, started } = self;
        let stand_in;
        let (tool, plan) = match call.found() {
            Some(tool) => {
                (&tool.views[call.view()].definition, call.registry.plan(tool, call.view()))
            }
            None => {
                let description = "There is no such tool.".to_owned();
                let data = ToolData::new(call.name(), description, Location::caller());
                let tool = ToolDefinition(Arc::new(data));
                stand_in = (Plan::new(&call.registry.subscribers, &tool, call.cx.invoker()), tool);
                (&stand_in.1, &stand_in.0)
            }
        };
        span.in_scope(|| {
            tracing::debug!(
                inputs = %inputs.masked(ROOT, &tool.0.inputs),
                error = result.err().map(|error| error.kind().as_str()),
                "finished",
            );
        });
        let elapsed = started.map(|started| started.elapsed()).unwrap_or_default();
        let mut event = Finished { scope: Scope { tool, cx: &call.cx }, inputs, result, elapsed };
        for subscriber in plan.on(EventKind::Finished) {
            let notified = catch_panics(subscriber.notify(AnyEvent::Finished(&mut event)));
            if let Err(error) = notified.instrument(span.clone()).await {
                // The call is over, so the failure can only be logged.
                let report = format!("subscriber `{}` failed: {error:?}", subscriber.name());
                drop(call.cx.report(report.into()));
            }
        }
    }
}

struct Sequence<'a> {
    call: &'a Call,
    span: &'a Span,
    stage: AtomicU8,
}

impl Sequence<'_> {
    /// Polls `work`, which also ends if it panics, or may be stopped and is.
    fn supervise<T>(
        &self,
        mut work: Pin<&mut impl Future<Output = Result<T>>>,
    ) -> impl Future<Output = Result<T, CallError>> {
        poll_fn(move |cx| {
            let _entered = self.span.enter();
            let mut polled = poll_catching_panics(|| work.as_mut().poll(cx));
            if let (Poll::Pending, Some(signal)) = (&polled, &self.call.cx.signal) {
                signal.wake_when_raised(cx.waker());
                polled = self.stop().map_or(Poll::Pending, |stop| Poll::Ready(Err(stop)));
            }
            polled.map_err(|error| self.explain(error))
        })
    }

    fn go_on(&self) -> Result<()> {
        self.stop().map_or(Ok(()), Err)
    }

    /// The error to end with, if the signal is raised and no write is under way.
    fn stop(&self) -> Option<Error> {
        let reason = self.call.cx.signal.as_ref()?.reason()?;
        let writing = self.stage.load(Relaxed) != PREPARING
            && self.call.tool().is_some_and(|tool| !tool.operation().is_read_only());
        (!writing).then(|| match reason {
            ErrorKind::TimedOut => Error::new(reason, "the call ran out of time"),
            ErrorKind::Unavailable => Error::busy(),
            _ => Error::cancelled(),
        })
    }

    /// Masks an internal error, and says that the tool ran where its own words do not.
    fn explain(&self, error: Error) -> CallError {
        let (stage, kind) = (self.stage.load(Relaxed), error.kind());
        let error = self.call.cx.report(error);
        let error = if stage == PREPARING { error } else { error.after_start() };
        if stage == RETURNED || (stage == RUNNING && kind == ErrorKind::Internal) {
            error.with_note("the tool did run")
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
