use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use super::plan::{Tool, View};
use super::registry::{TOOL_API_0_1_SUBSCRIBERS as SUBSCRIBERS, TOOL_API_0_1_TOOLS as TOOLS};
use super::{Registry, Runtime, Subscriber, lint};
use crate::context::States;
use crate::context::invoker::Invoker;
use crate::definition::field::Field;
use crate::definition::{ToolData, ToolDefinition};
use crate::value::{MAX_DEPTH, Value};

type Filter = Arc<dyn Fn(&ToolDefinition) -> bool + Send + Sync>;

/// Sets up a [`Runtime`].
#[derive(Clone)]
#[must_use]
pub struct Builder {
    states: States,
    invokers: Vec<Invoker>,
    locks: Vec<Lock>,
    filters: Vec<Filter>,
    pub(super) max_bytes: usize,
    pub(super) max_depth: usize,
}

#[derive(Clone)]
struct Lock {
    invoker: Option<String>,
    tool: String,
    input: String,
    value: serde_json::Value,
    location: &'static Location<'static>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            states: States::default(),
            invokers: Invoker::built_in(),
            locks: Vec::new(),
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
    /// 24 hours.
    #[cfg(feature = "store")]
    pub fn store_lifetime(mut self, lifetime: std::time::Duration) -> Self {
        self.states.storage.lifetime = lifetime;
        self
    }

    /// Locks an input to a value: no caller sees it or can send it.
    #[track_caller]
    pub fn lock(mut self, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        let (tool, input, value) = (tool.to_owned(), input.to_owned(), value.into().to_json());
        self.locks.push(Lock { invoker: None, tool, input, value, location: Location::caller() });
        self
    }

    /// Locks an input for one invoker, whatever it is for the others.
    #[track_caller]
    pub fn lock_for(self, invoker: &str, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        let mut this = self.lock(tool, input, value);
        this.locks
            .iter_mut()
            .rev()
            .take(1)
            .for_each(|lock| lock.invoker = Some(invoker.to_owned()));
        this
    }

    /// Keeps only the tools that pass. The others are neither listed nor called, and need no state.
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

    /// Checks what the compiler could not, and makes the runtime.
    ///
    /// # Errors
    ///
    /// With every mistake at once, each with its file and line: two tools of one name, missing
    /// state, a locked input with no value, a default or example that breaks its constraints, a
    /// subscriber or lock that names an unknown tool or invoker, or no tools at all.
    pub fn build(self) -> Result<Runtime, BuildError> {
        let mut problems = Vec::new();
        let invokers: Vec<_> = self.invokers.iter().cloned().map(Some).collect();
        let invokers = [vec![None], invokers].concat();

        let (mut all, mut tools) = (Vec::new(), Vec::new());
        for spec in TOOLS {
            let (data, returns_struct) = spec.define();
            let definition = ToolDefinition(Arc::new(data));
            all.push(definition.clone());
            if spec.capability.is_none() && !self.filters.iter().all(|keep| keep(&definition)) {
                continue;
            }
            let needs = spec.needs.iter().filter_map(|needs| needs());
            for key in needs.filter(|key| !self.states.contains(key)) {
                problems.push(format!("{}: tool `{}`: {}", spec.location, spec.id, key.remedy()));
            }
            let definition = self.adjusted(&definition, None, &mut problems);
            problems.extend(lint::tool(&definition.0));
            let views = invokers.iter().map(|invoker| {
                let definition = match invoker {
                    Some(invoker) => self.adjusted(&definition, Some(invoker.id()), &mut problems),
                    None => definition.clone(),
                };
                let has = |needed| invoker.as_ref().is_some_and(|invoker| invoker.has(needed));
                View { definition, hidden: !spec.capability.is_none_or(has), plan: OnceLock::new() }
            });
            let (views, run, capability) = (views.collect(), spec.run, spec.capability);
            tools.push(Tool { definition, run, returns_struct, capability, views });
        }
        tools.sort_by(|left, right| left.definition.id().cmp(right.definition.id()));
        let by_name = index(&tools, &mut problems);

        let mut subscribers: Vec<_> = SUBSCRIBERS.iter().map(Subscriber).collect();
        subscribers.sort_by_key(|it| (Reverse(it.priority()), it.name(), it.location()));
        problems.extend(self.unknown_names(&subscribers, &all));

        if !problems.is_empty() {
            problems.sort();
            problems.dedup();
            return Err(BuildError { problems });
        }
        let states = Arc::new(self.states.clone());
        let registry = Registry { tools, by_name, invokers, subscribers, states, settings: self };
        Ok(Runtime(Arc::new(Arc::new(registry).into())))
    }

