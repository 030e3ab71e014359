//! The constant data that the macros emit for types and fields, and how it becomes definitions.

use std::panic::Location;
use std::sync::Arc;

use serde_json::Value as Json;

use super::flatten;
use super::refiner::Refining;
use super::tables::{Refiner, Tables};
use crate::definition::{Choice, Constraint, Field, Key, Kind, NamedType, Number, text};
use crate::value::{Invalid, Reader};
use crate::{Context, InputDefinition, Operation, Result};

/// A parameter or a named field.
#[derive(Debug)]
#[doc(hidden)]
pub struct FieldSpec {
    pub name: &'static str,
    pub doc: &'static str,
    pub describe: fn(&mut Tables) -> Field,
    pub options: &'static [Opt],
}

/// One option of `#[input(..)]` or `#[output(..)]`.
#[derive(Debug)]
#[doc(hidden)]
pub enum Opt {
    Label(&'static str),
    Alias(&'static str),
    Flatten,
    Default(fn() -> Json),
    ComputedDefault(fn() -> Json),
    /// The type's `Default`. The macro cannot see whether that is constant.
    TypeDefault(fn() -> Json),
    Example(fn() -> Json),
    Constraint(Constraint<'static>),
    Each(&'static [Opt]),
    Sensitive,
    Locked,
    /// This option must be applied before any default. It reads `required` to learn whether the type is an
    /// `Option`, and a default clears `required`.
    Ask,
    RawIds,
    Access(Operation),
    SkipAccessCheck,
    /// The names of the inputs that the refiner reads, and the function that calls it.
    Refine(&'static [&'static str], Refine),
    /// `#[serde(skip_serializing_if = "..")]`
    Omissible,
    /// Holds a compile-time proof that an option fits its type.
    Fits(()),
}

type Refine = for<'a> fn(InputDefinition, Reader<'a>, &'a Context) -> Result<Refining<'a>, Invalid>;

/// Makes a bound from a constant of any numeric type, which the macro passes as both an `i128` and an `f64`.
pub const fn number(integer: i128, float: f64) -> Number {
    if integer as f64 == float { Number::Integer(integer) } else { Number::Float(float) }
}

#[derive(Debug)]
#[doc(hidden)]
pub struct VariantSpec {
    pub name: &'static str,
    pub doc: &'static str,
    pub aliases: &'static [&'static str],
    pub fields: &'static [FieldSpec],
}

/// A variant of a mixed or untagged enum.
#[derive(Debug)]
#[doc(hidden)]
pub enum FormSpec {
    Value(FieldSpec),
    Record(VariantSpec),
    Null(VariantSpec),
}

/// A derived struct or enum.
#[derive(Debug)]
#[doc(hidden)]
pub struct TypeSpec {
    pub location: &'static Location<'static>,
    /// Whether this is an enum with a `#[default]` variant.
    pub has_default_variant: bool,
    pub body: BodySpec,
}

#[derive(Debug)]
#[doc(hidden)]
pub enum BodySpec {
    Struct(&'static [FieldSpec]),
    Newtype(&'static FieldSpec),
    Choices(&'static [VariantSpec]),
    Tagged(&'static str, &'static [VariantSpec]),
    Integers(&'static [i128]),
    Mixed(&'static [FormSpec]),
}

impl FieldSpec {
    /// Builds the field without its name and description.
    pub(crate) fn build_unnamed(&self, tables: &mut Tables) -> Field {
        let field = (self.describe)(tables);
        self.apply_options(field, tables)
    }

    /// Builds the members of a record.
    pub(crate) fn build_all(specs: &[Self], tables: &mut Tables) -> Vec<Arc<Field>> {
        let mut members = Vec::with_capacity(specs.len());
        for spec in specs {
            if spec.options.iter().any(|option| matches!(option, Opt::Flatten)) {
                let field = flatten::describe_with_members(spec.describe, tables);
                let field = spec.apply_options(field.named(spec.name, String::new()), tables);
                members.extend(flatten::members(&field, tables));
            } else {
                members.push(spec.build(tables));
            }
        }
        flatten::put_rest_last(&mut members);
        members
    }

    fn build(&self, tables: &mut Tables) -> Arc<Field> {
        let field = (self.describe)(tables).named(self.name, text::description(self.doc));
        Arc::new(self.apply_options(field, tables))
    }

    fn apply_options(&self, mut field: Field, tables: &mut Tables) -> Field {
        self.options.iter().for_each(|option| option.apply(&mut field, tables));
        field
    }
}

impl VariantSpec {
    fn choice(&self) -> Choice {
        let aliases = self.aliases.iter().map(|alias| (*alias).to_owned()).collect();
        Choice { description: text::description(self.doc), aliases, ..Choice::from(self.name) }
    }

    fn build(&self, tag: &str, tables: &mut Tables) -> Arc<Field> {
        let mut tag = Field::new(Kind::String).named(tag, "Which variant this is.".to_owned());
        tag.constraints.choices =
            Some(vec![Choice { description: String::new(), ..self.choice() }]);
        let fields = [Arc::new(tag)].into_iter().chain(FieldSpec::build_all(self.fields, tables));
        let Choice { description, aliases, .. } = self.choice();
        Arc::new(Field { aliases, ..Field::record(fields).named(self.name, description) })
    }
}

impl FormSpec {
    fn build(&self, tables: &mut Tables) -> Arc<Field> {
        let (field, variant) = match self {
            Self::Value(spec) => return spec.build(tables),
            Self::Record(it) => (Field::record(FieldSpec::build_all(it.fields, tables)), it),
            Self::Null(it) => (Field::new(Kind::Null), it),
        };
        Arc::new(field.named(variant.name, text::description(variant.doc)))
    }
}

impl TypeSpec {
    /// Describes the derived type `T`.
    #[doc(hidden)]
    #[inline]
    pub fn describe<T>(&self, tables: &mut Tables) -> Field {
        self.build(Key::of::<T>(), std::any::type_name::<T>(), tables)
            .constant_type_default(self.has_default_variant)
    }

    fn build(&self, key: Key, rust_type: &'static str, tables: &mut Tables) -> Field {
        let placeholder = NamedType { rust_type, location: self.location, members: Arc::default() };
        let mut named = |members: &dyn Fn(&mut Tables) -> Vec<Arc<Field>>| {
            tables.add_type(key, placeholder.clone(), |tables| members(tables).into())
        };
        Field::new(match self.body {
            BodySpec::Struct(fields) => Kind::Record(named(&|it| FieldSpec::build_all(fields, it))),
            BodySpec::Mixed(forms) => {
                Kind::Mixed(named(&|tables| forms.iter().map(|form| form.build(tables)).collect()))
            }
            BodySpec::Tagged(tag, variants) => Kind::Tagged(named(&|tables| {
                variants.iter().map(|variant| variant.build(tag, tables)).collect()
            })),
            BodySpec::Newtype(inner) => return inner.build_unnamed(tables),
            BodySpec::Integers(values) => {
                let values = values.iter().map(|value| Number::Integer(*value).to_json());
                let mut field = Field::new(Kind::Integer);
                field.constraints.add(Constraint::Values(&values.collect::<Vec<_>>()));
                return field;
            }
            BodySpec::Choices(variants) => {
                let mut field = Field::new(Kind::String);
                field.constraints.choices =
                    Some(variants.iter().map(VariantSpec::choice).collect());
                return field;
            }
        })
    }
}

impl Opt {
    fn apply(&self, field: &mut Field, tables: &mut Tables) {
        match *self {
            Self::Label(label) => label.clone_into(&mut field.label),
            Self::Alias(alias) => field.aliases.push(alias.to_owned()),
            Self::Default(value) => field.set_default(value()),
            Self::ComputedDefault(compute) | Self::TypeDefault(compute) => {
                let is_constant =
                    matches!(self, Self::TypeDefault(_)) && field.has_constant_type_default;
                field.set_default(compute());
                if !is_constant {
                    tables
                        .defaults
                        .insert(*field.hooks.computed_default.insert(Key::generate()), compute);
                }
            }
            Self::Example(value) => field.examples.push(value()),
            Self::Constraint(constraint) => field.constraints.add(constraint),
            Self::Each(options) => {
                if let Kind::List(item) = &mut field.kind {
                    options.iter().for_each(|option| option.apply(Field::edit(item), tables));
                }
            }
            Self::Sensitive => field.change_policy(|policy| policy.sensitive = true),
            Self::Locked => field.policy.locked = true,
            Self::Ask => (field.policy.asked, field.policy.is_option) = (true, !field.required),
            Self::RawIds => field.change_policy(|policy| policy.raw_ids = true),
            Self::Access(operation) => {
                field.change_policy(|policy| policy.access = Some(operation))
            }
            Self::SkipAccessCheck => field.change_policy(|policy| policy.skip_access_check = true),
            Self::Refine(depends_on, refine) => {
                let refiner: Arc<Refiner> = Arc::new(move |input, inputs, cx| {
                    Ok(refine(InputDefinition(input), inputs, cx)?.0)
                });
                tables.add_refiner(field, depends_on, refiner);
            }
            Self::Omissible => field.required = false,
            Self::Flatten | Self::Fits(()) => {}
        }
    }
}
