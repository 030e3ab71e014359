//! The public faces of a [`Field`]: one type for inputs and one for outputs.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::field::{Field, Kind, Record};
use super::spec::Opt;
use super::{Choice, Constraints, Format, Number, Operation};

/// The definition of an input, or of a value within one.
///
/// The macros make these. Build one to replace another in an
/// [`InputNormalize`](crate::event::InputNormalize) subscriber:
///
/// ```
/// let copies = tool::InputDefinition::new::<u8>("copies", "How many to print.").min(1);
/// assert_eq!(copies.label(), "Copies");
/// assert_eq!(copies.data_type(), "integer");
/// ```
#[derive(Clone)]
pub struct InputDefinition(pub(crate) Arc<Field>);

/// The definition of an output, or of a value within one.
///
/// The macros make these. Build one to replace another in an
/// [`OutputNormalize`](crate::event::OutputNormalize) subscriber:
///
/// ```
/// let tags = tool::OutputDefinition::new::<Vec<String>>("tags", "What it is filed under.");
/// assert_eq!(tags.data_type(), "list");
/// ```
#[derive(Clone)]
pub struct OutputDefinition(pub(crate) Arc<Field>);

/// What a value is made of. `D` is the family of the definitions within it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape<D> {
    /// Any JSON.
    Any,
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// Any finite number.
    Float,
    /// Text.
    String,
    /// A reference to an [`Entity`](crate::Entity).
    Entity {
        /// As in [`Entity::TYPE`](crate::Entity::TYPE).
        entity_type: &'static str,
        /// As in [`Entity::BUNDLE`](crate::Entity::BUNDLE).
        bundle: Option<&'static str>,
    },
    /// A list of such items.
    List(D),
    /// A map with these fields.
    Map(Vec<D>),
    /// A map from any keys to such values.
    Dictionary(D),
    /// One of several maps.
    Tagged {
        /// The field that holds the variant's name.
        tag: String,
        /// The variants, each a map whose first field is the tag.
        variants: Vec<D>,
    },
    /// The first of these forms that the value fits. Inputs only.
    Mixed(Vec<D>),
}