    /// `tool` with the locks that are for `invoker`, or with those that are for all.
    fn adjusted(
        &self,
        tool: &ToolDefinition,
        invoker: Option<&str>,
        problems: &mut Vec<String>,
    ) -> ToolDefinition {
        let applies = |lock: &&Lock| lock.tool == tool.id() && lock.invoker.as_deref() == invoker;
        let mut adjusted = tool.clone();
        for lock in self.locks.iter().filter(applies) {
            let mut inputs = adjusted.0.inputs.fields().to_vec();
            let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
            let unknown = lint::unknown("input", &lock.input, &names);
            problems.extend(unknown.map(|mistake| format!("{}: lock: {mistake}", lock.location)));
            for input in inputs.iter_mut().filter(|input| input.name == lock.input) {
                let input = Arc::make_mut(input);
                input.locked = true;
                input.set_default(lock.value.clone());
            }
            let inputs = Arc::new(Field::record(inputs));
            adjusted.0 = Arc::new(ToolData { inputs, ..ToolData::clone(&adjusted.0) });
        }
        if invoker.is_some() && !Arc::ptr_eq(&adjusted.0, &tool.0) {
            problems.extend(lint::tool(&adjusted.0));
        }
        adjusted
    }

    fn unknown_names(&self, subscribers: &[Subscriber], tools: &[ToolDefinition]) -> Vec<String> {
        let invokers: Vec<_> = self.invokers.iter().map(Invoker::id).collect();
        let mut problems = Vec::new();
        for subscriber in subscribers {
            problems.extend(lint::subscriber(*subscriber, tools, &invokers));
        }
        for lock in &self.locks {
            let invoker = lock.invoker.as_ref().and_then(|id| lint::undeclared(id, &invokers));
            let mistakes = lint::unknown_tool(&lock.tool, tools).into_iter().chain(invoker);
            problems.extend(mistakes.map(|mistake| format!("{}: lock: {mistake}", lock.location)));
        }
        problems
    }
}

/// Ids and wire names, to places in `tools`.
fn index(tools: &[Tool], problems: &mut Vec<String>) -> HashMap<String, usize> {
    let mut by_name = HashMap::new();
    for (position, Tool { definition: tool, .. }) in tools.iter().enumerate() {
        if let Some(other) = by_name.insert(tool.wire_name().to_owned(), position) {
            let other = &tools[other].definition;
            problems.push(format!(
                "{}: tool `{}`: `{}` at {} has the wire name `{}` too; give one another `id`",
                tool.location(),
                tool.id(),
                other.id(),
                other.location(),
                tool.wire_name(),
            ));
        }
        by_name.insert(tool.id().to_owned(), position);
    }
    let is_empty = tools.iter().all(|tool| tool.capability.is_some());
    if is_empty && TOOLS.iter().all(|spec| spec.capability.is_some()) {
        let remedy = "if they are in a crate that is never named, add `use that_crate as _;`";
        problems.push(format!("there are no tools; {remedy}"));
    } else if is_empty {
        problems.push("there are no tools: `only` kept none".to_owned());
    }
    by_name
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("invokers", &self.invokers).finish_non_exhaustive()
    }
}

/// Why [`Builder::build`] refused.
pub struct BuildError {
    problems: Vec<String>,
}

impl BuildError {
    /// Each mistake, starting with its file and line.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the runtime cannot be built:\n- {}", self.problems.join("\n- "))
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
