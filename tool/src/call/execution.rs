//! The call sequence. It is written here and nowhere else.
//!
//! [`Execution::prepare`] does everything before the tool's body, and [`Execution::run`] does the
//! rest. Rare steps are boxed, because every call would otherwise pay for moving a larger future.

use std::future::poll_fn;
use std::panic::Location;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::task::Poll;
use std::time::Instant;

use tracing::{Instrument, Span};

use super::arguments::{self, Arguments};
use super::request::Call;
use super::topic::{Pending, Topic};
use super::{ask, entities, inputs, outputs, question, refine};
use crate::context::diagnostics::{catch_panics, poll_catching_panics};
use crate::context::secrets::Secrets;
use crate::definition::{Field, ToolInfo};
use crate::event::{AnyEvent, EventKind, Finished, Scope, Subscribers};
use crate::registry::spec::ParameterError;
use crate::value::{Definition, ROOT, Reader, ToolData};
use crate::{CallError, Error, ErrorKind, Invoker, Outcome, Result, ToolDefinition};

/// The state of a call that has started.
pub(super) struct Execution {
    pub call: Call,
    pub arguments: Arguments,
    span: Span,
    /// When the call started. This is `None` if the tool has no `Finished` subscriber to receive the duration.
    started: Option<Instant>,
}

impl Execution {
    #[inline]
    pub fn new(mut call: Call) -> Self {
        let span = tracing::info_span!(
            "tool",
            id = call.name(),
            invoker = call.cx.invoker().map(Invoker::id),
            caller = call.cx.caller().name(),
        );
        let target = call.target();
        let is_observed = target.is_none_or(|it| !it.subscribers(EventKind::Finished).is_empty());
        if target.is_some_and(|target| target.plan.has_secrets) {
            call.cx.secrets.get_or_insert_with(Secrets::new);
        }
        Self {
            call,
            arguments: Arguments::default(),
            span,
            started: is_observed.then(Instant::now),
        }
    }

    /// Validates the inputs, loads their entities and checks access. Returns a question if the call needs an
    /// answer before the tool can run.
    pub async fn prepare(&mut self) -> Result<Option<Box<Pending>>, CallError> {
        let Self { call, arguments, span, .. } = self;
        let may_ask = call.may_ask();
        // A call that has to ask is prepared again after the answer, so it keeps its arguments.
        let json = if may_ask { call.json.clone() } else { std::mem::take(&mut call.json) };
        let pinned = call.pinned.take().or_else(|| may_ask.then(Box::default));

        let supervisor = Supervisor::new(call, span);
        let steps = pin!(async {
            let target = call.permitted()?;
            supervisor.check_cancelled()?;
            if target.plan.published.get().is_none() {
                Box::pin(target.plan.publish(target.scope())).await?;
            }
            arguments.document = arguments::parse(target, json)?;
            arguments.document.pinned = pinned;
            if call.asks_if_missing {
                arguments.sent_answers = ask::take_sent(target, &mut arguments.document);
            }
            arguments.collect_secrets(target);

            let (document, root) = (&mut arguments.document, &target.plan.first_pass);
            let slots = match inputs::validate_as_sent(target, document) {
                Some(validation) if target.subscribers(EventKind::PreInvoke).is_empty() => {
                    validation.apply_defaults(document, root)
                }
                validation => Box::pin(inputs::accept(target, document, validation)).await,
            };
            arguments.collect_secrets(target);
            let slots = slots?;
            if call.lacks_roots(target.tool) {
                let text = "Which directories are you working in?".to_owned();
                return Ok(Some(Pending::new(Topic::Roots, text)));
            }
            if !slots.is_empty() {
                Box::pin(entities::load(target, root, &mut arguments.document, slots)).await?;
            }
            if (target.plan.has_refiners || !target.tool.0.info.questions.is_empty())
                && let Some(question) = Box::pin(refine::prepare_refined(target, arguments)).await?
            {
                return Ok(Some(question));
            }
            let confirmation =
                || Pending::new(Topic::Confirmation, question::text(target, arguments));
            Ok(call.must_confirm(target.tool).then(confirmation))
        });
        supervisor.drive(steps).await
    }

    /// Runs the tool, the output subscribers and the `Finished` subscribers.
    pub async fn run(&self) -> Result<Outcome, CallError> {
        let Self { call, arguments, span, .. } = self;
        let supervisor = Supervisor::new(call, span);
        let steps = pin!(async {
            let target = call.target().expect("`prepare` found the tool");
            let published = target.plan.published.get().expect("`prepare` published the tool");
            supervisor.check_cancelled()?;

            supervisor.enter(Stage::Running);
            let document = &arguments.document;
            let step = (target.declared.body)(Reader { document, id: ROOT }, &call.cx).map_err(
                |error| {
                    supervisor.enter(Stage::Preparing);
                    match error {
                        ParameterError::Input(it) => {
                            it.into_error(document, arguments.definition(target))
                        }
                        ParameterError::Injected(error) => error,
                    }
                },
            )?;
            let returned = step.get().await?;
            supervisor.check_cancelled()?;

            supervisor.enter(Stage::Returned);
            let mut outcome = outputs::check(target, published, returned)?;
            if outputs::needs_transform(target, published) {
                Box::pin(outputs::transform(target, published, &mut outcome)).await?;
            } else {
                outputs::require_ids(target, &outcome.results.outputs)?;
            }
            Ok(outcome)
        });
        let result = supervisor.drive(steps).await;
        if self.started.is_some() || tracing::enabled!(tracing::Level::DEBUG) {
            Box::pin(self.finish(result.as_ref())).await;
        }
        result
    }

