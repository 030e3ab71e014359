//! The definition of one value, which is the same data for inputs and outputs.
//!
//! A field is a finite tree. It refers to named types, loaders, parsers, computed defaults and refiners by
//! [`Key`]. The types and functions themselves are stored in separate tables.

use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::constraints::{Constraints, Subject};
use super::{Format, Operation, text};

/// Identifies an entry of a table. Keys are unique in the process, so tables can be merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Type(TypeId),
    Generated(u64),
}

impl Key {
    /// The key of a Rust type. Unlike `TypeId::of`, this accepts a type that borrows.
    pub fn of<T: ?Sized>() -> Self {
        Self::Type(typeid::of::<T>())
    }

    pub fn generate() -> Self {
        Self::Generated(next_id())
    }
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// The definition of a named input or output, or of the nameless items of a list.
#[derive(Clone, Debug)]
pub struct Field {
    /// Identifies this field and its unedited copies.
    pub(crate) id: u64,
    pub(crate) name: String,
    /// Other names that are accepted for an input, but not published.
    pub(crate) aliases: Vec<String>,
    pub(crate) label: String,
    pub(crate) description: String,
    pub(crate) kind: Kind,
    pub(crate) constraints: Constraints,
    pub(crate) required: bool,
    /// Whether null is a value here. Otherwise, null is a way to leave an optional field out.
    pub(crate) nullable: bool,
    /// The default value. For a default that is computed on each call, this holds one sample, which
    /// `Builder::build` validates.
    pub(crate) default: Option<serde_json::Value>,
    /// Whether the `Default` of the Rust type is known to give the same value every time.
    pub(crate) has_constant_type_default: bool,
    pub(crate) examples: Vec<serde_json::Value>,
    /// Whether the field was imported from a JSON Schema. The default of an imported field is published but
    /// never filled in, and null never counts as omitting the field.
    pub(crate) imported: bool,
    /// Whether the value is not validated yet, because its refiner has to run first.
    pub(crate) deferred: bool,
    pub(crate) policy: Policy,
    pub(crate) hooks: Hooks,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Any,
    Null,
    Boolean,
    Integer,
    Float,
    String,
    Entity(EntityType),
    List(Arc<Field>),
    Dictionary(Arc<Field>),
    /// The members are the fields. A last member without a name defines the values of all other keys. If that
    /// member is locked, the schema does not allow other keys, but validation passes them on for serde to
    /// accept or refuse.
    Record(Members),
    /// The members are the variants. Each is a record whose first field is the tag.
    Tagged(Members),
    /// The members are the *forms*: the alternative definitions that the value may match.
    Mixed(Members),
}

/// The fields, variants or forms of a value. [`Types`](super::types::Types) resolves them.
#[derive(Clone, Debug)]
pub(crate) enum Members {
    Inline(Arc<[Arc<Field>]>),
    /// The members of a named type, which is the only way for a type to contain itself.
    Named(Key),
}

/// Who may see, send or receive a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Policy {
    pub sensitive: bool,
    pub locked: bool,
    /// Whether this is an `ask` input, whose value comes from a person. If `locked` is also set, the field is
    /// the placeholder for an `ask` input that is hidden from the caller.
    pub asked: bool,
    /// Whether the type of an `ask` input is an `Option`. `required` cannot show this, because a default also
    /// makes `required` false.
    pub is_option: bool,
    pub raw_ids: bool,
    pub access: Option<Operation>,
    pub skip_access_check: bool,
}

/// The keys of the functions that belong to a value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hooks {
    /// A hand-written `Input::read`, which the validator calls to check the value.
    pub parser: Option<Key>,
    pub computed_default: Option<Key>,
    /// For a field of the `T` in a `Json<T>`, the function that finds which field a serde alias refers to.
    pub alias_resolver: Option<Key>,
    pub refiner: Option<Box<RefinerKey>>,
}

