use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::DynamicTool;
use super::adjust::{Adjustment, Alias};
use crate::context::States;
use crate::context::invoker::Invoker;
use crate::definition::ToolDefinition;
use crate::value::MAX_DEPTH;

type Filter = Arc<dyn Fn(&ToolDefinition) -> bool + Send + Sync>;

/// Sets up a [`Runtime`](crate::Runtime).
#[derive(Clone)]
#[must_use]
pub struct Builder {
    pub(super) states: States,
    pub(super) invokers: Vec<Invoker>,
    pub(super) tools: Vec<DynamicTool>,
    /// The ids of the dynamic tools that were taken away. What names one waits for its return.
    pub(super) retired: BTreeSet<String>,
    pub(super) aliases: Vec<Alias>,
    pub(super) adjustments: Vec<Adjustment>,
    pub(super) filters: Vec<Filter>,
    pub(super) max_bytes: usize,
    pub(super) max_depth: usize,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            states: States::default(),
            invokers: Invoker::built_in(),
            tools: Vec::new(),
            retired: BTreeSet::new(),
            aliases: Vec::new(),
            adjustments: Vec::new(),
            filters: Vec::new(),
            max_bytes: 16 << 20,
            max_depth: 64,
        }
    }

    /// Adds the value behind [`State<T>`](crate::State) and
    /// [`Context::state`](crate::Context::state). There is one for each type.
    pub fn state<T: Send + Sync + 'static>(mut self, state: T) -> Self {
        self.states.insert(state);
        self
    }

    /// Declares an invoker, or replaces the one of the same id.
    pub fn invoker(mut self, invoker: Invoker) -> Self {
        match self.invokers.iter_mut().find(|known| known.id() == invoker.id()) {
            Some(known) => *known = invoker,
            None => self.invokers.push(invoker),
        }
        self
    }

    /// Keeps handles, further pages and pending confirmations here, and not in a
    /// [`Memory`](crate::store::Memory) of this runtime's own.
    #[cfg(feature = "store")]
    pub fn store(mut self, store: impl crate::context::store::Store) -> Self {
        self.states.storage.store = Arc::new(store);
        self
    }

    /// Sets how long a handle or a further page lasts after it was last given out. The default is
    /// 24 hours, and the most is a year.
    #[cfg(feature = "store")]
    pub fn store_lifetime(mut self, lifetime: std::time::Duration) -> Self {
        self.states.storage.lifetime = lifetime;
        self
    }

    /// Adds a tool that was made at run time.
    pub fn tool(mut self, tool: DynamicTool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Takes away the tools that were added with [`tool`](Self::tool), to add them afresh. A
    /// lock, alias, subscriber or other change that names one of them holds again when it is back.
    pub fn without_dynamic_tools(mut self) -> Self {
        self.retired.extend(self.tools.drain(..).map(|tool| tool.definition().id().to_owned()));
        for alias in &self.aliases {
            if self.retired.contains(&alias.tool) {
                self.retired.insert(alias.id.clone());
            }
        }
        self
    }

    /// Keeps only the tools that pass. The others are neither listed nor called, and need no state.
    /// An [alias](Self::alias) is tested as a tool of its own.
    pub fn only(mut self, keep: impl Fn(&ToolDefinition) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(keep));
        self
    }

    /// Limits a call's JSON arguments. The default is 16 MiB, and the most is 1 GiB.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes.min(1 << 30);
        self
    }

    /// Limits how deep a call's lists and maps nest. The default is 64, and the most is 127.
    pub fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels.min(MAX_DEPTH);
        self
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("invokers", &self.invokers).finish_non_exhaustive()
    }
}