macro_rules! family {
    ($family:ident) => {
        impl $family {
            /// A map with the given fields.
            pub fn map(
                name: &str,
                description: impl Into<String>,
                fields: impl IntoIterator<Item = Self>,
            ) -> Self {
                let fields = fields.into_iter().map(|field| field.0).collect();
                Self(Arc::new(Field::record(fields).named(name, description.into())))
            }

            /// A list of such items. Their own name and description are not used.
            pub fn list(name: &str, description: impl Into<String>, items: Self) -> Self {
                let items = Arc::unwrap_or_clone(items.0).named("", String::new()).into_item();
                Self(Arc::new(Field::new(Kind::List(items)).named(name, description.into())))
            }

            /// The name on the wire. Empty for a list's items and a dictionary's values.
            pub fn name(&self) -> &str {
                &self.0.name
            }

            /// The name for people.
            pub fn label(&self) -> &str {
                &self.0.label
            }

            /// What the value means, in Markdown. Only items and variants may lack one.
            pub fn description(&self) -> &str {
                &self.0.description
            }

            /// The type's name: `string`, `text`, `integer`, `float`, `boolean`, `email`, `uri`,
            /// `datetime_iso8601`, `list`, `map`, `any`, `mixed`, `entity:TYPE` or `entity:TYPE:BUNDLE`.
            pub fn data_type(&self) -> Cow<'static, str> {
                self.0.data_type()
            }

            /// What the value is made of. Locked fields are left out.
            pub fn shape(&self) -> Shape<Self> {
                self.0.shape(Self)
            }

            /// The derived type behind a map. A walk that meets it again has found recursion.
            pub fn rust_type(&self) -> Option<&'static str> {
                self.0.as_record()?.rust_type
            }

            /// Whether the value must be there.
            pub fn is_required(&self) -> bool {
                self.0.required
            }

            /// Whether null is a value of its own, and not a way to leave this one out.
            pub fn is_nullable(&self) -> bool {
                self.0.nullable
            }

            /// Whether the value is kept out of errors and logs, and an output from models.
            pub fn is_sensitive(&self) -> bool {
                self.0.sensitive
            }

            /// What stands in for a missing value. That of a sensitive value is not told, nor one
            /// that changes.
            pub fn default(&self) -> Option<&serde_json::Value> {
                self.0.public_default()
            }

            /// Sample values. Those of a sensitive value are not told.
            pub fn examples(&self) -> &[serde_json::Value] {
                self.0.public_examples()
            }

            /// The rules that the value must meet.
            pub fn constraints(&self) -> &Constraints {
                &self.0.constraints
            }

            /// Sets the name for people.
            pub fn with_label(self, label: &str) -> Self {
                self.apply(Opt::Label(label))
            }

            /// Rewords the description.
            pub fn with_description(self, description: impl Into<String>) -> Self {
                self.change(|field| field.description = description.into())
            }

            /// Sets what stands in for a missing value.
            pub fn with_default(self, value: impl Into<serde_json::Value>) -> Self {
                self.change(|field| field.set_default(value.into()))
            }

            /// Adds a sample value.
            pub fn with_example(self, value: impl Into<serde_json::Value>) -> Self {
                self.change(|field| field.examples.push(value.into()))
            }

            /// Lets the value be left out.
            pub fn optional(self) -> Self {
                self.change(|field| field.required = false)
            }

            /// Marks the value as sensitive.
            pub fn sensitive(self) -> Self {
                self.apply(Opt::Sensitive)
            }

            /// Raises the least number allowed. Like every constraint, it can only narrow.
            pub fn min(self, min: impl Into<Number>) -> Self {
                self.apply(Opt::Min(min.into()))
            }

            /// Lowers the greatest number allowed.
            pub fn max(self, max: impl Into<Number>) -> Self {
                self.apply(Opt::Max(max.into()))
            }

            /// Raises the fewest characters allowed.
            pub fn min_length(self, characters: usize) -> Self {
                self.apply(Opt::MinLength(characters))
            }

            /// Lowers the most characters allowed.
            pub fn max_length(self, characters: usize) -> Self {
                self.apply(Opt::MaxLength(characters))
            }

            /// Raises the fewest items allowed.
            pub fn min_items(self, items: usize) -> Self {
                self.apply(Opt::MinItems(items))
            }

            /// Lowers the most items allowed.
            pub fn max_items(self, items: usize) -> Self {
                self.apply(Opt::MaxItems(items))
            }

            /// Adds a [`Pattern`](super::Pattern) that a text must match.
            pub fn pattern(self, pattern: &str) -> Self {
                self.apply(Opt::Pattern(pattern))
            }

            /// Sets the format of a text.
            pub fn format(self, format: Format) -> Self {
                self.apply(Opt::Format(format))
            }

            /// Allows a text only these values, of those that it allows already.
            pub fn choices(self, choices: impl IntoIterator<Item = impl Into<Choice>>) -> Self {
                self.change(|field| {
                    field.innermost().keep_choices(choices.into_iter().map(Into::into).collect())
                })
            }

            fn apply(self, option: Opt<'_>) -> Self {
                self.change(|field| match option {
                    Opt::Min(_)
                    | Opt::Max(_)
                    | Opt::MinLength(_)
                    | Opt::MaxLength(_)
                    | Opt::Pattern(_)
                    | Opt::Format(_) => field.innermost().apply(&option),
                    _ => field.apply(&option),
                })
            }

            pub(crate) fn change(mut self, change: impl FnOnce(&mut Field)) -> Self {
                change(Arc::make_mut(&mut self.0));
                self
            }
        }

        impl fmt::Debug for $family {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($family))
                    .field("name", &self.name())
                    .field("data_type", &self.data_type())
                    .field("required", &self.is_required())
                    .finish_non_exhaustive()
            }
        }
    };
}