#[derive(Clone, Debug)]
pub(crate) struct RefinerKey {
    pub key: Key,
    /// The names of the inputs that the refiner reads.
    pub depends_on: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EntityType {
    pub name: &'static str,
    pub bundle: Option<&'static str>,
    pub loader: Key,
}

impl Field {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            id: next_id(),
            name: String::new(),
            aliases: Vec::new(),
            label: String::new(),
            description: String::new(),
            kind,
            constraints: Constraints::default(),
            required: true,
            nullable: false,
            default: None,
            has_constant_type_default: false,
            examples: Vec::new(),
            imported: false,
            deferred: false,
            policy: Policy::default(),
            hooks: Hooks::default(),
        }
    }

    pub(crate) fn record(fields: impl IntoIterator<Item = Arc<Self>>) -> Self {
        Self::new(Kind::Record(Members::Inline(fields.into_iter().collect())))
    }

    /// A record of fields that an author listed, each of which needs a name.
    pub(crate) fn listed(fields: Vec<Arc<Self>>) -> Self {
        let (fields, nameless): (Vec<_>, _) =
            fields.into_iter().partition(|it| !it.name.is_empty());
        let mut record = Self::record(fields);
        record.constraints.rejected.extend(nameless.first().map(|_| "a value has no name".into()));
        record
    }

    pub(crate) fn named(self, name: &str, description: String) -> Self {
        Self { label: text::label(name), name: name.to_owned(), description, ..self }
    }

    /// Gives mutable access to a shared field. Also assigns a new `id`, so that normalization can
    /// tell that the field was edited.
    pub(crate) fn edit(this: &mut Arc<Self>) -> &mut Self {
        let field = Arc::make_mut(this);
        field.id = next_id();
        field
    }

    /// Prepares this field to replace `old`. Copies the name, aliases, label, description and refiner of
    /// `old`, and whether `old` is sensitive, required and nullable.
    pub(crate) fn in_place_of(mut self, old: &Self) -> Self {
        self.policy.sensitive = old.policy.sensitive;
        self.hooks.refiner.clone_from(&old.hooks.refiner);
        self.aliases.clone_from(&old.aliases);
        let named = self.named(&old.name, old.description.clone());
        Self { label: old.label.clone(), required: old.required, nullable: old.nullable, ..named }
    }

    pub(crate) fn constant_type_default(self, is_constant: bool) -> Self {
        Self { has_constant_type_default: is_constant, ..self }
    }

    /// Turns the definition of `T` into the definition of `Option<T>`.
    pub(crate) fn optional(self) -> Self {
        Self { nullable: !self.required, required: false, ..self }.constant_type_default(true)
    }

    /// Turns this into the definition of a list's items or a dictionary's values. An item cannot
    /// be left out, so an optional one becomes nullable.
    pub(crate) fn into_item(self) -> Arc<Self> {
        Arc::new(Self { nullable: self.nullable || !self.required, required: true, ..self })
    }

    pub(crate) fn set_default(&mut self, value: serde_json::Value) {
        // On an `Option`, `default = None` adds nothing.
        self.default = Some(value).filter(|value| self.required || !value.is_null());
        (self.required, self.imported, self.hooks.computed_default) = (false, false, None);
    }

    /// Changes the policy of this field and of its items, through nested lists and dictionaries.
    pub(crate) fn change_policy(&mut self, change: impl Fn(&mut Policy)) {
        change(&mut self.policy);
        if let Kind::List(item) | Kind::Dictionary(item) = &mut self.kind {
            Self::edit(item).change_policy(change);
        }
    }

    /// Whether null is a way to leave this field out.
    #[inline]
    pub(crate) fn omits_null(&self) -> bool {
        !self.required && !self.nullable && !self.imported
    }

    /// Whether `key` is one of this field's aliases. With `for_model`, the field's safe name also counts.
    /// That is the name respelled with only the characters that model providers accept.
    pub(crate) fn has_alias(&self, key: &str, for_model: bool) -> bool {
        self.aliases.iter().any(|alias| alias == key)
            || (for_model && text::safe_name(&self.name) == key)
    }

    /// The names of the inputs that this field's refiner reads.
    pub(crate) fn dependencies(&self) -> &[String] {
        self.hooks.refiner.as_ref().map_or(&[], |refiner| &refiner.depends_on)
    }

    /// Whether this is the placeholder of an `ask` input that is hidden from the caller.
    pub(crate) fn is_question(&self) -> bool {
        self.policy.asked && self.policy.locked
    }

    pub(crate) fn is_refined(&self) -> bool {
        self.hooks.refiner.is_some()
    }

    pub(crate) fn data_type(&self) -> Cow<'static, str> {
        Cow::Borrowed(match &self.kind {
            Kind::Any => "any",
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Integer => "integer",
            Kind::Float => "float",
            Kind::String => match self.constraints.format {
                Some(Format::Text) => "text",
                Some(Format::Email) => "email",
                Some(Format::Uri) => "uri",
                Some(Format::DateTime) => "datetime_iso8601",
                _ => "string",
            },
            Kind::Entity(entity) => return format!("entity:{entity}").into(),
            Kind::Mixed(_) => "mixed",
            Kind::List(_) => "list",
            Kind::Dictionary(_) | Kind::Record(_) | Kind::Tagged(_) => "map",
        })
    }

    /// Whether the data type is `name`. The names `entity` and `entity:TYPE` also match bundles.
    pub(crate) fn has_data_type(&self, name: &str) -> bool {
        let Kind::Entity(entity) = &self.kind else { return self.data_type() == name };
        let mut own = ["entity", entity.name].into_iter().chain(entity.bundle);
        name.split(':').all(|part| own.next() == Some(part))
    }
}

impl Kind {
    #[inline]
    pub fn members(&self) -> Option<&Members> {
        match self {
            Self::Record(members) | Self::Tagged(members) | Self::Mixed(members) => Some(members),
            _ => None,
        }
    }

    /// Which constraints apply to this kind. For an entity, text constraints apply to the id.
    pub fn subject(&self) -> Option<Subject> {
        match self {
            Self::Integer | Self::Float => Some(Subject::Number),
            Self::String | Self::Entity(_) => Some(Subject::Text),
            Self::List(_) => Some(Subject::List),
            _ => None,
        }
    }

    #[inline]
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Null | Self::Boolean | Self::Integer | Self::Float | Self::String)
    }
}

impl EntityType {
    /// Whether an entity of the given type and bundle could be of this type. If either bundle is
    /// unknown, only the type is compared.
    pub fn admits(&self, name: &str, bundle: Option<&str>) -> bool {
        self.name == name && (self.bundle.is_none() || bundle.is_none() || self.bundle == bundle)
    }

    /// The word that messages use for such an entity: the bundle name if there is one, or else the type name.
    pub fn noun(&self) -> &'static str {
        self.bundle.unwrap_or(self.name)
    }
}

impl fmt::Display for EntityType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.bundle.map_or(Ok(()), |bundle| write!(f, ":{bundle}"))
    }
}
