//! The tables that a field's keys refer to: named types, loaders, parsers, defaults and refiners.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use crate::Context;
use crate::context::error::Result;
use crate::definition::field::RefinerKey;
use crate::definition::{Field, Key, Members, NamedType, Types};
use crate::value::entity::loader::Loader;
use crate::value::{BoxFuture, Invalid, Reader, Value};

/// A field together with everything that it refers to. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Definition {
    pub field: Arc<Field>,
    pub tables: Arc<Tables>,
}

/// Calls a hand-written `Input::read`. If the second argument is `Some`, the parsed result is converted with
/// `to_value` and stored there.
pub(crate) type Parser = fn(Reader<'_>, Option<&mut Value>) -> Result<(), Invalid>;

/// Takes an entry of a call's inputs. If the entry's key is a serde alias, returns the name of the aliased field.
pub(crate) type AliasResolver = fn(Reader<'_>) -> Option<&'static str>;

/// Narrows the definition of an input, given the call's other inputs.
pub(crate) type Refiner = dyn for<'a> Fn(Definition, Reader<'a>, &'a Context) -> Result<Refining<'a>, Invalid>
    + Send
    + Sync;

pub(crate) type Refining<'a> = BoxFuture<'a, Result<Definition>>;

/// The tables of one `Definition`. They dereference to the table of named types.
#[derive(Clone, Default)]
pub struct Tables {
    pub(crate) types: Types,
    pub(crate) loaders: BTreeMap<Key, &'static Loader>,
    pub(crate) parsers: BTreeMap<Key, Parser>,
    pub(crate) alias_resolvers: BTreeMap<Key, AliasResolver>,
    pub(crate) defaults: BTreeMap<Key, fn() -> serde_json::Value>,
    pub(crate) refiners: BTreeMap<Key, Arc<Refiner>>,
    /// How many flattened types are being described for a second time.
    pub(super) reentries: u8,
}

impl Tables {
    /// Adds the named type `key`, unless the table already has it or an outer call is still adding it.
    pub(crate) fn add_type(
        &mut self,
        key: Key,
        placeholder: NamedType,
        members: impl FnOnce(&mut Self) -> Arc<[Arc<Field>]>,
    ) -> Members {
        if !self.types.0.contains_key(&key) {
            self.types.0.insert(key, placeholder.clone());
            let members = members(self);
            self.types.0.insert(key, NamedType { members, ..placeholder });
        }
        Members::Named(key)
    }

    /// Adds the named types of `definition`, and returns a copy of its field with a new id.
    #[cfg(feature = "schemars")]
    pub(crate) fn include(&mut self, definition: &Definition) -> Field {
        self.types.0.extend(definition.tables.types.0.clone());
        Field::edit(&mut Arc::clone(&definition.field)).clone()
    }

    pub(crate) fn with_parser<T>(&mut self, mut field: Field, parser: Parser) -> Field {
        self.parsers.insert(*field.hooks.parser.insert(Key::of::<T>()), parser);
        field
    }

    pub(crate) fn add_refiner(
        &mut self,
        field: &mut Field,
        depends_on: &[&str],
        refiner: Arc<Refiner>,
    ) {
        let (key, depends_on) =
            (Key::generate(), depends_on.iter().map(|it| (*it).into()).collect());
        self.refiners.insert(key, refiner);
        field.hooks.refiner = Some(Box::new(RefinerKey { key, depends_on }));
    }

    /// Adds the entries of `other`. Where both have a key, the entry of `this` is kept.
    pub(crate) fn merge(this: &mut Arc<Self>, other: &Arc<Self>) {
        fn extend<T: Clone>(this: &mut BTreeMap<Key, T>, other: &BTreeMap<Key, T>) {
            for (key, value) in other {
                this.entry(*key).or_insert_with(|| value.clone());
            }
        }
        if this.is_empty() {
            *this = Arc::clone(other);
        } else if !other.is_empty() && !Arc::ptr_eq(this, other) {
            let this = Arc::make_mut(this);
            extend(&mut this.types.0, &other.types.0);
            extend(&mut this.loaders, &other.loaders);
            extend(&mut this.parsers, &other.parsers);
            extend(&mut this.alias_resolvers, &other.alias_resolvers);
            extend(&mut this.defaults, &other.defaults);
            extend(&mut this.refiners, &other.refiners);
        }
    }

    fn is_empty(&self) -> bool {
        let Self { types, loaders, parsers, alias_resolvers, defaults, refiners, .. } = self;
        let functions = parsers.len() + alias_resolvers.len() + defaults.len() + refiners.len();
        types.0.len() + loaders.len() + functions == 0
    }

    /// Wraps the tables in an `Arc`. Most definitions have empty tables, so all empty tables share one allocation.
    pub(crate) fn into_shared(self) -> Arc<Self> {
        static EMPTY: LazyLock<Arc<Tables>> = LazyLock::new(Arc::default);
        if self.is_empty() { Arc::clone(&EMPTY) } else { Arc::new(self) }
    }
}

impl Deref for Tables {
    type Target = Types;

    #[inline]
    fn deref(&self) -> &Types {
        &self.types
    }
}

impl std::fmt::Debug for Tables {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

impl Definition {
    pub fn new(describe: impl FnOnce(&mut Tables) -> Field) -> Self {
        let mut tables = Tables::default();
        Self { field: Arc::new(describe(&mut tables)), tables: tables.into_shared() }
    }

    /// Builds a definition around the fields of `parts`, with all of their tables.
    pub fn compose(
        parts: impl IntoIterator<Item = Self>,
        build: impl FnOnce(Vec<Arc<Field>>) -> Field,
    ) -> Self {
        let (mut fields, mut tables) = (Vec::new(), Tables::default().into_shared());
        for part in parts {
            Tables::merge(&mut tables, &part.tables);
            fields.push(part.field);
        }
        Self { field: Arc::new(build(fields)), tables }
    }

    /// The definition of a field within this one.
    pub fn inner(&self, field: &Arc<Field>) -> Self {
        Self { field: Arc::clone(field), tables: Arc::clone(&self.tables) }
    }

    /// The fields of a record, including the locked ones.
    pub fn fields(&self) -> &[Arc<Field>] {
        self.tables.fields(&self.field)
    }

    /// A copy of this record, with each field replaced by what `map` returns for it.
    pub fn map_fields(&self, map: impl FnMut(&Arc<Field>) -> Arc<Field>) -> Self {
        self.inner(&Arc::new(Field::record(
            self.fields().iter().map(map).chain(self.tables.rest(&self.field).cloned()),
        )))
    }

    /// A copy of this record, with `new` in place of the field of the same name.
    pub fn with_field(&self, new: &Self) -> Self {
        let mut record = self.map_fields(|old| {
            Arc::clone(if old.name == new.field.name { &new.field } else { old })
        });
        Tables::merge(&mut record.tables, &new.tables);
        record
    }

    /// Whether this field or any within it passes `test`.
    pub fn contains(&self, test: impl Fn(&Field) -> bool) -> bool {
        self.tables.contains(&self.field, test)
    }
}
