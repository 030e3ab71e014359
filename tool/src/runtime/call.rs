use std::fmt;
use std::sync::Arc;

use super::Registry;
use super::plan::Tool;
use crate::context::{Caller, Context, Progress, Signal};
use crate::definition::{ToolDefinition, text};
use crate::value::Value;

/// A call that is being prepared. Nothing is read or transformed before
/// [`execute`](Self::execute), so its parts can be set in any order.
#[derive(Clone)]
#[must_use = "a call does nothing until `execute`"]
pub struct Call {
    pub(super) registry: Arc<Registry>,
    /// The tool's place, or the name that was not found.
    pub(super) tool: Result<usize, String>,
    /// The invoker's place, or the id that was not found.
    pub(super) view: Result<usize, String>,
    pub(super) cx: Context,
    pub(super) json: Vec<u8>,
    pub(super) inputs: Vec<(String, Value)>,
    pub(super) confirmed: bool,
    pub(super) by_person: bool,
    pub(super) pinned: Option<Box<crate::value::pinned::Pinned>>,
}

impl Call {
    pub(super) fn new(registry: Arc<Registry>, tool: &str) -> Self {
        Self {
            tool: registry.by_name.get(tool).copied().ok_or_else(|| text::shorten(tool)),
            view: Ok(0),
            cx: Context::new(Arc::clone(&registry.states)),
            json: Vec::new(),
            inputs: Vec::new(),
            confirmed: false,
            by_person: false,
            pinned: None,
            registry,
        }
    }

    /// Sets the invoker, which must be built in or [declared](crate::Builder::invoker).
    pub fn set_invoker(&mut self, invoker: &str) {
        self.view = self.registry.view(Some(invoker)).map_err(|_| invoker.to_owned());
        self.cx.invoker =
            self.view.as_ref().ok().and_then(|at| self.registry.invokers[*at].clone());
    }

    /// Sets who is calling. Without one, the caller is anonymous and has no permissions.
    pub fn caller(mut self, caller: Caller) -> Self {
        self.cx.caller = caller;
        self
    }

    /// Sets the arguments from the text of a JSON object. Blank text and `null` are `{}`.
    pub fn json(mut self, arguments: impl Into<Vec<u8>>) -> Self {
        self.json = arguments.into();
        self
    }

    /// Sets one input, over any of that name in [`json`](Self::json). Pass an entity that you
    /// hold as a [`Ref`](crate::Ref), at any depth: it is checked, but not loaded again.
    pub fn input(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// Says that whoever the invoker must ask about a destructive tool has agreed.
    pub fn confirmed(mut self) -> Self {
        self.confirmed = true;
        self
    }

    /// Says that a person makes the call, whichever invoker they act as. So entity ids are accepted,
    /// and a destructive tool must be [confirmed](Self::confirmed).
    pub fn by_person(mut self) -> Self {
        self.by_person = true;
        self
    }

    /// Fixes the computed defaults to those that [`Question::pinned`](crate::Question::pinned) returned.
    pub fn pin(mut self, pinned: &str) -> Self {
        self.pinned = Some(Box::new(crate::value::pinned::Pinned::from_text(pinned)));
        self
    }

    /// Lets `signal` stop the call, in addition to any signal that it already has.
    pub fn signal(mut self, signal: Signal) -> Self {
        self.cx.signal = Some(self.cx.signal.map_or(signal.clone(), |first| first.or(&signal)));
        self
    }

    /// Binds the handles that this call gives and takes to a conversation, as well as to the caller.
    pub fn conversation(mut self, id: impl Into<Arc<str>>) -> Self {
        self.cx.conversation = Some(id.into());
        self
    }

    /// Passes what the tool says of its [progress](Context::progress) to `listener`, on the tool's
    /// thread.
    pub fn on_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.cx.on_progress = Some(Arc::new(listener));
        self
    }

    /// The context that the tool will get.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// The tool, if the invoker has one of that name.
    pub fn tool(&self) -> Option<&ToolDefinition> {
        Some(&self.found()?.views[self.view()].definition)
    }

    pub(super) fn view(&self) -> usize {
        *self.view.as_ref().unwrap_or(&0)
    }

    pub(super) fn found(&self) -> Option<&Tool> {
        let tool = &self.registry.tools[*self.tool.as_ref().ok()?];
        (!tool.views[self.view()].hidden).then_some(tool)
    }

    pub(super) fn permitted(&self) -> crate::context::Result<&Tool> {
        if let Err(id) = &self.view {
            self.registry.view(Some(id))?;
        }
        let unknown = || self.registry.unknown(self.name(), self.view(), self.cx.caller());
        self.found().ok_or_else(unknown)?.permit(self.cx.caller())
    }

    /// The name that was asked for, or else the id.
    pub(super) fn name(&self) -> &str {
        self.tool
            .as_ref()
            .map_or_else(String::as_str, |at| self.registry.tools[*at].definition.id())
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
