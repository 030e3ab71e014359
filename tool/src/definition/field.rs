//! The one representation behind both definition families.

use std::any::Any;
use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use super::{Constraints, Format, Operation};

/// Behaviour that a later layer attaches to a definition, opaque to this one.
pub(crate) type Hook = &'static (dyn Any + Send + Sync);

/// A value's definition: a named input or output, or the nameless items of a list.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) description: String,
    pub(crate) kind: Kind,
    pub(crate) required: bool,
    /// Whether null is a value of its own here, not a way to leave the field out.
    pub(crate) nullable: bool,
    pub(crate) default: Option<serde_json::Value>,
    /// What gave the default, which may give another each time.
    pub(crate) compute_default: Option<fn() -> serde_json::Value>,
    pub(crate) examples: Vec<serde_json::Value>,
    pub(crate) constraints: Constraints,
    pub(crate) sensitive: bool,
    pub(crate) locked: bool,
    pub(crate) raw_ids: bool,
    pub(crate) skip_access_check: bool,
    pub(crate) access: Option<Operation>,
    /// A hand-written type's own reading, tried during validation.
    pub(crate) verify: Option<Hook>,
    pub(crate) refiner: Option<Arc<Refiner>>,
    /// Mistakes made in defining the field, kept so that all can be reported at once.
    pub(crate) faults: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Any,
    Boolean,
    Integer,
    Float,
    String,
    Entity(EntityType),
    List(Arc<Field>),
    Dictionary(Arc<Field>),
    Record(Arc<Record>),
    /// Each field of the record is a variant: a record that starts with the tag.
    Tagged(Arc<Record>),
    /// Each field of the record is a form that the value may take.
    Mixed(Arc<Record>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EntityType {
    pub name: &'static str,
    pub bundle: Option<&'static str>,
    pub loader: Hook,
}

/// Narrows an input from live state, and from the inputs that it names.
#[derive(Clone, Debug)]
pub(crate) struct Refiner {
    pub depends_on: Vec<String>,
    /// The function, which only the runtime knows how to call.
    pub run: Arc<dyn Any + Send + Sync>,
}

/// Named fields. They are built at first use, which lets a type contain itself.
pub(crate) struct Record {
    pub rust_type: Option<&'static str>,
    pub location: Option<&'static Location<'static>>,
    pub fields: OnceLock<Vec<Arc<Field>>>,
    pub build: Box<dyn Fn() -> Vec<Arc<Field>> + Send + Sync>,
}

impl Record {
    pub fn new(fields: Vec<Arc<Field>>) -> Arc<Self> {
        let build = Box::new(Vec::new);
        Arc::new(Self { rust_type: None, location: None, fields: fields.into(), build })
    }

    #[inline]
    pub fn fields(&self) -> &[Arc<Field>] {
        self.fields.get_or_init(&self.build)
    }

    /// The fields that a caller may know of.
    pub fn open_fields(&self) -> impl Iterator<Item = &Arc<Field>> + Clone {
        self.fields().iter().filter(|field| !field.locked)
    }

    pub fn open_field(&self, name: &str) -> Option<&Arc<Field>> {
        self.open_fields().find(|field| field.name == name)
    }

    pub fn contains_itself(&self) -> bool {
        let is_this = |field: &Field| field.as_record().is_some_and(|it| std::ptr::eq(it, self));
        self.open_fields().any(|field| field.contains(is_this))
    }

    /// The name of the field that tells these variants apart.
    pub fn tag(&self) -> &str {
        let first_variant = self.fields().first().and_then(|variant| variant.fields().first());
        first_variant.map_or("type", |tag| &tag.name)
    }
}

impl fmt::Debug for Record {
    // The fields may lead back here.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.open_fields().map(|field| &field.name)).finish()
    }
}

