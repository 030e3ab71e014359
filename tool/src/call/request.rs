//! The description of a call: its tool, invoker, caller and arguments.

use std::fmt;
use std::sync::Arc;

use super::answers::Answers;
use crate::definition::{Role, text};
use crate::event::{EventKind, Scope, Subscriber};
use crate::invoker::{Capability, Invoker};
use crate::registry::lookup::{Registry, Tool, View};
use crate::registry::plan::Plan;
use crate::registry::spec::Declared;
use crate::value::Pinned;
use crate::{
    Caller, Context, Error, LogLevel, Progress, Result, Roots, Signal, ToolDefinition, Value,
};

/// A call to a tool, which has not started yet.
///
/// Nothing is parsed or checked before [`execute`](Self::execute) or [`prepare`](Self::prepare), so
/// you can set the parts of a call in any order.
#[derive(Clone)]
#[must_use = "a call does nothing until `execute`"]
pub struct Call {
    pub(super) registry: Arc<Registry>,
    pub(super) role: Role,
    /// The tool's position in the registry, or the name that was not found.
    pub(super) tool: Result<usize, String>,
    /// The invoker's position in the registry, or the id that was not found.
    pub(super) invoker: Result<usize, String>,
    pub(super) cx: Context,
    pub(super) json: Vec<u8>,
    pub(super) inputs: Vec<(String, Value)>,
    pub(super) confirmed: bool,
    pub(super) by_person: bool,
    pub(super) asks_if_missing: bool,
    pub(super) requests_roots: bool,
    pub(super) pinned: Option<Box<Pinned>>,
    pub(super) answers: Option<Box<Answers>>,
}

/// A call whose tool exists, with what the registry holds for that tool. Every step receives this.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub call: &'a Call,
    pub declared: &'a Declared,
    /// The declared definition, with the adjustments for the call's invoker.
    pub tool: &'a ToolDefinition,
    pub plan: &'a Plan,
}

impl Call {
    pub(super) fn new(registry: Arc<Registry>, role: Role, name: &str) -> Self {
        let (position, inputs) = match role {
            Role::Tool => (registry.by_name.get(name).copied(), None),
            _ => registry.routes.find(role, name).unzip(),
        };
        Self {
            role,
            tool: position.ok_or_else(|| text::shorten(name)),
            invoker: Ok(0),
            cx: Context::new(Arc::clone(&registry.states), None),
            json: Vec::new(),
            inputs: inputs.unwrap_or_default(),
            confirmed: false,
            by_person: false,
            asks_if_missing: false,
            requests_roots: false,
            pinned: None,
            answers: None,
            registry,
        }
    }

    /// Sets the invoker, which must be built in or [declared](crate::Builder::invoker).
    pub fn set_invoker(&mut self, invoker: &str) {
        self.invoker =
            self.registry.invoker_position(Some(invoker)).map_err(|_| invoker.to_owned());
        self.cx.invoker = self.registry.invokers[self.invoker()].clone();
    }

    /// Sets who is calling. By default, the caller is anonymous and has no permissions.
    pub fn caller(mut self, caller: Caller) -> Self {
        self.cx.caller = caller;
        self
    }

    /// Sets the arguments from the text of a JSON object. Blank text and `null` count as `{}`.
    pub fn json(mut self, arguments: impl Into<Vec<u8>>) -> Self {
        self.json = arguments.into();
        self
    }

