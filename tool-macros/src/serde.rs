//! serde's attributes on a derived type. Each is honoured, has no bearing, or is an error: to
//! ignore a `skip` would publish a secret.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, ExprPath};

use crate::errors::Errors;
use crate::field::Family;
use crate::names::{Case, Name};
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
    Variant,
    Field,
    /// The field of a newtype.
    Inner,
}

#[derive(Default)]
pub struct Serde {
    pub rename: Option<Name>,
    pub rename_all: Option<Case>,
    pub rename_all_fields: Option<Case>,
    pub tag: Option<Name>,
    pub skip: bool,
    /// The function that gives a field's default.
    pub default: Option<TokenStream>,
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
                ("rename_all", ..) => serde.rename_all = option.one_of(&Case::ALL, errors),
                ("rename_all_fields", ..) => {
                    serde.rename_all_fields = option.one_of(&Case::ALL, errors)
                }
                ("tag", Place::Enum, _) => serde.tag = option.string(errors).map(Name::from),
                ("skip", Place::Field, _)
                | ("skip_deserializing", Place::Field, Input)
                | ("skip_serializing", Place::Field, Output) => serde.skip = true,
                ("default", Place::Field, Input) => {
                    serde.default = match option.form {
                        Form::Flag => Some(quote!(::core::default::Default::default)),
                        _ => path(errors).map(|path| quote!(#path)),
                    };
                }
                ("skip_serializing_if", Place::Field, Output) => serde.omit_if = path(errors),

                // What is so already, what only names things, and what is for the other direction.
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
                    let (derive, remedy) = (family.name(), remedy(name));
                    errors.at(
                        &option.key,
                        format!("`{derive}` cannot honour `#[serde({name})]`; {remedy}"),
                    );
                }
            }
        }
        serde
    }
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

fn remedy(name: &str) -> &'static str {
    match name {
        "flatten" => "remove it and describe the nested map, or copy its fields here",
        "default" => "put a `default` on each field instead",
        "alias" => "remove it: a value has one name",
        "untagged" | "content" => "remove it: a variant travels as its fields beside a `type`",
        "transparent" => "write a newtype, such as `struct Id(String);`",
        "with" | "serialize_with" | "deserialize_with" | "from" | "try_from" | "into" => {
            "implement the trait by hand on a newtype instead"
        }
        _ => "remove it, or derive on a type of its own",
    }
}
