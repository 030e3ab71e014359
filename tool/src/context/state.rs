//! The application's state, which holds one value of each type.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use super::error::{Error, ErrorKind, Result};
use super::error_map::ErrorMap;

/// A parameter that receives the `T` that was given to [`Builder::state`](crate::Builder::state).
///
/// The parameter is not an input of the tool, so it takes no doc comment and callers do not see it.
#[derive(Debug, Default)]
pub struct State<T>(Arc<T>);

impl<T> State<T> {
    /// Wraps a value, so that you can call a tool's function directly, or keep a clone of the state
    /// that you give to the builder.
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

#[derive(Clone, Default)]
pub(crate) struct States {
    /// Each value is a [`State`] of the type in its key.
    by_type: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
    pub error_map: ErrorMap,
    #[cfg(feature = "store")]
    pub storage: super::store::scoped::Storage,
}

impl States {
    pub fn insert<T: Send + Sync + 'static>(&mut self, state: T) {
        self.by_type.remove(&TypeId::of::<State<T>>());
        self.by_type.insert(TypeId::of::<T>(), Arc::new(State::new(state)));
    }

    /// Returns the value that was last given as a `T` or as a `State<T>`.
    pub fn get<T: 'static>(&self) -> Result<&State<T>> {
        let state = self.find::<State<T>>().map(Deref::deref).or_else(|| self.find());
        state.ok_or_else(|| Error::new(ErrorKind::Internal, StateKey::of::<T>().missing()))
    }

    fn find<T: 'static>(&self) -> Option<&State<T>> {
        self.by_type.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub fn contains(&self, key: &StateKey) -> bool {
        key.ids.iter().any(|id| self.by_type.contains_key(id))
    }
}

/// Identifies the state that a parameter needs, so that `build` can check for it.
#[derive(Debug)]
pub struct StateKey {
    /// The ids of `T` and of `State<T>`, since the application may have given either.
    ids: [TypeId; 2],
    name: &'static str,
}

impl StateKey {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { ids: [TypeId::of::<T>(), TypeId::of::<State<T>>()], name: type_name::<T>() }
    }

    /// The error message for when this state is missing.
    pub(crate) fn missing(&self) -> String {
        format!("no state of type `{}`; pass one to `Runtime::builder().state(..)`", self.name)
    }
}
