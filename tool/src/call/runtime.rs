//! The runtime: the handle through which a program lists and calls its tools.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use super::request::Call;
use crate::definition::Role;
use crate::event::{Scope, Subscriber};
use crate::invoker::Capability;
use crate::registry::assemble::assemble;
use crate::registry::lookup::Registry;
use crate::registry::suppliers::Suppliers;
use crate::{BuildError, Builder, CallError, Caller, Context, Invoker, Result, ToolDefinition};

/// The program's tools, subscribers and state, checked and ready to call. It is cheap to clone.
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
pub struct Runtime(Arc<Shared>);

struct Shared {
    registry: RwLock<Arc<Registry>>,
    swap_listeners: Mutex<Vec<Weak<dyn Fn() + Send + Sync>>>,
}

impl Builder {
    /// Checks what the compiler could not, and builds the runtime.
    ///
    /// # Errors
    ///
    /// The error lists every problem with its file and line. Examples are two tools with one name,
    /// missing state, a locked input with no value, a default that breaks its constraints, a
    /// subscriber or lock that names an unknown tool or invoker, and having no tools at all.
    pub fn build(self) -> Result<Runtime, BuildError> {
        let registry = RwLock::new(Arc::new(assemble(self)?));
        Ok(Runtime(Arc::new(Shared { registry, swap_listeners: Mutex::default() })))
    }
}

impl Runtime {
    /// Returns a builder that has every tool and subscriber that is linked into the program.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// Returns a builder with this runtime's settings, so that you can build a changed copy.
    pub fn to_builder(&self) -> Builder {
        self.registry().settings.clone()
    }

