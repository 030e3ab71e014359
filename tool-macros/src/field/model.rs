//! Parses the options of one value, and rejects those that do not apply in its position.

use syn::{Attribute, Expr, Result};

use crate::constant;
use crate::constraints::Constraints;
use crate::errors::Errors;
use crate::names::{Aliases, Name};
use crate::options::{
    self, Declaration, Form, FromOption, OptionList, RawOption, declare_options, ungroup,
};
use crate::refine::Refiner;
use crate::values::{Flag, Operation, Text};

/// Whether a value is an input or an output.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Input,
    Output,
}

impl Family {
    pub fn trait_name(self) -> &'static str {
        if self == Self::Input { "Input" } else { "Output" }
    }

    pub fn attribute(self) -> &'static str {
        if self == Self::Input { "input" } else { "output" }
    }
}

/// Where a value is declared.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Parameter,
    NamedField,
    /// A named field with `#[serde(flatten)]`.
    Flattened,
    Returned,
    /// The field of a newtype, or the unnamed field in a variant of a mixed enum.
    Unnamed,
}

declare_options! {
    /// The options of every value, besides its constraints.
    pub struct CommonOptions {
        examples: Examples = "[1, 2]",
        sensitive: Flag,
    }
}

declare_options! {
    /// The options of parameters and named fields.
    pub struct NamedOptions {
        default: DefaultValue = "3",
        label: Text = r#""A name for people""#,
        rename: Name = r#""wire_name""#,
        flatten: Flag,
    }
}

declare_options! {
    pub struct InputOptions {
        alias: Aliases = r#""other_name""#,
        locked: Flag,
        ask: Flag,
        access: Operation = r#""read""#,
        raw_ids: Flag,
        refine: Refiner = "choices(other_input)",
    }
}

declare_options! {
    pub struct OutputOptions {
        skip_access_check: Flag,
    }
}

/// The options that a flattened value can pass on to its members.
const FLATTENED_OPTIONS: &[&str] =
    &["flatten", "sensitive", "locked", "access", "raw_ids", "skip_access_check"];

/// All the options of one value. Those that do not apply in its position are `None`.
pub struct FieldOptions {
    /// Whether the value has our own `flatten` option or `#[serde(flatten)]`.
    pub is_flattened: bool,
    pub constraints: Constraints,
    pub common: CommonOptions,
    pub named: NamedOptions,
    pub input: InputOptions,
    pub output: OutputOptions,
    /// Whether the unsupported option `description = ".."` was written. The error for that option
    /// already asks for a doc comment, so the missing doc comment is not reported again.
    pub mentions_description: bool,
}

impl FieldOptions {
    pub fn parse(
        attrs: &[Attribute],
        family: Family,
        position: Position,
        errors: &mut Errors,
    ) -> Self {
        let tokens = options::attribute_tokens(attrs, family.attribute(), errors);
        let reject = |name: &str| reject(name, family, position);
        let mut list = OptionList::parse(tokens, &Self::declared(), &reject, errors);
        let is_flattened_by_serde = position == Position::Flattened;
        if is_flattened_by_serde || list.options.iter().any(|it| it.name == "flatten") {
            for RawOption { key, .. } in
                list.options.extract_if(.., |it| !FLATTENED_OPTIONS.contains(&&*it.name))
            {
                errors.at(
                    &key,
                    format!(
                        "a flattened value is replaced by its fields; put `{key}` on one of those"
                    ),
                );
            }
        }
        let named = NamedOptions::parse(&list, errors);
        Self {
            is_flattened: is_flattened_by_serde || named.flatten.is_some(),
            constraints: Constraints::parse(&list, errors),
            common: CommonOptions::parse(&list, errors),
            named,
            input: InputOptions::parse(&list, errors),
            output: OutputOptions::parse(&list, errors),
            mentions_description: list.mentions("description"),
        }
    }

    pub fn declared() -> Vec<Declaration> {
        let constraints = Constraints::declared();
        let (common, named) = (CommonOptions::DECLARED, NamedOptions::DECLARED);
        [&constraints, common, named, InputOptions::DECLARED, OutputOptions::DECLARED].concat()
    }

    pub fn aliases(&self) -> &[Name] {
        self.input.alias.as_ref().map_or(&[], |alias| &alias.value.0)
    }

    pub fn rename(&self) -> Option<Name> {
        self.named.rename.as_ref().map(|rename| rename.value.clone())
    }
}

/// Explains why the option `name` is not allowed on this value, if there is a specific reason.
fn reject(name: &str, family: Family, position: Position) -> Option<String> {
    let is_in = |declared| Declaration::find(declared, name).is_some();
    let only = |place: &str| format!("`{name}` applies to {place} only; remove it");
    Some(match name {
        "description" => "write the description as a doc comment: `/// What this is.`".into(),
        "required" | "optional" => {
            "a value is required unless it is an `Option` or has a `default`".into()
        }
        "choices" | "options" | "enum" => "for fixed choices, use an enum as the type; for choices that change, write `refine = function`".into(),
        _ if family == Family::Output && is_in(InputOptions::DECLARED) => only("inputs"),
        _ if family == Family::Input && is_in(OutputOptions::DECLARED) => only("outputs"),
        "refine" if position != Position::Parameter => {
            "`refine` applies to a tool's parameters only; put it on the parameter that has this type".into()
        }
        "ask" if position != Position::Parameter => {
            "`ask` applies to parameters only; put it on the parameter that has this type".into()
        }
        "rename" if position == Position::Returned => return None,
        _ if matches!(position, Position::Returned | Position::Unnamed) && (matches!(name, "alias" | "locked") || is_in(NamedOptions::DECLARED)) => {
            only("parameters and named fields")
        }
        _ => return None,
    })
}

/// The value of the `default` option.
pub enum DefaultValue {
    /// A bare `default`, which uses the type's `Default` implementation.
    OfType,
    /// An expression that always has the same value, and so is published.
    Constant(Expr),
    /// An expression that is evaluated for each call, and never published.
    Computed(Expr),
}

impl FromOption for DefaultValue {
    fn from_option(option: &RawOption) -> Result<Self> {
        if let Form::Flag = option.form {
            return Ok(Self::OfType);
        }
        let value = option.value()?.clone();
        Ok(if constant::is_constant(&value) {
            Self::Constant(value)
        } else {
            Self::Computed(value)
        })
    }
}

/// The items of `examples = [..]`.
pub struct Examples(pub Vec<Expr>);

impl FromOption for Examples {
    fn from_option(option: &RawOption) -> Result<Self> {
        match ungroup(option.value()?) {
            Expr::Array(array) => Ok(Self(array.elems.iter().cloned().collect())),
            _ => Err(option.malformed()),
        }
    }
}
