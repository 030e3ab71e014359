//! The call sequence. It is written here and nowhere else.

use std::any::Any;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::task::Poll;
use std::time::Instant;

use tracing::Instrument;

use super::event::{Finished, PostInvoke, Scope};
use super::intake::Intake;
use super::normalize::Told;
use super::plan::{Plan, Tool};
use super::subscriber::{AnyEvent, EventKind};
use super::{Call, Outcome, entities, per_value};
use crate::context::invoker::{Capability, Invoker};
use crate::context::{CallError, Error, ErrorKind, Result};
use crate::definition::field::Field;
use crate::definition::{ToolData, ToolDefinition, text};
use crate::value::document::{ROOT, Token};
use crate::value::findings::EntitySlot;
use crate::value::reply::Returned;
use crate::value::{Document, Invalid, Reader, Value};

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
        async {
            let mut inputs = Document::default();
            let result = sequence.until_stopped(sequence.run(json, &mut inputs)).await;
            let result = result.map_err(|error| sequence.explain(error));
            tracing::debug!(
                inputs = %inputs.masked(ROOT, &tool.0.inputs),
                error = result.as_ref().err().map(|error| error.kind().as_str()),
                "finished",
            );
            if let Some(started) = started {
                let (result, elapsed) = (result.as_ref(), started.elapsed());
                let mut event = Finished { scope, inputs: &inputs, result, elapsed };
                for subscriber in plan.on(EventKind::Finished) {
                    let notified = guarded(subscriber.notify(AnyEvent::Finished(&mut event)));
                    if let Err(error) = notified.await {
                        // The call is over, so the failure can only be logged.
                        let report =
                            format!("subscriber `{}` failed: {error:?}", subscriber.name());
                        drop(CallError::from(Error::from(report)));
                    }
                }
            }
            result
        }
        .instrument(span)
        .await
    }

    /// Lets `Finished` see the call of a tool that does not exist.
    fn stand_in(&self, name: &str) -> Box<(ToolDefinition, Plan)> {
        let data = ToolData::new(name, "There is no such tool.".to_owned(), Location::caller());
        let tool = ToolDefinition(Arc::new(data));
        let plan = Plan::new(&self.registry.subscribers, &tool, self.cx.invoker());
        Box::new((tool, plan))
    }
}

/// Turns a panic within `future` into an internal error.
pub(crate) async fn guarded<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let mut future = pin!(future);
    std::future::poll_fn(|cx| poll_guarded(|| future.as_mut().poll(cx))).await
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
        let told = self.plan.told(definition, cx).await?;
        let intake = Intake { call: self.call, scope: self.scope, plan: self.plan };
        *inputs = intake.parse(json)?;
        let slots = intake.accept(inputs).await?;
        if !slots.is_empty() {
            Box::pin(entities::load(self.call, definition, inputs, slots)).await?;
        }
        if self.plan.unrefined.is_some() {
            Box::pin(intake.refine(inputs)).await?;
        }
        let must_ask = cx.invoker().is_some_and(|invoker| invoker.has(Capability::Confirmation));
        if definition.is_destructive() && must_ask && !self.call.confirmed {
            return Err(unconfirmed(definition, inputs));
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
        self.deliver(tool, told, returned).await
    }

    /// Checks and transforms the outputs.
    async fn deliver(&self, tool: &Tool, told: &Told, returned: Returned) -> Result<Outcome> {
        let own = &self.scope.tool.0.outputs;
        let mut outcome = Outcome::new(self.scope.tool, returned);
        let outputs = &mut outcome.outputs;
        if tool.returns_struct {
            outputs.hoist();
        }
        let entities = conform(outputs, own, "its definition")?;
        // An id in an entity's place would get past handles.
        let is_id = |slot: &&EntitySlot<'_>| {
            !slot.trusted && !matches!(outputs.token(slot.id), Token::Entity(_))
        };
        if let Some(slot) = entities.iter().find(is_id) {
            return Err(
                format!("the tool's output `{}` is no entity", outputs.path(slot.id)).into()
            );
        }
        if told.hides_outputs() {
            per_value::redact(outputs, ROOT, own, told);
        }

        let promised = &told.definition.0.outputs;
        let transforms = self.plan.on(EventKind::OutputTransform);
        let mut unchecked = !Arc::ptr_eq(promised, own);
        if !transforms.is_empty() {
            unchecked |= Box::pin(per_value::outputs(self.scope, transforms, outputs)).await?;
        }
        let promises = told.definition.promises_outputs();
        if unchecked && !promises {
            conform(outputs, promised, "what the invoker is told")?;
        }
        let subscribers = self.plan.on(EventKind::PostInvoke);
        if !subscribers.is_empty() {
            let mut event = PostInvoke::new(self.scope, &mut outcome);
            for subscriber in subscribers {
                subscriber.notify(AnyEvent::PostInvoke(&mut event)).await?;
            }
            unchecked |= event.changed();
        }
        if self.scope.cx.invoker().is_some() {
            entities::require_saved(&outcome.outputs)?;
        }
        if unchecked && promises {
            conform(&mut outcome.outputs, promised, "what the invoker is told")?;
        }
        Ok(outcome)
    }

    /// Polls `work` until it ends, panics, or may be stopped and is.
    async fn until_stopped(&self, work: impl Future<Output = Result<Outcome>>) -> Result<Outcome> {
        let mut work = pin!(work);
        std::future::poll_fn(|cx| {
            let polled = poll_guarded(|| work.as_mut().poll(cx));
            if let (Poll::Pending, Some(signal)) = (&polled, &self.scope.cx.signal) {
                signal.wake_when_raised(cx.waker());
                return self.stop().map_or(Poll::Pending, |stop| Poll::Ready(Err(stop)));
            }
            polled
        })
        .await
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

/// Outputs that break their definition are the program's fault, not the caller's.
fn conform<'d>(
    outputs: &mut Document,
    root: &'d Arc<Field>,
    what: &str,
) -> Result<Vec<EntitySlot<'d>>> {
    let findings = outputs.check(root);
    if findings.is_clean() {
        return findings.settle(outputs);
    }
    let violations: Vec<_> = findings.violations(outputs).iter().map(ToString::to_string).collect();
    Err(format!("the tool's output does not fit {what}: {}", violations.join("; ")).into())
}

fn unconfirmed(tool: &ToolDefinition, inputs: &Document) -> Error {
    fn show(value: &Value) -> String {
        match value {
            Value::Entity(entity) => match entity.label() {
                Some(label) => format!("{:?} ({entity:?})", text::shorten(&label)),
                None => format!("{entity:?}"),
            },
            Value::List(items) => {
                format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", "))
            }
            Value::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| format!("{key:?}: {}", show(value)));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        }
    }
    let masked = inputs.masked(ROOT, &tool.0.inputs);
    let line = |(name, value): &(String, Value)| format!("\n  {name}: {}", show(value));
    Error::unconfirmed(
        tool,
        &masked.as_map().unwrap_or_default().iter().map(line).collect::<String>(),
    )
}
