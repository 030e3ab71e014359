//! serde's attributes on a derived type. Each is honoured, has no bearing, or is an error: to
//! ignore a `skip` would publish a secret.

use syn::{Attribute, ExprPath};

use crate::errors::Errors;
use crate::field::Family;
use crate::names::{Case, Name, Rule};
use crate::options::{self, Example, Form, Opt};

const EXAMPLES: [Example; 6] = [
    r#"rename = "name""#,
    r#"rename_all = "camelCase""#,
    r#"rename_all_fields = "camelCase""#,
    r#"tag = "type""#,
    r#"default = "path::to::function""#,
    r#"skip_serializing_if = "Option::is_none""#,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Struct,
    Newtype,
    Enum,
    Mixed,
    Variant,
    Field,
    /// The field of a newtype.
    Inner,
}

#[derive(Default)]
pub struct Serde {
    pub rename: Option<Name>,
    pub rename_all: Option<Rule>,
    pub rename_all_fields: Option<Rule>,
    pub tag: Option<Name>,
    pub skip: bool,
    /// Refused, but it explains why the field has no description.
    pub flatten: bool,
    pub has_default: bool,
    /// The function that gives the default, unless `Default` does.
    pub default: Option<ExprPath>,
    pub omit_if: Option<ExprPath>,
}

impl Serde {
    pub fn parse(attrs: &[Attribute], place: Place, family: Family, errors: &mut Errors) -> Self {
        use Family::{Input, Output};

        let mut serde = Self::default();
        let tokens = options::of_attributes(attrs, "serde", errors);
        for option in options::split(tokens, &EXAMPLES, errors) {
            let Some(option) = for_direction(option, family, errors) else { continue };
            let path = |errors: &mut Errors| {
                option.string(errors)?.parse::<ExprPath>().ok().or_else(|| option.malformed(errors))
            };
            match (option.name.as_str(), place, family) {
                ("rename", Place::Field | Place::Variant, _) => {
                    serde.rename = option.string(errors).map(Name::from);
                }
                ("rename_all", ..) => serde.rename_all = rule(&option, errors),
                ("rename_all_fields", ..) => serde.rename_all_fields = rule(&option, errors),
                ("tag", Place::Enum, _) => serde.tag = option.string(errors).map(Name::from),
                ("skip", Place::Field, _)
                | ("skip_deserializing", Place::Field, Input)
                | ("skip_serializing", Place::Field, Output) => serde.skip = true,
                ("default", Place::Field, Input) => {
                    serde.has_default = true;
                    if !matches!(option.form, Form::Flag) {
                        serde.default = path(errors);
                    }
                }
                ("skip_serializing_if", Place::Field, Output) => serde.omit_if = path(errors),

                // What is so already, what only names things, and what is for the other direction.
                ("transparent", Place::Newtype, _)
                | ("untagged", Place::Mixed, _)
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
                    serde.flatten |= name == "flatten";
                    // The same words from both derives, which the compiler then shows once.
                    let message =
                        format!("tools cannot honour `#[serde({name})]`; {}", remedy(name, place));
                    errors.at(&option.key, message);
                }
            }
        }
        serde
    }
}

fn rule(option: &Opt, errors: &mut Errors) -> Option<Rule> {
    Some(Rule { case: option.one_of(&Case::ALL, errors)?, span: option.string(errors)?.span() })
}

/// Turns `rename(serialize = "a", deserialize = "b")` into the `rename = ".."` for this family.
fn for_direction(mut option: Opt, family: Family, errors: &mut Errors) -> Option<Opt> {
    if let (Form::List(tokens), true) = (&option.form, option.name.starts_with("rename")) {
        let direction = if family == Family::Input { "deserialize" } else { "serialize" };
        let mut both = options::split(tokens.clone(), &[], errors).into_iter();
        option.form = both.find(|inner| inner.name == direction)?.form;
    }
    Some(option)
}

fn remedy(name: &str, place: Place) -> &'static str {
    match name {
        "flatten" => "remove it and describe the nested map, or copy its fields here",
        "default" if place == Place::Struct => "put a `default` on each field instead",
        "alias" => "remove it: a value has one name",
        "untagged" => "remove it, or for an input of several forms add `#[input(mixed)]`",
        "content" => "remove it: a variant travels as its fields beside a `type`",
        "transparent" => "write a newtype, such as `struct Id(String);`",
        "with" | "serialize_with" | "deserialize_with" | "from" | "try_from" | "into" => {
            "implement the trait by hand on a newtype instead"
        }
        _ => "remove it, or give tools a separate type without it",
    }
}