    /// Sets one input, overriding any of the same name in [`json`](Self::json).
    ///
    /// If you already have an entity, pass it as a [`Ref`](crate::Ref), at any depth. Access to it
    /// is checked, but it is not loaded again.
    pub fn input(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// Marks the call as confirmed, so that a destructive tool runs without a question.
    pub fn confirmed(mut self) -> Self {
        self.confirmed = true;
        self
    }

    /// Marks the call as made by a person, whichever invoker they act as. Entity ids are then
    /// accepted in place of handles, an `ask` input is an ordinary input, and a destructive tool
    /// must be [confirmed](Self::confirmed).
    pub fn by_person(mut self) -> Self {
        self.by_person = true;
        self
    }

    /// Raises a [question](crate::Question) for each `ask` input that the arguments leave out or get wrong.
    /// Use this when the caller is a person, who may either send the value in the arguments or wait to be
    /// asked.
    pub fn ask_if_missing(mut self) -> Self {
        self.asks_if_missing = true;
        self
    }

    /// Answers the [question](ToolDefinition::questions) for the `ask` input `name` before it is
    /// raised. Null declines the question, if it [can be declined](crate::InputDefinition::can_be_declined).
    pub fn answer(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.answers.get_or_insert_default().set(name, value.into());
        self
    }

    /// Sets the [`Roots`] that the tool receives.
    pub fn roots(mut self, roots: Roots) -> Self {
        self.cx.roots = Some(roots);
        self
    }

    /// Raises a [question](crate::Question) for the [`Roots`], if the tool takes them and they are not set.
    pub fn request_roots(mut self) -> Self {
        self.requests_roots = true;
        self
    }

    /// Restores the computed defaults and the answers that [`Question::pinned`](crate::Question::pinned) returned.
    /// A later [`answer`](Self::answer) does not replace one of those answers.
    pub fn pin(mut self, pinned: &str) -> Self {
        let (pinned, answers) = pinned.split_once('\n').unwrap_or((pinned, ""));
        let (answers, roots) = Answers::from_text(answers);
        (self.answers, self.cx.roots) = (Some(Box::new(answers)), roots.or(self.cx.roots));
        self.pinned = Some(Box::new(Pinned::from_text(pinned)));
        self
    }

    /// Lets `signal` stop the call, in addition to any signal that it already has.
    pub fn signal(mut self, signal: Signal) -> Self {
        self.cx.signal = Some(self.cx.signal.map_or(signal.clone(), |first| first.or(&signal)));
        self
    }

    /// Limits this call's handles to one conversation. With or without a conversation, a handle is valid only
    /// for the caller who received it.
    pub fn conversation(mut self, id: impl Into<Arc<str>>) -> Self {
        self.cx.conversation = Some(id.into());
        self
    }

    /// Calls `listener` with each [progress report](Context::progress), on the tool's thread.
    pub fn on_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.cx.on_progress = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` with each [logged line](Context::log), on the tool's thread.
    pub fn on_log(mut self, listener: impl Fn(LogLevel, &str) + Send + Sync + 'static) -> Self {
        self.cx.on_log = Some(Arc::new(listener));
        self
    }

    /// The context that the tool will receive.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// The tool's declared definition, or `None` if the invoker has no tool of this name.
    pub fn tool(&self) -> Option<&ToolDefinition> {
        Some(&self.view(self.visible_tool()?).definition)
    }

    /// Whether [`prepare`](Self::prepare) may return a question. If not, a connector need not keep
    /// anything for a second round.
    #[inline]
    pub fn may_ask(&self) -> bool {
        self.tool().is_some_and(|tool| {
            self.must_confirm(tool) || self.lacks_roots(tool) || !tool.0.info.questions.is_empty()
        })
    }

    #[inline]
    pub(super) fn must_confirm(&self, tool: &ToolDefinition) -> bool {
        tool.needs_confirmation()
            && !self.confirmed
            && (self.by_person || self.cx.has(Capability::Confirmation))
    }

    #[inline]
    pub(super) fn lacks_roots(&self, tool: &ToolDefinition) -> bool {
        self.requests_roots && tool.0.info.flags.uses_roots && self.cx.roots.is_none()
    }

    /// The invoker's view of `tool`, with the `ask` inputs hidden if this call asks for them.
    #[inline]
    fn view<'a>(&self, tool: &'a Tool) -> &'a View {
        let view = &tool.views[self.invoker()];
        let Some(alternate) = &view.alternate else { return view };
        let usually_asks = self.cx.invoker().is_some_and(Invoker::asks_for_inputs);
        let asks = self.asks_if_missing || (usually_asks && !self.by_person);
        if asks == usually_asks { view } else { alternate }
    }

    /// The invoker's position. For an undeclared invoker, this is the position for calls without an invoker.
    /// `permitted` refuses such a call later.
    #[inline]
    pub(super) fn invoker(&self) -> usize {
        *self.invoker.as_ref().unwrap_or(&0)
    }

    #[inline]
    fn visible_tool(&self) -> Option<&Tool> {
        let tool = &self.registry.tools[*self.tool.as_ref().ok()?];
        (!tool.views[self.invoker()].hidden).then_some(tool)
    }

    #[inline]
    pub(super) fn target(&self) -> Option<Target<'_>> {
        let found = self.visible_tool()?;
        let view = self.view(found);
        let (tool, plan) = (&view.definition, self.registry.plan(view, self.invoker()));
        Some(Target { call: self, declared: &found.declared, tool, plan })
    }

    /// Returns the target if the invoker and the tool exist, and the caller may use the tool.
    #[inline]
    pub(super) fn permitted(&self) -> Result<Target<'_>> {
        if let Err(id) = &self.invoker {
            self.registry.invoker_position(Some(id))?;
        }
        let unknown =
            || self.registry.unknown_tool(self.role, self.name(), self.invoker(), self.cx.caller());
        let target = self.target().ok_or_else(unknown)?;
        match target.tool.permission().filter(|_| !self.cx.caller().may_use(target.tool)) {
            Some(lacking) => {
                Err(Error::denied(format!("{} needs the permission {lacking:?}", self.name())))
            }
            None => Ok(target),
        }
    }

    /// The tool's id, or the name that was asked for if there is no such tool.
    pub(super) fn name(&self) -> &str {
        self.tool
            .as_ref()
            .map_or_else(String::as_str, |at| self.registry.tools[*at].definition().id())
    }
}

impl<'a> Target<'a> {
    pub fn scope(self) -> Scope<'a> {
        Scope { tool: self.tool, cx: &self.call.cx }
    }

    #[inline]
    pub fn subscribers(self, event: EventKind) -> &'a [Subscriber] {
        self.plan.subscribers.on(event)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tool = self.tool().map(ToolDefinition::id);
        f.debug_struct("Call")
            .field("tool", &tool)
            .field("context", &self.cx)
            .finish_non_exhaustive()
    }
}
