//! The constant data that the macros emit, and the definitions made from it.

use std::borrow::Cow;
use std::cmp::Ordering::{Greater, Less};
use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::constraints::tighten;
use super::field::{Field, Kind, Record};
use super::{Choice, Format, Number, Operation, Pattern, text};

/// A parameter or a named field.
#[derive(Debug)]
#[doc(hidden)]
pub struct FieldSpec {
    pub name: &'static str,
    pub doc: &'static str,
    pub describe: fn() -> Field,
    pub options: &'static [Opt<'static>],
}

/// One option of `#[input(..)]` or `#[output(..)]`.
#[derive(Debug)]
#[doc(hidden)]
pub enum Opt<'a> {
    Label(&'a str),
    Default(fn() -> serde_json::Value),
    ComputedDefault(fn() -> serde_json::Value),
    /// The type's `Default`, which the macro cannot see into.
    TypeDefault(fn() -> serde_json::Value),
    SkipAccessCheck,
    Example(fn() -> serde_json::Value),
    Min(Number),
    Max(Number),
    MinLength(usize),
    MaxLength(usize),
    MinItems(usize),
    MaxItems(usize),
    Pattern(&'a str),
    Format(Format),
    Each(&'a [Opt<'a>]),
    Sensitive,
    Locked,
    RawIds,
    Access(Operation),
    Refine(fn(&mut Field)),
    /// `#[serde(skip_serializing_if = "..")]`
    Omissible,
    /// Holds a compile-time proof that an option fits its type.
    Fits(()),
}

