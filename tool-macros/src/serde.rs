//! Parses serde's attributes on a derived type.
//!
//! Each attribute is either honoured, known to have no effect on a tool, or reported as an error.
//! None is silently ignored, because ignoring an attribute such as `skip` could publish a secret.

use syn::{Attribute, ExprPath, Result};

use crate::errors::Errors;
use crate::field::Family;
use crate::names::{Case, Name};
use crate::options::{self, Declaration, Form, FromOption, RawOption};

/// The attributes whose values are parsed, with the examples that errors show.
const DECLARED: &[Declaration] = &[
    Declaration::new("rename", r#" = "name""#),
    Declaration::new("alias", r#" = "other_name""#),
    Declaration::new("rename_all", r#" = "camelCase""#),
    Declaration::new("rename_all_fields", r#" = "camelCase""#),
    Declaration::new("tag", r#" = "type""#),
    Declaration::new("default", r#" = "path::to::function""#),
    Declaration::new("skip_serializing_if", r#" = "Option::is_none""#),
];

/// What an attribute is attached to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Struct,
    Newtype,
    Enum,
    /// An enum with `#[input(mixed)]`.
    Mixed,
    Variant,
    Field,
    /// An item with no name on the wire: an unnamed field, a variant of a mixed enum that has
    /// unnamed fields, or an `integer` enum and its variants.
    Unnamed,
}

/// The serde attributes that affect the trait being derived, which is `Input` or `Output`.
#[derive(Default)]
pub struct Serde {
    pub rename: Option<Name>,
    pub rename_all: Option<Case>,
    pub rename_all_fields: Option<Case>,
    pub tag: Option<Name>,
    pub skip: bool,
    pub aliases: Vec<Name>,
    pub untagged: bool,
    pub flatten: bool,
    pub default: Option<SerdeDefault>,
    pub skip_serializing_if: Option<ExprPath>,
}

pub enum SerdeDefault {
    /// `default`, which uses the type's `Default` implementation.
    OfType,
    /// `default = "path"`
    Function(ExprPath),
}

impl Serde {
    pub fn parse(attrs: &[Attribute], place: Place, family: Family, errors: &mut Errors) -> Self {
        use Family::{Input, Output};

        let mut serde = Self::default();
        let tokens = options::attribute_tokens(attrs, "serde", errors);
        for option in options::split(tokens, DECLARED, errors) {
            let Some(option) = for_direction(option, family, errors) else { continue };
            match (option.name.as_str(), place, family) {
                ("rename", Place::Field | Place::Variant, _) => {
                    serde.rename = errors.ok(Name::from_option(&option));
                }
                ("rename_all", ..) => serde.rename_all = errors.ok(Case::from_option(&option)),
                ("rename_all_fields", ..) => {
                    serde.rename_all_fields = errors.ok(Case::from_option(&option))
                }
                ("alias", Place::Field | Place::Variant, Input) => {
                    serde.aliases.extend(errors.ok(Name::from_option(&option)));
                }
                ("flatten", Place::Field, _) => serde.flatten = true,
                ("untagged", Place::Enum | Place::Mixed, _) => serde.untagged = true,
                ("tag", Place::Enum, _) => serde.tag = errors.ok(Name::from_option(&option)),
                ("skip", Place::Field, _)
                | ("skip_deserializing", Place::Field, Input)
                | ("skip_serializing", Place::Field, Output) => serde.skip = true,
                ("default", Place::Field, Input) => {
                    serde.default = match option.form {
                        Form::Flag => Some(SerdeDefault::OfType),
                        _ => errors.ok(function_path(&option)).map(SerdeDefault::Function),
                    };
                }
                ("skip_serializing_if", Place::Field, Output) => {
                    serde.skip_serializing_if = errors.ok(function_path(&option));
                }

                // These attributes need no handling. Each describes what tools do anyway, affects only
                // serde's own code and messages, or applies only to the other direction of conversion.
                ("transparent", Place::Newtype, _)
                | (
                    "rename" | "deny_unknown_fields" | "bound" | "borrow" | "crate" | "expecting",
                    ..,
                )
                | (
                    "skip_serializing" | "skip_serializing_if" | "serialize_with" | "into",
                    _,
                    Input,
                )
                | ("skip_deserializing" | "deserialize_with" | "default" | "alias", _, Output)
                | ("from" | "try_from" | "other", _, Output) => {}

                (name, ..) => {
                    let message =
                        format!("tools do not support `#[serde({name})]`; {}", remedy(name, place));
                    errors.at(&option.key, message);
                }
            }
        }
        serde
    }
}

fn function_path(option: &RawOption) -> Result<ExprPath> {
    option.string()?.parse().map_err(|_| option.malformed())
}

/// Turns `rename(serialize = "a", deserialize = "b")` into `rename = "a"` for an output, or
/// `rename = "b"` for an input. Returns `None` if the option only gives the other direction.
fn for_direction(mut option: RawOption, family: Family, errors: &mut Errors) -> Option<RawOption> {
    if let (Form::List(tokens), true) = (&option.form, option.name.starts_with("rename")) {
        let direction = if family == Family::Input { "deserialize" } else { "serialize" };
        let mut both = options::split(tokens.clone(), &[], errors).into_iter();
        option.form = both.find(|inner| inner.name == direction)?.form;
    }
    Some(option)
}

/// Says what to write instead of an unsupported attribute.
fn remedy(name: &str, place: Place) -> &'static str {
    match name {
        "default" if place == Place::Struct => "put a `default` on each field instead",
        "untagged" => {
            "put it on the whole enum, and move the named variants to an enum of their own"
        }
        "content" => "remove it, since a variant's fields are sent in the same object as its tag",
        "transparent" => "write a newtype, such as `struct Id(String);`",
        "with" | "serialize_with" | "deserialize_with" | "from" | "try_from" | "into" => {
            "implement the trait by hand on a newtype instead"
        }
        _ => "remove it, or give tools a separate type without it",
    }
}
