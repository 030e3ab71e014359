//! The functions that load the entities of one Rust type, with that type erased.

use std::any::Any;
use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;

use super::any::Loaded;
use crate::{Context, Entity, Result};

pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

type Found = HashMap<String, Arc<dyn Loaded>>;

pub(crate) struct Loader {
    pub load: for<'a> fn(&'a [String], &'a Context) -> BoxFuture<'a, Result<Found>>,
    pub read_draft: fn(&str) -> Option<Arc<dyn Loaded>>,
    /// Whether an entity has this loader's Rust type, and not that of another bundle.
    pub is_own: fn(&dyn Loaded) -> bool,
}

impl Loader {
    pub const fn of<E: Entity>() -> Self {
        Self {
            load: |ids, cx| {
                Box::pin(async move {
                    let found = E::load_many(ids, cx).await?.into_iter();
                    Ok(found.map(|(id, entity)| (id, Arc::new(entity) as _)).collect())
                })
            },
            read_draft: |text| Some(Arc::new(E::read_draft(text)?)),
            is_own: |entity| (entity as &dyn Any).is::<E>(),
        }
    }
}
