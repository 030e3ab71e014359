//! The registry, the events and the call sequence.

mod adjust;
mod assemble;
mod builder;
mod call;
mod delivery;
mod dynamic;
mod entities;
pub mod event;
mod execute;
mod intake;
mod lint;
mod names;
mod normalize;
mod outcome;
mod per_value;
mod plan;
mod question;
pub(crate) mod refine;
pub(crate) mod registry;
pub(crate) mod subscriber;
mod suppliers;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

pub use self::assemble::BuildError;
pub use self::builder::Builder;
pub use self::call::Call;
pub use self::dynamic::DynamicTool;
pub use self::execute::{Preparation, Prepared, Question};
pub use self::outcome::Outcome;
use self::plan::{Plan, Tool};
pub use self::subscriber::Subscriber;
use crate::context::invoker::{Capability, Invoker};
use crate::context::{CallError, Caller, Context, Error, ErrorKind, Result, States};
use crate::definition::{ToolDefinition, text};

/// The program's tools, subscribers and state, checked and ready to call. Cheap to clone.
///
/// ```standalone_crate
/// /// Doubles a number.
/// ///
/// /// # Returns
/// ///
/// /// Twice the number.
/// #[tool::tool(operation = "transform")]
/// fn double(
///     /// Any number.
///     number: f64,
/// ) -> f64 {
///     number * 2.0
/// }
///
/// # #[tokio::main]
/// # async fn main() -> tool::Result<()> {
/// let runtime = tool::Runtime::builder().build()?;
/// let outcome = runtime.call("double").input("number", 21).execute().await?;
/// assert_eq!(outcome.json(), r#"{"result":42.0}"#);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Runtime(Arc<RwLock<Arc<Registry>>>);

struct Registry {
    /// Sorted by id.
    tools: Vec<Tool>,
    /// Ids and wire names, to places in `tools`.
    by_name: HashMap<String, usize>,
    /// The first is `None`. A tool has one view for each.
    invokers: Vec<Option<Invoker>>,
    /// In the order that they run in.
    subscribers: Vec<Subscriber>,
    states: Arc<States>,
    /// What it was built from.
    settings: Builder,
}

impl Runtime {
    /// Starts on a runtime with every tool and subscriber that is linked into the program.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// What this runtime was built from, to build another that differs a little.
    pub fn to_builder(&self) -> Builder {
        self.registry().settings.clone()
    }

    /// Makes this runtime and all its clones become `other`, and so every connector that has one.
    /// A call that is prepared already ends as it began.
    ///
    /// Build `other` from [`to_builder`](Self::to_builder), and it keeps the state, the store with
    /// its handles, and what the command line has set.
    pub fn replace(&self, other: &Self) {
        let new = other.registry();
        let mut current = self.0.write().unwrap_or_else(PoisonError::into_inner);
        *current = new;
    }

    fn registry(&self) -> Arc<Registry> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// The [limit](Builder::max_bytes) on a call's arguments, for connectors that read them.
    pub fn max_bytes(&self) -> usize {
        self.registry().settings.max_bytes
    }

    /// Prepares a call with no invoker. `tool` is an id or a wire name.
    pub fn call(&self, tool: &str) -> Call {
        Call::new(self.registry(), tool)
    }

    /// Prepares a call as an invoker.
    pub fn call_as(&self, tool: &str, invoker: &str) -> Call {
        let mut call = self.call(tool);
        call.set_invoker(invoker);
        call
    }

    /// Every tool's own definition, sorted by id, whoever may use it. Those that are part of a
    /// capability are left out.
    pub fn tools(&self) -> Vec<ToolDefinition> {
        let registry = self.registry();
        let own = registry.tools.iter().filter(|tool| tool.capability.is_none());
        own.map(|tool| tool.definition.clone()).collect()
    }

    /// The declared invokers, the built-in ones first.
    pub fn invokers(&self) -> Vec<Invoker> {
        self.registry().invokers.iter().flatten().cloned().collect()
    }

    /// The tools that `caller` may use, sorted by id, as `invoker` is told them. An input whose
    /// refiner depends on none but locked ones shows this caller's live choices, if there are at
    /// most 100.
    ///
    /// # Errors
    ///
    /// If the invoker was not declared, or a normalize subscriber fails.
    pub async fn catalog(
        &self,
        invoker: impl Into<Option<&str>>,
        caller: &Caller,
    ) -> Result<Vec<ToolDefinition>, CallError> {
        let registry = self.registry();
        let view = registry.view(invoker.into())?;
        let mut catalog = Vec::new();
        for tool in registry.usable(view, caller) {
            catalog.push(registry.told(tool, view, Some(caller)).await?);
        }
        Ok(catalog)
    }