    /// Replaces the contents of this runtime with those of `other`. The change reaches every clone, and so
    /// every connector. A [`Call`] that was created earlier still uses the old contents.
    ///
    /// Build `other` from [`to_builder`](Self::to_builder) to keep the state, the store with its
    /// handles, and the settings from the command line.
    pub fn replace(&self, other: &Self) {
        let new = other.registry();
        *self.0.registry.write().unwrap_or_else(PoisonError::into_inner) = new;
        let listeners =
            self.0.swap_listeners.lock().unwrap_or_else(PoisonError::into_inner).clone();
        listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener());
    }

    /// Calls `listener` after each [`replace`](Self::replace), until its last `Arc` is dropped. A
    /// connector uses this to tell its clients that the tools have changed.
    pub fn on_replace(&self, listener: &Arc<dyn Fn() + Send + Sync>) {
        let mut listeners = self.0.swap_listeners.lock().unwrap_or_else(PoisonError::into_inner);
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(listener));
    }

    fn registry(&self) -> Arc<Registry> {
        Arc::clone(&self.0.registry.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// The [limit](Builder::max_bytes) on a call's arguments, for connectors that read them.
    pub fn max_bytes(&self) -> usize {
        self.registry().settings.max_bytes
    }

    /// Creates a call that has no invoker. `tool` is an id or a wire name.
    pub fn call(&self, tool: &str) -> Call {
        Call::new(self.registry(), Role::Tool, tool)
    }

    /// Creates a call through an invoker.
    pub fn call_as(&self, tool: &str, invoker: &str) -> Call {
        let mut call = self.call(tool);
        call.set_invoker(invoker);
        call
    }

    /// Creates a call to a tool, a [prompt](macro@crate::prompt) or a
    /// [resource](macro@crate::resource).
    ///
    /// For a resource, `name` is a URI, whose variables become the call's inputs. If `name` is the URI
    /// template itself, the call has no inputs, and its [`definition`](Call::definition) has the choices for
    /// each variable.
    pub fn call_to<'a>(&self, role: Role, name: &str, invoker: impl Into<Option<&'a str>>) -> Call {
        let mut call = Call::new(self.registry(), role, name);
        invoker.into().into_iter().for_each(|invoker| call.set_invoker(invoker));
        call
    }

    /// Every tool's declared definition, sorted by id, regardless of permissions. Tools that are
    /// part of a capability, such as `read_more`, are left out.
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.definitions(Role::Tool)
    }

    /// Like [`tools`](Self::tools), for any role.
    pub fn definitions(&self, role: Role) -> Vec<ToolDefinition> {
        let registry = self.registry();
        let own = registry.tools.iter().filter(|tool| tool.declared.capability.is_none());
        own.map(|tool| tool.definition().clone()).filter(|it| it.role() == role).collect()
    }

    /// The declared invokers, starting with the built-in ones.
    pub fn invokers(&self) -> Vec<Invoker> {
        self.registry().invokers.iter().flatten().cloned().collect()
    }

    /// Lists the tools that `caller` may use, as they are published to `invoker`, sorted by id.
    ///
    /// If an input's refiner depends on no inputs, or only on locked ones, the refiner runs now. The input
    /// then lists the choices that the refiner returns for this caller, provided that there are at most 100.
    ///
    /// # Errors
    ///
    /// If the invoker was not declared, or a normalize subscriber fails.
    pub async fn catalog(
        &self,
        invoker: impl Into<Option<&str>>,
        caller: &Caller,
    ) -> Result<Vec<ToolDefinition>, CallError> {
        self.catalog_of(Role::Tool, invoker, caller).await
    }

    /// Like [`catalog`](Self::catalog), for any role. Refiners run only for tools.
    ///
    /// # Errors
    ///
    /// If the invoker was not declared, or a normalize subscriber fails.
    pub async fn catalog_of(
        &self,
        role: Role,
        invoker: impl Into<Option<&str>>,
        caller: &Caller,
    ) -> Result<Vec<ToolDefinition>, CallError> {
        Ok(self.list(role, invoker.into(), Some(caller)).await?)
    }

    /// Lists every tool as it is published to `invoker`. Unlike the [`catalog`](Self::catalog),
    /// the result does not depend on a caller or on live state.
    ///
    /// # Errors
    ///
    /// If the invoker was not declared, or a normalize subscriber fails.
    pub async fn outline(&self, invoker: &str) -> Result<Vec<ToolDefinition>, CallError> {
        Ok(self.list(Role::Tool, Some(invoker), None).await?)
    }

    /// Lists the published definitions. If `caller` is `None`, permissions are ignored and no refiner runs.
    async fn list(
        &self,
        role: Role,
        id: Option<&str>,
        caller: Option<&Caller>,
    ) -> Result<Vec<ToolDefinition>> {
        let (registry, anyone) = (self.registry(), Caller::anonymous().grant("*"));
        let invoker = registry.invoker_position(id)?;
        let cx = &Context::new(Arc::clone(&registry.states), registry.invokers[invoker].clone());
        let mut list = Vec::new();
        for tool in registry.usable(role, invoker, caller.unwrap_or(&anyone)) {
            let view = &tool.views[invoker];
            let (plan, tool) = (registry.plan(view, invoker), &view.definition);
            list.push(match caller.filter(|_| plan.has_refiners && role == Role::Tool) {
                Some(caller) => {
                    Box::pin(new_call(&registry, tool.id(), id, caller).catalog_entry()).await?
                }
                None => plan.publish(Scope { tool, cx }).await?.definition.clone(),
            });
        }
        Ok(list)
    }

    /// Returns one tool of the [`catalog`](Self::catalog).
    ///
    /// # Errors
    ///
    /// If the invoker or the tool is unknown, the caller may not use the tool, or a normalize
    /// subscriber fails.
    pub async fn describe(
        &self,
        tool: &str,
        invoker: impl Into<Option<&str>>,
        caller: &Caller,
    ) -> Result<ToolDefinition, CallError> {
        let call = new_call(&self.registry(), tool, invoker.into(), caller);
        let target = call.permitted()?;
        if target.plan.has_refiners {
            return Ok(Box::pin(call.catalog_entry()).await?);
        }
        Ok(target.plan.publish(target.scope()).await?.definition.clone())
    }

    /// Lists the subscribers that apply to a tool and an invoker, in the order in which they run.
    /// `tool` may also be the id of a prompt or a resource.
    ///
    /// # Errors
    ///
    /// If the invoker or the tool is unknown, or the caller may not use the tool.
    pub fn subscribers<'a>(
        &self,
        tool: &str,
        invoker: impl Into<Option<&'a str>>,
        caller: &Caller,
    ) -> Result<Vec<Subscriber>, CallError> {
        let registry = self.registry();
        let mut call = new_call(&registry, tool, invoker.into(), caller);
        let by_id = || registry.tools.iter().position(|it| it.definition().id() == tool);
        call.tool = call.tool.or_else(|name| by_id().ok_or(name));
        Ok(call.permitted()?.plan.subscribers.0.concat())
    }

    /// If `invoker` uses handles, describes each required entity input for which none of the
    /// caller's tools can supply a handle. Connectors log these when they start.
    pub fn unsupplied(&self, invoker: &str, caller: &Caller) -> Vec<String> {
        let registry = self.registry();
        let uses_handles = |at: &usize| {
            registry.invokers[*at].as_ref().is_some_and(|it| it.has(Capability::Handles))
        };
        let position = registry.invoker_position(Some(invoker)).ok().filter(uses_handles);
        position
            .map(|at| Suppliers::new(&registry, at, caller).unsupplied(invoker))
            .unwrap_or_default()
    }
}

fn new_call(registry: &Arc<Registry>, tool: &str, invoker: Option<&str>, caller: &Caller) -> Call {
    let mut call = Call::new(Arc::clone(registry), Role::Tool, tool).caller(caller.clone());
    invoker.into_iter().for_each(|invoker| call.set_invoker(invoker));
    call
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registry = self.registry();
        let tools: Vec<_> = registry.tools.iter().map(|tool| tool.definition().id()).collect();
        f.debug_struct("Runtime").field("tools", &tools).finish_non_exhaustive()
    }
}
