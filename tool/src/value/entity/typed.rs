//! The `Entity` trait, and the reference through which tools take and return entities.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::{Caller, Context, Operation, Result};

/// A record that tools take and return by reference, as [`Ref<Self>`](Ref).
///
/// The runtime loads it and checks [`allows`](Self::allows) before the tool runs.
///
/// ```
/// use tool::{Caller, Context, Entity, Operation};
///
/// #[derive(Clone)]
/// struct Note {
///     id: u64,
///     owner: String,
/// }
///
/// impl Entity for Note {
///     const TYPE: &'static str = "note";
///
///     fn id(&self) -> Option<String> {
///         Some(self.id.to_string())
///     }
///
///     async fn load(id: &str, cx: &Context) -> tool::Result<Option<Self>> {
///         let notes = cx.state::<Vec<Note>>()?;
///         Ok(notes.iter().find(|note| note.id.to_string() == id).cloned())
///     }
///
///     fn allows(&self, caller: &Caller, operation: Operation) -> bool {
///         operation.is_read_only() || caller.name() == self.owner
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity",
    note = "`Ref<E>` needs `impl tool::Entity for E`"
)]
pub trait Entity: Sized + Send + Sync + 'static {
    /// The type's name, as in `entity:user`: letters, digits and underscores.
    const TYPE: &'static str;

    /// The bundle, which is a subtype such as `article` in `entity:node:article`. If this is set,
    /// [`load`](Self::load) must not return a record of another bundle.
    const BUNDLE: Option<&'static str> = None;

    /// The id, or `None` if the entity is not saved yet.
    fn id(&self) -> Option<String>;

    /// Finds the entity with this id. The id comes from a caller, so it may be any text.
    fn load(id: &str, cx: &Context) -> impl Future<Output = Result<Option<Self>>> + Send;

    /// Whether `caller` may use this entity in a tool with this operation. The caller cannot tell a
    /// forbidden entity from a missing one. An entity that a tool returns must allow `Read`.
    fn allows(&self, caller: &Caller, operation: Operation) -> bool;

    /// Finds all of a call's entities of this type, and returns each under the id that was asked
    /// for. Override this to load them with one query.
    fn load_many(
        ids: &[String],
        cx: &Context,
    ) -> impl Future<Output = Result<HashMap<String, Self>>> + Send {
        async move {
            let mut found = HashMap::new();
            for id in ids {
                found.extend(Self::load(id, cx).await?.map(|entity| (id.clone(), entity)));
            }
            Ok(found)
        }
    }

    /// The name that people see when they are asked to confirm a destructive call.
    fn label(&self) -> Option<String> {
        None
    }

    /// Serializes an unsaved entity, so that it can be stored behind a handle. Override this
    /// together with [`read_draft`](Self::read_draft).
    fn write_draft(&self) -> Option<String> {
        None
    }

    /// Reads what [`write_draft`](Self::write_draft) wrote, possibly in an earlier version of the
    /// program. Callers never see or write that text.
    fn read_draft(_draft: &str) -> Option<Self> {
        None
    }
}

/// A loaded [`Entity`] among a tool's inputs or outputs. It dereferences to the entity.
pub struct Ref<E>(pub(super) Arc<E>);

impl<E> Ref<E> {
    /// Wraps `entity`.
    pub fn new(entity: E) -> Self {
        Self(Arc::new(entity))
    }

    /// Returns the entity, cloning it if another reference to it exists.
    pub fn into_inner(self) -> E
    where
        E: Clone,
    {
        Arc::unwrap_or_clone(self.0)
    }
}

impl<E> Clone for Ref<E> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<E> Deref for Ref<E> {
    type Target = E;

    fn deref(&self) -> &E {
        &self.0
    }
}

impl<E: fmt::Debug> fmt::Debug for Ref<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