impl Field {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            name: String::new(),
            label: String::new(),
            description: String::new(),
            kind,
            required: true,
            nullable: false,
            default: None,
            compute_default: None,
            examples: Vec::new(),
            constraints: Constraints::default(),
            sensitive: false,
            locked: false,
            raw_ids: false,
            skip_access_check: false,
            access: None,
            verify: None,
            refiner: None,
            faults: Vec::new(),
        }
    }

    pub(crate) fn record(fields: Vec<Arc<Field>>) -> Self {
        Self::new(Kind::Record(Record::new(fields)))
    }

    pub(crate) fn named(mut self, name: &str, description: String) -> Self {
        self.label = super::text::label(name);
        self.name = name.to_owned();
        self.description = description;
        self
    }

    /// Takes over all of `old` that does not depend on its type.
    pub(crate) fn in_place_of(self, old: &Self) -> Self {
        let Self { required, nullable, sensitive, .. } = *old;
        let named = self.named(&old.name, old.description.clone());
        Self {
            label: old.label.clone(),
            refiner: old.refiner.clone(),
            required,
            nullable,
            sensitive,
            ..named
        }
    }

    /// Makes this the definition of an `Option` of the same.
    pub(crate) fn optional(mut self) -> Self {
        self.nullable = !self.required;
        self.required = false;
        self
    }

    /// Makes this the definition of a list's items or a dictionary's values, which cannot be
    /// left out, so that an optional one is null instead.
    pub(crate) fn into_item(mut self) -> Arc<Self> {
        self.nullable |= !self.required;
        self.required = true;
        Arc::new(self)
    }

    /// The record of its fields, variants or forms.
    pub(crate) fn as_record(&self) -> Option<&Record> {
        match &self.kind {
            Kind::Record(record) | Kind::Tagged(record) | Kind::Mixed(record) => Some(record),
            _ => None,
        }
    }

    /// A record's fields; none for any other kind.
    pub(crate) fn fields(&self) -> &[Arc<Field>] {
        match &self.kind {
            Kind::Record(record) => record.fields(),
            _ => &[],
        }
    }

    /// Changes this field and the items of the lists and dictionaries directly within it.
    pub(crate) fn with_items(&mut self, change: &dyn Fn(&mut Self)) {
        change(self);
        if let Kind::List(item) | Kind::Dictionary(item) = &mut self.kind {
            Arc::make_mut(item).with_items(change);
        }
    }

    /// Visits this field and each one within it, once, with the record that declares it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Field, Option<&'a Record>)) {
        let mut seen = HashSet::new();
        let mut pending = vec![(self, None)];
        while let Some((field, owner)) = pending.pop() {
            visit(field, owner);
            match &field.kind {
                Kind::List(item) | Kind::Dictionary(item) => pending.push((item, owner)),
                Kind::Record(record) | Kind::Tagged(record) | Kind::Mixed(record)
                    if seen.insert(Arc::as_ptr(record)) =>
                {
                    let fields = record.fields().iter().rev();
                    pending.extend(fields.map(|field| (&**field, Some(&**record))));
                }
                _ => {}
            }
        }
    }

    /// Whether this field or any within it passes `test`.
    pub(crate) fn contains(&self, test: impl Fn(&Field) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |field, _| found |= test(field));
        found
    }

    pub(crate) fn data_type(&self) -> Cow<'static, str> {
        Cow::Borrowed(match &self.kind {
            Kind::Any => "any",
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

    /// Whether the type is `name`, where `entity` and `entity:TYPE` cover their bundles too.
    pub(crate) fn has_data_type(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Entity(entity) => {
                let mut own = ["entity", entity.name].into_iter().chain(entity.bundle);
                name.split(':').all(|part| own.next() == Some(part))
            }
            _ => self.data_type() == name,
        }
    }
}

impl EntityType {
    /// Whether an entity of this type and bundle could be one of ours. One without a bundle may
    /// turn out to be of any.
    pub fn admits(&self, name: &str, bundle: Option<&str>) -> bool {
        self.name == name && (self.bundle.is_none() || bundle.is_none() || self.bundle == bundle)
    }

    /// What people call it: the bundle, or else the type.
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
