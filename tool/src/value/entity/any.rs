//! An entity whose Rust type has been erased, as documents and subscribers hold it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::typed::{Entity, Ref};
use crate::definition::EntityType;
use crate::{Caller, Operation};

/// An entity of any type, as a [`Value`](crate::Value) holds it.
#[derive(Clone)]
pub struct AnyEntity {
    entity_type: &'static str,
    bundle: Option<&'static str>,
    id: Option<String>,
    token: Option<String>,
    pub(crate) draft: Option<Box<str>>,
    pub(crate) loaded: Option<Arc<dyn Loaded>>,
}

impl AnyEntity {
    /// Refers to an entity by its id, for a subscriber that resolves a token. The runtime loads
    /// and checks it together with the call's other entities.
    pub fn by_id(entity_type: &'static str, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..Self::of(entity_type, None) }
    }

    /// Refers to an unsaved entity by its [`draft`](Self::draft), for a subscriber that resolves a
    /// token.
    pub fn by_draft(entity_type: &'static str, draft: &str) -> Self {
        Self { draft: Some(draft.into()), ..Self::of(entity_type, None) }
    }

    fn of(entity_type: &'static str, bundle: Option<&'static str>) -> Self {
        Self { entity_type, bundle, id: None, token: None, draft: None, loaded: None }
    }

    pub(crate) fn from_loaded(of: &EntityType, loaded: Arc<dyn Loaded>) -> Self {
        Self { id: loaded.id(), loaded: Some(loaded), ..Self::of(of.name, of.bundle) }
    }

    /// See [`Entity::TYPE`].
    pub fn entity_type(&self) -> &'static str {
        self.entity_type
    }

    /// See [`Entity::BUNDLE`].
    pub fn bundle(&self) -> Option<&'static str> {
        self.bundle
    }

    /// See [`Entity::id`].
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// See [`Entity::label`].
    pub fn label(&self) -> Option<String> {
        self.loaded.as_ref()?.label()
    }

    /// See [`Entity::write_draft`].
    pub fn draft(&self) -> Option<String> {
        self.loaded
            .as_ref()
            .map_or_else(|| self.draft.as_deref().map(Into::into), |it| it.write_draft())
    }

    /// The entity, if it is a loaded `E`.
    pub fn downcast<E: Entity>(&self) -> Option<Ref<E>> {
        let loaded: Arc<dyn Any + Send + Sync> = self.loaded.clone()?;
        loaded.downcast().ok().map(Ref)
    }

    /// The token that replaces the id in JSON, if a subscriber has set one.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Makes JSON show `token` in place of the id. Later subscribers still see the entity.
    pub fn set_token(&mut self, token: impl Into<String>) {
        self.token = Some(token.into());
    }

    /// Drops the loaded entity, and keeps only what is needed to refer to it.
    pub(crate) fn unload(&mut self) {
        self.draft = self.draft().filter(|_| self.id.is_none()).map(Into::into);
        self.loaded = None;
    }

    /// The string that stands for this entity in JSON.
    pub(crate) fn wire(&self) -> Option<&str> {
        self.token().or(self.id())
    }

    pub(crate) fn noun(&self) -> &'static str {
        self.bundle.unwrap_or(self.entity_type)
    }
}

impl<E: Entity> From<Ref<E>> for AnyEntity {
    fn from(entity: Ref<E>) -> Self {
        let id = Entity::id(&*entity);
        Self { id, loaded: Some(entity.0), ..Self::of(E::TYPE, E::BUNDLE) }
    }
}

/// Saved entities are equal if their types and ids are. An unsaved entity equals only itself.
impl PartialEq for AnyEntity {
    fn eq(&self, other: &Self) -> bool {
        let same = || self.loaded.iter().zip(&other.loaded).any(|(a, b)| Arc::ptr_eq(a, b));
        (self.entity_type, &self.id) == (other.entity_type, &other.id)
            && (self.id.is_some() || same())
    }
}

impl fmt::Debug for AnyEntity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.noun(), self.id().unwrap_or("(unsaved)"))
    }
}

/// The methods of [`Entity`] that can be called on a trait object.
pub(crate) trait Loaded: Any + Send + Sync {
    fn id(&self) -> Option<String>;
    fn label(&self) -> Option<String>;
    fn write_draft(&self) -> Option<String>;
    fn allows(&self, caller: &Caller, operation: Operation) -> bool;
}

impl<E: Entity> Loaded for E {
    fn id(&self) -> Option<String> {
        Entity::id(self)
    }

    fn label(&self) -> Option<String> {
        Entity::label(self)
    }

    fn write_draft(&self) -> Option<String> {
        Entity::write_draft(self)
    }

    fn allows(&self, caller: &Caller, operation: Operation) -> bool {
        Entity::allows(self, caller, operation)
    }
}