    /// Every tool as `invoker` is told it, with nothing that depends on the caller or on live state.
    ///
    /// # Errors
    ///
    /// As for the [`catalog`](Self::catalog).
    pub async fn outline(&self, invoker: &str) -> Result<Vec<ToolDefinition>, CallError> {
        let (registry, anyone) = (self.registry(), Caller::anonymous().grant("*"));
        let view = registry.view(Some(invoker))?;
        let mut outline = Vec::new();
        for tool in registry.usable(view, &anyone) {
            outline.push(registry.told(tool, view, None).await?);
        }
        Ok(outline)
    }

    /// One tool of the [`catalog`](Self::catalog).
    ///
    /// # Errors
    ///
    /// As for the catalog, and as a call would fail if the tool is unknown or denied.
    pub async fn describe(
        &self,
        tool: &str,
        invoker: impl Into<Option<&str>>,
        caller: &Caller,
    ) -> Result<ToolDefinition, CallError> {
        let registry = self.registry();
        let view = registry.view(invoker.into())?;
        let tool = registry.permitted(tool, view, caller)?;
        Ok(registry.told(tool, view, Some(caller)).await?)
    }

    /// The subscribers that apply to a tool and an invoker, in the order that they run in.
    ///
    /// # Errors
    ///
    /// If the invoker was not declared, or the tool is unknown or denied.
    pub fn subscribers<'a>(
        &self,
        tool: &str,
        invoker: impl Into<Option<&'a str>>,
        caller: &Caller,
    ) -> Result<Vec<Subscriber>, CallError> {
        let registry = self.registry();
        let view = registry.view(invoker.into())?;
        let tool = registry.permitted(tool, view, caller)?;
        Ok(registry.plan(tool, view).subscribers.concat())
    }
}

impl Registry {
    /// An invoker's place in `invokers`. An undeclared one is refused, or a slip of the finger
    /// would switch its subscribers off.
    fn view(&self, invoker: Option<&str>) -> Result<usize> {
        let mut ids = self.invokers.iter().map(|known| known.as_ref().map(Invoker::id));
        let view = ids.clone().position(|id| id == invoker).ok_or_else(|| {
            let known: Vec<_> = ids.by_ref().flatten().collect();
            let id = text::excerpt(invoker.unwrap_or_default());
            Error::denied(format!("no invoker {id} was declared, only {}", known.join(", ")))
        })?;
        let needs_store =
            |it: &&Invoker| it.has(Capability::Handles) || it.has(Capability::Reduction);
        match self.invokers[view].as_ref().filter(|it| !cfg!(feature = "store") && needs_store(it))
        {
            Some(invoker) => Err(Error::denied(format!(
                "the invoker {:?} needs tool-api's feature `store`, which `agent` and `mcp` bring",
                invoker.id()
            ))),
            None => Ok(view),
        }
    }

    fn usable(&self, view: usize, caller: &Caller) -> impl Iterator<Item = &Tool> {
        let shown = self.tools.iter().filter(move |tool| !tool.views[view].hidden);
        shown.filter(move |tool| caller.may_use(&tool.definition))
    }

    fn permitted(&self, name: &str, view: usize, caller: &Caller) -> Result<&Tool> {
        let tool = self.by_name.get(name).map(|position| &self.tools[*position]);
        let shown = tool.filter(|tool| !tool.views[view].hidden);
        shown.ok_or_else(|| self.unknown(name, view, caller))?.permit(caller)
    }

    fn unknown(&self, name: &str, view: usize, caller: &Caller) -> Error {
        // Suggest names in the spelling that this caller knows.
        let spell = match &self.invokers[view] {
            Some(invoker) if invoker.is_model() => ToolDefinition::wire_name,
            _ => ToolDefinition::id,
        };
        let nearest =
            text::suggestion(name, self.usable(view, caller).map(|t| spell(&t.definition)));
        Error::new(ErrorKind::UnknownTool, format!("no tool {}{nearest}", text::excerpt(name)))
    }

    fn plan<'a>(&self, tool: &'a Tool, view: usize) -> &'a Plan {
        let invoker = self.invokers[view].as_ref();
        let view = &tool.views[view];
        view.plan.get_or_init(|| Box::new(Plan::new(&self.subscribers, &view.definition, invoker)))
    }

    async fn told(
        self: &Arc<Self>,
        tool: &Tool,
        view: usize,
        caller: Option<&Caller>,
    ) -> Result<ToolDefinition> {
        let mut cx = Context::new(Arc::clone(&self.states));
        cx.invoker.clone_from(&self.invokers[view]);
        let (plan, tool) = (self.plan(tool, view), &tool.views[view].definition);
        let Some(caller) = caller.filter(|_| plan.unrefined.is_some()) else {
            return Ok(plan.told(tool, &cx).await?.definition.clone());
        };
        let call = Call { view: Ok(view), cx, ..Call::new(Arc::clone(self), tool.id()) };
        Box::pin(call.caller(caller.clone()).listed(tool, plan)).await
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registry = self.registry();
        let tools: Vec<_> = registry.tools.iter().map(|tool| tool.definition.id()).collect();
        f.debug_struct("Runtime").field("tools", &tools).finish_non_exhaustive()
    }
}
