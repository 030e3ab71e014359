//! The public builder, which collects a runtime's settings.

use std::collections::BTreeSet;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::adjust::{Adjustment, Alias, Change};
use super::spec::Declared;
use crate::context::state::States;
use crate::event::Subscriber;
use crate::value::MAX_DEPTH;
use crate::{DynamicTool, Invoker, ToolDefinition, Value};

type Filter = Arc<dyn Fn(&ToolDefinition) -> bool + Send + Sync>;

/// Names that were passed to a builder method, and the location of that call.
type Selection = Option<(Vec<String>, &'static Location<'static>)>;

/// Configures a [`Runtime`](crate::Runtime).
#[derive(Clone)]
#[must_use]
pub struct Builder {
    pub(super) states: States,
    pub(super) invokers: Vec<Invoker>,
    pub(super) tools: Vec<DynamicTool>,
    /// The ids of dynamic tools that were removed. A lock or alias for such a tool is kept, and
    /// applies again if the tool is added back.
    pub(super) removed_tools: BTreeSet<String>,
    pub(super) has_removed_tools: bool,
    pub(super) aliases: Vec<Alias>,
    pub(super) adjustments: Vec<Adjustment>,
    filters: Vec<Filter>,
    pub(super) only_tools: Selection,
    pub(super) only_subscribers: Selection,
    pub(crate) max_bytes: usize,
    pub(crate) max_depth: usize,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self {
            states: States::default(),
            invokers: Invoker::built_in(),
            tools: Vec::new(),
            removed_tools: BTreeSet::new(),
            has_removed_tools: false,
            aliases: Vec::new(),
            adjustments: Vec::new(),
            filters: Vec::new(),
            only_tools: None,
            only_subscribers: None,
            max_bytes: 16 << 20,
            max_depth: 64,
        }
    }

    /// Adds a value that tools receive through [`State<T>`](crate::State) or
    /// [`Context::state`](crate::Context::state). It replaces any earlier value of the same type.
    ///
    /// Passing a `State<T>` is the same as passing its `T`, and lets you keep a clone of the `State<T>`.
    pub fn state<T: Send + Sync + 'static>(mut self, state: T) -> Self {
        self.states.insert(state);
        self
    }

    /// Declares an invoker, or replaces the one with the same id.
    pub fn invoker(mut self, invoker: Invoker) -> Self {
        match self.invokers.iter_mut().find(|known| known.id() == invoker.id()) {
            Some(known) => *known = invoker,
            None => self.invokers.push(invoker),
        }
        self
    }

    /// Sets the store for handles, the later pages of long results, and pending confirmations. The default is
    /// a [`Memory`](crate::store::Memory) store that only this runtime uses.
    #[cfg(feature = "store")]
    pub fn store(mut self, store: impl crate::context::store::Store) -> Self {
        self.states.storage.store = Arc::new(store);
        self
    }

    /// Sets how long a handle or a later page of a result stays valid after it was last issued. The default
    /// is 24 hours, and the maximum is a year.
    #[cfg(feature = "store")]
    pub fn store_lifetime(mut self, lifetime: std::time::Duration) -> Self {
        self.states.storage.lifetime = lifetime;
        self
    }

    /// Adds a tool that is defined at run time.
    pub fn tool(mut self, tool: DynamicTool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Removes the tools that were added with [`tool`](Self::tool), so that you can add new ones.
    ///
    /// A lock, alias, subscriber or other change that names a removed tool is kept, and applies
    /// again if that tool is added back.
    pub fn without_dynamic_tools(mut self) -> Self {
        self.has_removed_tools |= !self.tools.is_empty();
        self.removed_tools.extend(self.tools.drain(..).map(|tool| tool.info.id));
        for alias in &self.aliases {
            if self.removed_tools.contains(&alias.tool) {
                self.removed_tools.insert(alias.id.clone());
            }
        }
        self
    }

    /// Keeps only the tools for which `keep` returns true. The others cannot be listed or called,
    /// and need no state.
    /// An [alias](Self::alias) is tested as a tool of its own.
    pub fn only(mut self, keep: impl Fn(&ToolDefinition) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(keep));
        self
    }

    /// Keeps only the `#[tool]` functions with these ids. An id that does not exist is an error.
    ///
    /// Every tool and subscriber that is linked into a binary is registered. In a test, use this
    /// and [`only_subscribers`](Self::only_subscribers) to leave out those of other tests.
    #[track_caller]
    pub fn only_tools(mut self, ids: &[&str]) -> Self {
        self.only_tools = Some((ids.iter().map(|id| (*id).into()).collect(), Location::caller()));
        self
    }

    /// Keeps only the built-in subscribers and the ones named here. A name is the function's name, or a
    /// longer part of its path such as `audit::record`. A name that matches no subscriber is an error.
    #[track_caller]
    pub fn only_subscribers(mut self, names: &[&str]) -> Self {
        self.only_subscribers =
            Some((names.iter().map(|it| (*it).into()).collect(), Location::caller()));
        self
    }

    /// Limits the size of a call's JSON arguments. The default is 16 MiB, and the maximum is 1 GiB.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes.min(1 << 30);
        self
    }

    /// Limits how deep a call's lists and maps nest. The default is 64, and the maximum is 127.
    pub fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels.min(MAX_DEPTH);
        self
    }

    /// Locks an input to a value. Callers then cannot see the input or send it.
    #[track_caller]
    pub fn lock(self, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        self.adjust(None, tool, Change::Lock { input: input.into(), value: value.into().to_json() })
    }

    /// Locks an input for one invoker. This overrides any [`lock`](Self::lock) on it.
    #[track_caller]
    pub fn lock_for(self, invoker: &str, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        let lock = Change::Lock { input: input.into(), value: value.into().to_json() };
        self.adjust(Some(invoker), tool, lock)
    }

    /// Replaces a tool's description for one invoker.
    #[track_caller]
    pub fn reword(self, invoker: &str, tool: &str, description: &str) -> Self {
        self.adjust(
            Some(invoker),
            tool,
            Change::Reword { input: None, description: description.into() },
        )
    }

    /// Replaces an input's description for one invoker.
    #[track_caller]
    pub fn reword_input(self, invoker: &str, tool: &str, input: &str, description: &str) -> Self {
        let reword = Change::Reword { input: Some(input.into()), description: description.into() };
        self.adjust(Some(invoker), tool, reword)
    }

    /// Hides a tool from one invoker, which then cannot list it or call it.
    #[track_caller]
    pub fn hide(self, invoker: &str, tool: &str) -> Self {
        self.adjust(Some(invoker), tool, Change::Hide)
    }

    /// Adds an alias of `tool` with the id `id`, so that some inputs can be [locked](Self::lock) on the alias alone.
    ///
    /// The permission, subscribers and locks of `tool` also apply to the alias. Hiding or rewording
    /// `tool` does not affect the alias.
    #[track_caller]
    pub fn alias(mut self, id: &str, tool: &str, description: &str) -> Self {
        let (id, tool, description) = (id.into(), tool.into(), description.into());
        self.aliases.push(Alias { id, tool, description, location: Location::caller() });
        self
    }

    #[track_caller]
    fn adjust(mut self, invoker: Option<&str>, tool: &str, change: Change) -> Self {
        let (invoker, tool) = (invoker.map(str::to_owned), tool.to_owned());
        self.adjustments.push(Adjustment { invoker, tool, change, location: Location::caller() });
        self
    }

    /// Whether a tool passes the filters. A tool that belongs to a capability, such as `read_more`, always passes.
    pub(super) fn keeps(&self, Declared { definition: tool, capability, .. }: &Declared) -> bool {
        let is_named = |(ids, _): &(Vec<String>, _)| {
            !tool.is_annotated() || ids.iter().any(|id| id == tool.id())
        };
        capability.is_some()
            || (self.only_tools.iter().all(is_named) && self.filters.iter().all(|keep| keep(tool)))
    }

    /// Forgets the removed tools that nothing refers to, so that their ids do not accumulate as the runtime is rebuilt.
    pub(super) fn forget_unreferenced_tools(&mut self, subscribers: &[Subscriber]) {
        self.removed_tools.retain(|id| {
            self.adjustments.iter().any(|adjustment| adjustment.tool == *id)
                || self.aliases.iter().any(|alias| alias.tool == *id)
                || subscribers.iter().any(|it| it.0.tools.contains(&id.as_str()))
        });
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("invokers", &self.invokers).finish_non_exhaustive()
    }
}