/// One option of `#[tool(..)]`.
#[derive(Debug)]
#[doc(hidden)]
pub enum ToolOpt {
    Label(&'static str),
    Operation(Operation),
    Destructive,
    Permission(&'static str),
    Timeout(std::time::Duration),
    Additive,
    Idempotent,
    OpenWorld(bool),
    Icon(&'static str),
    Meta(fn() -> serde_json::Value),
    Confirm(bool),
    Concurrent,
    Attaches(bool),
}

/// Whether `value` holds nothing but nulls, zeros, `false` and empty texts or lists.
fn is_blank(value: &serde_json::Value) -> bool {
    match value.as_object() {
        Some(entries) => entries.values().all(is_blank),
        None => matches!(&*value.to_string(), "null" | "false" | "0" | "0.0" | r#""""# | "[]"),
    }
}

/// A bound from an expression of any numeric type, which the macro casts both ways.
pub const fn number(integer: i128, float: f64) -> Number {
    if integer as f64 == float { Number::Integer(integer) } else { Number::Float(float) }
}

#[derive(Debug)]
#[doc(hidden)]
pub struct VariantSpec {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [FieldSpec],
}

/// A derived struct or enum.
#[derive(Debug)]
#[doc(hidden)]
pub struct TypeSpec {
    pub is_input: bool,
    pub location: &'static Location<'static>,
    pub body: BodySpec,
}

#[derive(Debug)]
#[doc(hidden)]
pub enum BodySpec {
    Struct(&'static [FieldSpec]),
    Newtype(&'static FieldSpec),
    Choices(&'static [VariantSpec]),
    Tagged(&'static str, &'static [VariantSpec]),
    Mixed(&'static [FieldSpec]),
}

impl FieldSpec {
    pub(crate) fn build(&self) -> Arc<Field> {
        let field = (self.describe)().named(self.name, text::description(self.doc));
        Arc::new(field.with(self.options))
    }
}

impl VariantSpec {
    fn choice(&self) -> Choice {
        Choice { description: text::description(self.doc), ..Choice::from(self.name) }
    }

    fn build(&self, tag: &str) -> Arc<Field> {
        let mut tag = Field::new(Kind::String).named(tag, "Which variant this is.".to_owned());
        tag.constraints.choices = Some(vec![Choice::from(self.name)]);
        let fields = [Arc::new(tag)].into_iter().chain(self.fields.iter().map(FieldSpec::build));
        Arc::new(Field::record(fields.collect()).named(self.name, text::description(self.doc)))
    }
}

impl TypeSpec {
    #[doc(hidden)]
    pub fn describe(&'static self, rust_type: &'static str) -> Field {
        match self.body {
            BodySpec::Struct(fields) => {
                let build = move || fields.iter().map(FieldSpec::build).collect();
                Field::new(Kind::Record(self.record(rust_type, Box::new(build))))
            }
            BodySpec::Mixed(forms) => {
                let build = move || forms.iter().map(FieldSpec::build).collect();
                Field::new(Kind::Mixed(self.record(rust_type, Box::new(build))))
            }
            BodySpec::Newtype(inner) => (inner.describe)().with(inner.options),
            BodySpec::Choices(variants) => {
                let mut field = Field::new(Kind::String);
                field.constraints.choices =
                    Some(variants.iter().map(VariantSpec::choice).collect());
                field
            }
            BodySpec::Tagged(tag, variants) => {
                let build = move || variants.iter().map(|variant| variant.build(tag)).collect();
                Field::new(Kind::Tagged(self.record(rust_type, Box::new(build))))
            }
        }
    }

    /// The one record of a Rust type. A generic type can have no `static` of its own to keep it in.
    fn record(
        &self,
        rust_type: &'static str,
        build: Box<dyn Fn() -> Vec<Arc<Field>> + Send + Sync>,
    ) -> Arc<Record> {
        type Key = (&'static str, &'static Location<'static>, bool);
        static RECORDS: Mutex<BTreeMap<Key, Arc<Record>>> = Mutex::new(BTreeMap::new());

        let mut records = RECORDS.lock().unwrap_or_else(PoisonError::into_inner);
        let record =
            records.entry((rust_type, self.location, self.is_input)).or_insert_with(|| {
                let (rust_type, location) = (Some(rust_type), Some(self.location));
                Arc::new(Record { rust_type, location, fields: OnceLock::new(), build })
            });
        Arc::clone(record)
    }
}

impl Field {
    pub(crate) fn with(mut self, options: &[Opt<'_>]) -> Self {
        options.iter().for_each(|option| self.apply(option));
        self
    }

    pub(crate) fn apply(&mut self, option: &Opt<'_>) {
        let constraints = &mut self.constraints;
        match *option {
            Opt::Label(label) => label.clone_into(&mut self.label),
            Opt::Default(value) => self.set_default(value()),
            Opt::ComputedDefault(compute) | Opt::TypeDefault(compute) => {
                let sample = compute();
                let is_constant = matches!(option, Opt::TypeDefault(_))
                    && (constraints.choices.is_some() || is_blank(&sample));
                self.set_default(sample);
                self.compute_default = Some(compute).filter(|_| !is_constant);
            }
            Opt::SkipAccessCheck => self.with_items(&|field| field.skip_access_check = true),
            Opt::Example(value) => self.examples.push(value()),
            Opt::Min(min) => tighten(&mut constraints.min, min, Greater),
            Opt::Max(max) => tighten(&mut constraints.max, max, Less),
            Opt::MinLength(min) => tighten(&mut constraints.min_length, min, Greater),
            Opt::MaxLength(max) => tighten(&mut constraints.max_length, max, Less),
            Opt::MinItems(min) => tighten(&mut constraints.min_items, min, Greater),
            Opt::MaxItems(max) => tighten(&mut constraints.max_items, max, Less),
            Opt::Pattern(source) => match Pattern::new(source) {
                Ok(pattern) => constraints.patterns.push(pattern),
                Err(why) => self.faults.push(format!("its pattern cannot be used: {why}")),
            },
            Opt::Format(format) => match constraints.format.replace(format) {
                Some(own) if own != format && own != Format::Text => {
                    self.faults.push(format!("its type has the format `{}` already", own.as_str()));
                }
                _ => {}
            },
            Opt::Each(options) => match &mut self.kind {
                Kind::List(item) => options.iter().for_each(|o| Arc::make_mut(item).apply(o)),
                _ => self.faults.push("`each` applies to lists".to_owned()),
            },
            Opt::Sensitive => self.with_items(&|field| field.sensitive = true),
            Opt::Locked => self.locked = true,
            Opt::RawIds => self.with_items(&|field| field.raw_ids = true),
            Opt::Access(operation) => self.with_items(&|field| field.access = Some(operation)),
            Opt::Refine(attach) => attach(self),
            Opt::Omissible => self.required = false,
            Opt::Fits(()) => {}
        }
    }

    pub(crate) fn set_default(&mut self, value: serde_json::Value) {
        // `default = None` says no more than `Option` does.
        self.default = Some(value).filter(|value| self.required || !value.is_null());
        if self.default.as_ref().is_some_and(|v| v.is_null()) && !matches!(self.kind, Kind::Any) {
            self.faults.push("its default is not a value of its type".to_owned());
        }
        (self.required, self.compute_default) = (false, None);
    }

    /// The default for this call.
    pub(crate) fn default_now(&self) -> Option<Cow<'_, serde_json::Value>> {
        let Some(compute) = self.compute_default else {
            return self.default.as_ref().map(Cow::Borrowed);
        };
        let takes_null = self.default.as_ref().is_some_and(serde_json::Value::is_null);
        Some(compute()).filter(|value| takes_null || !value.is_null()).map(Cow::Owned)
    }
}
