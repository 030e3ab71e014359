use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use super::Context;

/// A tool's parameter that receives what was given to [`Builder::state`](crate::Builder::state).
///
/// It takes no description, and no caller sees it. To call the function directly, pass
/// `State::new(value)`.
#[derive(Debug, Default)]
pub struct State<T>(Arc<T>);

impl<T> State<T> {
    /// Wraps a value, for calling a tool's function directly.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for State<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The application's state, one value a type.
#[derive(Clone, Default)]
pub(crate) struct States {
    by_type: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
    #[cfg(feature = "store")]
    pub storage: super::store::Storage,
}

impl States {
    pub fn insert<T: Send + Sync + 'static>(&mut self, state: T) {
        self.by_type.insert(TypeId::of::<T>(), Arc::new(state));
    }

    pub fn get<T: 'static>(&self) -> Option<&Arc<dyn Any + Send + Sync>> {
        self.by_type.get(&TypeId::of::<T>())
    }

    pub fn contains(&self, key: &StateKey) -> bool {
        self.by_type.contains_key(&key.id)
    }
}

/// Names the state that a parameter needs.
#[derive(Debug)]
pub struct StateKey {
    id: TypeId,
    name: &'static str,
}

impl StateKey {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), name: type_name::<T>() }
    }

    pub(crate) fn remedy(&self) -> String {
        format!("no state of type `{}`; pass one to `Runtime::builder().state(..)`", self.name)
    }
}

/// A parameter that the runtime supplies.
#[diagnostic::on_unimplemented(
    message = "this parameter has no description",
    label = "add a doc comment above it: `/// What this input is for.`",
    note = "if no caller should send it, write its type as `State<T>` or `&Context`, which take none"
)]
#[doc(hidden)]
pub trait Inject<'a> {
    fn needs() -> Option<StateKey>;
    fn inject(cx: &'a Context) -> Self;
}

#[diagnostic::do_not_recommend]
impl<'a> Inject<'a> for &'a Context {
    fn needs() -> Option<StateKey> {
        None
    }

    fn inject(cx: &'a Context) -> Self {
        cx
    }
}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> Inject<'_> for State<T> {
    fn needs() -> Option<StateKey> {
        Some(StateKey::of::<T>())
    }

    fn inject(cx: &Context) -> Self {
        let state = cx.states.get::<T>().and_then(|state| Arc::clone(state).downcast().ok());
        Self(state.expect("the runtime was built only because this state is there"))
    }
}
