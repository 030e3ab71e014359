//! The application's state, which holds one value of each type.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::Result;

#[derive(Clone, Default)]
pub(crate) struct States {
    /// Each value is an `Arc` of the type in its key.
    by_type: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
    #[cfg(feature = "store")]
    pub storage: super::store::scoped::Storage,
}

impl States {
    pub fn insert<T: Send + Sync + 'static>(&mut self, state: T) {
        self.by_type.insert(TypeId::of::<T>(), Arc::new(Arc::new(state)));
    }

    pub fn get<T: 'static>(&self) -> Result<&Arc<T>> {
        let state = self.by_type.get(&TypeId::of::<T>()).and_then(|state| state.downcast_ref());
        state.ok_or_else(|| StateKey::of::<T>().missing().into())
    }

    pub fn contains(&self, key: &StateKey) -> bool {
        self.by_type.contains_key(&key.id)
    }
}

/// Identifies the state that a parameter needs, so that `build` can check for it.
#[derive(Debug)]
pub struct StateKey {
    id: TypeId,
    name: &'static str,
}

impl StateKey {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), name: type_name::<T>() }
    }

    /// The error message for when this state is missing.
    pub(crate) fn missing(&self) -> String {
        format!("no state of type `{}`; pass one to `Runtime::builder().state(..)`", self.name)
    }
}
