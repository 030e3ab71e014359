use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::document::Token;
use super::{BoxFuture, Input, Invalid, Output, Reader, Value, Writer};
use crate::context::{Caller, Context, Result};
use crate::definition::Operation;
use crate::definition::field::{EntityType, Field, Kind};

/// A record that tools take and give by reference, as [`Ref<Self>`](Ref).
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

    /// Narrows the type, as in `entity:node:article`. [`load`](Self::load) must then find no
    /// record of another bundle.
    const BUNDLE: Option<&'static str> = None;

    /// The id, or `None` while unsaved.
    fn id(&self) -> Option<String>;

    /// Finds the entity with this id, which is a caller's text and may be anything.
    fn load(id: &str, cx: &Context) -> impl Future<Output = Result<Option<Self>>> + Send;

    /// Whether `caller` may have this entity passed to a tool of this operation. To the caller a
    /// forbidden entity looks like a missing one.
    fn allows(&self, caller: &Caller, operation: Operation) -> bool;

    /// Finds all of a call's entities of this type, each under the id that was asked for.
    /// Override it to make one query of it.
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

    /// Its name for people, shown when they are asked to confirm a destructive call.
    fn label(&self) -> Option<String> {
        None
    }

    /// Writes an unsaved entity as text, so that it can travel behind a handle. Override it
    /// together with [`read_draft`](Self::read_draft).
    fn write_draft(&self) -> Option<String> {
        None
    }

    /// Reads what [`write_draft`](Self::write_draft) wrote, perhaps in an earlier version of the
    /// program. No caller sees or writes that text.
    fn read_draft(_draft: &str) -> Option<Self> {
        None
    }
}

/// A loaded [`Entity`] among a tool's inputs or outputs. It derefs to the entity.
pub struct Ref<E>(Arc<E>);

impl<E> Ref<E> {
    /// Refers to `entity`.
    pub fn new(entity: E) -> Self {
        Self(Arc::new(entity))
    }

    /// The entity itself, cloned if something else refers to it too.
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

impl<E: Entity> Ref<E> {
    const LOADER: Loader = Loader {
        type_id: TypeId::of::<E>(),
        load: load::<E>,
        read_draft: |text| Some(Arc::new(E::read_draft(text)?)),
    };

    fn field() -> Field {
        let loader = const { &Self::LOADER };
        Field::new(Kind::Entity(EntityType { name: E::TYPE, bundle: E::BUNDLE, loader }))
    }
}

#[diagnostic::do_not_recommend]
impl<E: Entity> Input for Ref<E> {
    type Base = Self;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        let entity = match value.token() {
            Token::Entity(index) => value.document.entities[index as usize].downcast(),
            _ => None,
        };
        entity.ok_or_else(|| value.invalid(format_args!("expected a loaded {}", E::TYPE)))
    }

    fn to_value(&self) -> Value {
        self.clone().into()
    }

    fn describe() -> Field {
        Self::field()
    }
}

#[diagnostic::do_not_recommend]
impl<E: Entity> Output for Ref<E> {
    type Base = Self;

    fn write(&self, out: Writer<'_>) {
        let token = out.document.keep_entity(self.clone().into());
        out.put(token);
    }

    fn describe() -> Field {
        Self::field()
    }
}

/// An entity of any type, as a [`Value`] holds it.
#[derive(Clone)]
pub struct AnyEntity {
    entity_type: &'static str,
    bundle: Option<&'static str>,
    id: Option<String>,
    token: Option<String>,
    pub(crate) draft: Option<Box<str>>,
    pub(crate) held: Option<Arc<dyn Held>>,
}

impl AnyEntity {
    /// An entity that a subscriber has resolved to an id. The runtime loads it with the call's
    /// others, and checks it as it does them.
    pub fn by_id(entity_type: &'static str, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..Self::of(entity_type, None) }
    }

    /// An unsaved entity that a subscriber has resolved to its [`draft`](Self::draft).
    pub fn by_draft(entity_type: &'static str, draft: &str) -> Self {
        Self { draft: Some(draft.into()), ..Self::of(entity_type, None) }
    }

    fn of(entity_type: &'static str, bundle: Option<&'static str>) -> Self {
        Self { entity_type, bundle, id: None, token: None, draft: None, held: None }
    }

    pub(crate) fn holding(of: &EntityType, held: Arc<dyn Held>) -> Self {
        Self { id: held.id(), held: Some(held), ..Self::of(of.name, of.bundle) }
    }

    /// As in [`Entity::TYPE`].
    pub fn entity_type(&self) -> &'static str {
        self.entity_type
    }

    /// As in [`Entity::BUNDLE`].
    pub fn bundle(&self) -> Option<&'static str> {
        self.bundle
    }

    /// As in [`Entity::id`].
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// As in [`Entity::label`].
    pub fn label(&self) -> Option<String> {
        self.held.as_ref()?.label()
    }

    /// As in [`Entity::write_draft`].
    pub fn draft(&self) -> Option<String> {
        self.held
            .as_ref()
            .map_or_else(|| self.draft.as_deref().map(Into::into), |it| it.write_draft())
    }

    /// The entity, if it is a loaded `E`.
    pub fn downcast<E: Entity>(&self) -> Option<Ref<E>> {
        let held: Arc<dyn Any + Send + Sync> = self.held.clone()?;
        held.downcast().ok().map(Ref)
    }

    /// What JSON shows in place of the id, if a subscriber has set that.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Makes JSON show `token` in place of the id. Later subscribers still see the entity.
    pub fn set_token(&mut self, token: impl Into<String>) {
        self.token = Some(token.into());
    }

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
        Self { id, held: Some(entity.0), ..Self::of(E::TYPE, E::BUNDLE) }
    }
}

/// Saved entities are equal by type and id. An unsaved one equals only itself.
impl PartialEq for AnyEntity {
    fn eq(&self, other: &Self) -> bool {
        let same = || self.held.iter().zip(&other.held).any(|(a, b)| Arc::ptr_eq(a, b));
        (self.entity_type, &self.id) == (other.entity_type, &other.id)
            && (self.id.is_some() || same())
    }
}

impl fmt::Debug for AnyEntity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.noun(), self.id().unwrap_or("(unsaved)"))
    }
}

/// An [`Entity`] whose type has been erased.
pub(crate) trait Held: Any + Send + Sync {
    fn id(&self) -> Option<String>;
    fn label(&self) -> Option<String>;
    fn write_draft(&self) -> Option<String>;
    fn allows(&self, caller: &Caller, operation: Operation) -> bool;
}

impl<E: Entity> Held for E {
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

type Loaded = HashMap<String, Arc<dyn Held>>;

/// How to load one Rust type.
pub(crate) struct Loader {
    pub type_id: TypeId,
    pub load: for<'a> fn(&'a [String], &'a Context) -> BoxFuture<'a, Result<Loaded>>,
    pub read_draft: fn(&str) -> Option<Arc<dyn Held>>,
}

impl Loader {
    pub fn of(entity: &EntityType) -> &'static Self {
        entity.loader.downcast_ref().expect("only `Ref` defines entities")
    }

    pub fn loads(&self, held: &dyn Held) -> bool {
        (held as &dyn Any).type_id() == self.type_id
    }
}

fn load<'a, E: Entity>(ids: &'a [String], cx: &'a Context) -> BoxFuture<'a, Result<Loaded>> {
    Box::pin(async move {
        let found = E::load_many(ids, cx).await?;
        Ok(found.into_iter().map(|(id, entity)| (id, Arc::new(entity) as _)).collect())
    })
}
