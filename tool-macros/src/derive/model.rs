//! The model of a derived type, with wire names resolved and serde's attributes parsed.

use proc_macro2::Ident;
use syn::{Generics, Member, Type};

use crate::docs::Docs;
use crate::field::{DefaultValue, Family, FieldOptions};
use crate::names::Name;
use crate::serde::{Serde, SerdeDefault};
use crate::types;
use crate::values::CratePath;

pub struct Container<'a> {
    pub ident: &'a Ident,
    pub generics: &'a Generics,
    pub family: Family,
    pub crate_path: CratePath,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Struct(Vec<Field<'a>>),
    Newtype(Box<Field<'a>>),
    Enum {
        /// The field that holds the variant's name. Without a tag, the value is only that name.
        tag: Option<Name>,
        variants: Vec<Variant<'a>>,
    },
    /// An enum with the option `integer`, whose values are its discriminants.
    Integers(Vec<&'a Ident>),
    /// A mixed or untagged enum, whose variants are the forms that a value can take.
    Mixed {
        forms: Vec<Form<'a>>,
        /// Whether every variant could be parsed as a form.
        is_complete: bool,
    },
    /// A type that was rejected. It still gets an impl, so that code which uses the type causes no
    /// further errors.
    Invalid,
}

pub enum Form<'a> {
    /// A variant's name, with the one value that it holds.
    Value(&'a Ident, Box<Field<'a>>),
    /// A variant with named fields.
    Record(Variant<'a>),
    /// A unit variant.
    Null(Variant<'a>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub name: Name,
    pub aliases: Vec<Name>,
    pub docs: Docs<'a>,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    /// The field's position in its struct or variant.
    pub index: usize,
    pub ty: &'a Type,
    /// The name on the wire, which is empty for the field of a newtype.
    pub name: Name,
    pub docs: Docs<'a>,
    pub options: FieldOptions,
    pub serde: Serde,
    /// Whether the field belongs to a tuple struct or a tuple variant that was rejected.
    pub is_rejected: bool,
}

impl<'a> Body<'a> {
    /// Every field, including those of variants.
    pub fn fields(&self) -> Vec<&Field<'a>> {
        match self {
            Self::Struct(fields) => fields.iter().collect(),
            Self::Newtype(inner) => vec![inner],
            Self::Enum { variants, .. } => variants.iter().flat_map(|it| &it.fields).collect(),
            Self::Mixed { forms, .. } => forms.iter().flat_map(Form::fields).collect(),
            Self::Integers(_) | Self::Invalid => Vec::new(),
        }
    }

    /// Whether the body can be expanded. A struct or a variant can leave out a rejected field, but
    /// a newtype or a single-value form cannot, because that is its only field.
    pub fn is_expandable(&self) -> bool {
        match self {
            Self::Newtype(inner) => inner.is_on_wire(),
            Self::Mixed { forms, is_complete } => {
                *is_complete
                    && !forms.iter().any(|it| matches!(it, Form::Value(_, it) if !it.is_on_wire()))
            }
            _ => true,
        }
    }
}

impl<'a> Form<'a> {
    fn fields(&self) -> &[Field<'a>] {
        match self {
            Self::Value(_, field) => std::slice::from_ref(field),
            Self::Record(variant) | Self::Null(variant) => &variant.fields,
        }
    }
}

impl Field<'_> {
    /// The keys under which the field may be sent. A flattened field has none of its own.
    pub fn keys(&self) -> impl Iterator<Item = &Name> {
        let keys =
            [&self.name].into_iter().chain(self.options.aliases()).chain(&self.serde.aliases);
        keys.filter(|_| !self.options.is_flattened)
    }

    /// Whether the field is part of the definition, being neither skipped nor rejected.
    pub fn is_on_wire(&self) -> bool {
        !self.serde.skip && !self.is_rejected && !types::is_tuple(self.ty)
    }

    /// The field's `#[serde(default)]`. Returns `None` if our own `default` option overrides it, or
    /// if the field is flattened, because serde then ignores the attribute too.
    pub fn serde_default(&self) -> Option<&SerdeDefault> {
        self.serde
            .default
            .as_ref()
            .filter(|_| self.options.named.default.is_none() && !self.options.is_flattened)
    }

    /// Whether reading the field may call its type's `Default`.
    pub fn needs_default(&self) -> bool {
        let own = self.options.named.default.as_ref().map(|default| &default.value);
        matches!(own, Some(DefaultValue::OfType))
            || matches!(self.serde_default(), Some(SerdeDefault::OfType))
            || (self.serde.skip && self.serde.default.is_none())
    }
}