family!(InputDefinition);
family!(OutputDefinition);

impl InputDefinition {
    /// An input that takes the first of these forms that fits.
    pub fn mixed(
        name: &str,
        description: impl Into<String>,
        forms: impl IntoIterator<Item = Self>,
    ) -> Self {
        let forms = Record::new(forms.into_iter().map(|form| form.0).collect());
        Self(Arc::new(Field::new(Kind::Mixed(forms)).named(name, description.into())))
    }

    /// If it has a refiner, the inputs that this depends on.
    pub fn depends_on(&self) -> Option<&[String]> {
        Some(&self.0.refiner.as_ref()?.depends_on)
    }

    /// Whether its default is computed for each call, and therefore not published.
    pub fn has_computed_default(&self) -> bool {
        self.0.compute_default.is_some()
    }

    /// The operation that an entity must allow, where it is not the tool's own.
    pub fn access(&self) -> Option<Operation> {
        self.0.access
    }

    /// Whether an entity may be named by its id even by an invoker that uses handles.
    pub fn takes_raw_ids(&self) -> bool {
        self.0.raw_ids
    }

    /// Sets the operation that an entity must allow.
    pub fn with_access(self, operation: Operation) -> Self {
        self.apply(Opt::Access(operation))
    }

    /// Lets an invoker that uses handles name this entity by its id.
    pub fn raw_ids(self) -> Self {
        self.apply(Opt::RawIds)
    }
}

impl OutputDefinition {
    /// Lets the tool return entities here that the caller may not read.
    #[must_use]
    pub fn skip_access_check(self) -> Self {
        self.apply(Opt::SkipAccessCheck)
    }
}

impl Field {
    fn shape<D>(&self, wrap: fn(Arc<Field>) -> D) -> Shape<D> {
        match &self.kind {
            Kind::Any => Shape::Any,
            Kind::Boolean => Shape::Boolean,
            Kind::Integer => Shape::Integer,
            Kind::Float => Shape::Float,
            Kind::String => Shape::String,
            Kind::Entity(entity) => {
                Shape::Entity { entity_type: entity.name, bundle: entity.bundle }
            }
            Kind::List(item) => Shape::List(wrap(item.clone())),
            Kind::Dictionary(item) => Shape::Dictionary(wrap(item.clone())),
            Kind::Record(record) => Shape::Map(record.open_fields().cloned().map(wrap).collect()),
            Kind::Mixed(forms) => Shape::Mixed(forms.fields().iter().cloned().map(wrap).collect()),
            Kind::Tagged(variants) => Shape::Tagged {
                tag: variants.tag().to_owned(),
                variants: variants.open_fields().cloned().map(wrap).collect(),
            },
        }
    }

    /// The default, unless it changes, or telling it would give a secret away.
    pub(crate) fn public_default(&self) -> Option<&serde_json::Value> {
        let default = self.default.as_ref().filter(|_| self.compute_default.is_none());
        default.filter(|_| !self.contains(|field| field.sensitive))
    }

    pub(crate) fn public_examples(&self) -> &[serde_json::Value] {
        let is_secret = !self.examples.is_empty() && self.contains(|field| field.sensitive);
        if is_secret { &[] } else { &self.examples }
    }

    fn innermost(&mut self) -> &mut Self {
        if !matches!(self.kind, Kind::List(_) | Kind::Dictionary(_)) {
            return self;
        }
        match &mut self.kind {
            Kind::List(item) | Kind::Dictionary(item) => Arc::make_mut(item).innermost(),
            _ => unreachable!(),
        }
    }

    pub(super) fn keep_choices(&mut self, mut choices: Vec<Choice>) {
        if let Some(allowed) = &self.constraints.choices {
            choices.retain(|choice| allowed.iter().any(|allowed| allowed.value == choice.value));
        }
        self.constraints.choices = Some(choices);
    }
}