    /// Ends the call without running the tool.
    pub async fn fail(&self, error: CallError) -> CallError {
        self.finish(Err(&error)).await;
        error
    }

    /// Logs the end of the call, and runs the `Finished` subscribers.
    async fn finish(&self, result: Result<&Outcome, &CallError>) {
        let Self { call, arguments, span, started } = self;
        let placeholder;
        let (tool, subscribers) = match call.target() {
            Some(target) => (target.tool, &target.plan.subscribers),
            None => {
                placeholder = unknown_tool(call);
                (&placeholder.0, &placeholder.1)
            }
        };
        let inputs = (&arguments.document, &arguments.definition_for_logs(&tool.0.inputs));
        let elapsed = started.map(|started| started.elapsed()).unwrap_or_default();
        let mut event = Finished { scope: Scope { tool, cx: &call.cx }, inputs, result, elapsed };
        let error = result.err().map(|error| error.kind().as_str());
        span.in_scope(|| tracing::debug!(inputs = %event.inputs(), error, "finished"));

        for subscriber in subscribers.on(EventKind::Finished) {
            let notified = catch_panics(subscriber.notify(AnyEvent::Finished(&mut event)));
            if let Err(error) = notified.instrument(span.clone()).await {
                // The call is over, so the failure can only be logged.
                let report = format!("subscriber `{}` failed: {error:?}", subscriber.name());
                drop(call.cx.report(report.into()));
            }
        }
    }
}

/// Makes an empty definition, so that `Finished` can report a call to a tool that does not exist.
fn unknown_tool(call: &Call) -> (ToolDefinition, Subscribers) {
    let info = ToolInfo::new(call.name(), "There is no such tool.".to_owned(), Location::caller());
    let info = ToolInfo { role: call.role, ..info };
    let nothing = Definition::new(|_| Field::record([]));
    let tool = ToolData::new(info, nothing.clone(), nothing).share();
    let subscribers = Subscribers::select(&call.registry.subscribers, &tool, call.cx.invoker());
    (tool, subscribers)
}

#[derive(Clone, Copy)]
enum Stage {
    Preparing,
    Running,
    Returned,
}

/// Drives the steps of a call within its span, catches their panics, and stops them on a signal.
struct Supervisor<'a> {
    call: &'a Call,
    span: &'a Span,
    /// A [`Stage`]. It is atomic only so that the future that shares it is `Send`.
    stage: AtomicU8,
}

impl<'a> Supervisor<'a> {
    fn new(call: &'a Call, span: &'a Span) -> Self {
        Self { call, span, stage: AtomicU8::new(Stage::Preparing as u8) }
    }

    fn enter(&self, stage: Stage) {
        self.stage.store(stage as u8, Relaxed);
    }

    fn is_at(&self, stage: Stage) -> bool {
        self.stage.load(Relaxed) == stage as u8
    }

    fn drive<T>(
        &self,
        mut steps: Pin<&mut impl Future<Output = Result<T>>>,
    ) -> impl Future<Output = Result<T, CallError>> {
        poll_fn(move |cx| {
            let _entered = self.span.enter();
            let mut polled =
                poll_catching_panics(|| steps.as_mut().poll(cx).map_err(|it| self.reveal(it)));
            if let (Poll::Pending, Some(signal)) = (&polled, &self.call.cx.signal) {
                signal.wake_when_raised(cx.waker());
                polled =
                    self.check_cancelled().err().map_or(Poll::Pending, |it| Poll::Ready(Err(it)));
            }
            polled.map_err(|error| self.report(error))
        })
    }

    /// Fails if the signal is raised, unless a modifying tool has started and must finish.
    #[inline]
    fn check_cancelled(&self) -> Result<()> {
        let Some(reason) = self.call.cx.signal.as_ref().and_then(|it| it.reason()) else {
            return Ok(());
        };
        let modifies = self.call.tool().is_some_and(|tool| !tool.operation().is_read_only());
        match reason {
            _ if modifies && !self.is_at(Stage::Preparing) => Ok(()),
            ErrorKind::TimedOut => Err(Error::new(reason, "the call ran out of time")),
            ErrorKind::Unavailable => {
                Err(Error::unavailable("too many calls are running; try again shortly"))
            }
            _ => Err(Error::cancelled()),
        }
    }

    /// Applies `Builder::map_error` and `errors = "shown"`. Errors from panics do not pass through this
    /// method, so they stay hidden.
    #[cold]
    fn reveal(&self, error: Error) -> Error {
        let error = self.call.cx.states.error_map.apply(error);
        let shows_errors = self.call.tool().is_some_and(|tool| tool.0.info.flags.shows_errors);
        if shows_errors && self.is_at(Stage::Running) { error.shown() } else { error }
    }

    /// Converts an error for the caller. If the tool has started and the caller will not see the tool's own
    /// error message, this appends "the tool did run", so that the caller does not retry blindly.
    fn report(&self, error: Error) -> CallError {
        let is_tools_own = self.is_at(Stage::Running) && error.kind() != ErrorKind::Internal;
        match self.call.cx.report(error) {
            error if self.is_at(Stage::Preparing) => error,
            error if is_tools_own => error.after_start(),
            error => error.after_start().with_note("the tool did run"),
        }
    }
}
