//! The public definition types: one for inputs and one for outputs, with mostly the same methods.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::tables::{Definition, Refiner, Tables};
use crate::definition::constraints::Subject;
use crate::definition::field::Policy;
use crate::definition::{Choice, Constraint, Constraints, Field, Format, Kind, Members, Number};
use crate::{Context, Input, Operation, Output, Result, Value};

/// The definition of an input, or of a value within one.
///
/// The macros create these. You build a definition yourself for a [`DynamicTool`](crate::DynamicTool), or to
/// replace an existing definition in an [`InputNormalize`](crate::event::InputNormalize) subscriber:
///
/// ```
/// let copies = tool::InputDefinition::new::<u8>("copies", "How many to print.").min(1);
/// assert_eq!(copies.label(), "Copies");
/// assert_eq!(copies.data_type(), "integer");
/// ```
#[derive(Clone)]
#[must_use]
pub struct InputDefinition(pub(crate) Definition);

/// The definition of an output, or of a value within one.
///
/// The macros create these. You build a definition yourself for a [`DynamicTool`](crate::DynamicTool), or to
/// replace an existing definition in an [`OutputNormalize`](crate::event::OutputNormalize) subscriber:
///
/// ```
/// let tags = tool::OutputDefinition::new::<Vec<String>>("tags", "What it is filed under.");
/// assert_eq!(tags.data_type(), "list");
/// ```
#[derive(Clone)]
#[must_use]
pub struct OutputDefinition(pub(crate) Definition);

/// The structure of a value. `D` is the type of the definitions within it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape<D> {
    /// Any JSON.
    Any,
    /// Only null.
    Null,
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// Any finite number.
    Float,
    /// A string.
    String,
    /// A reference to an [`Entity`](crate::Entity).
    Entity {
        /// As in [`Entity::TYPE`](crate::Entity::TYPE).
        entity_type: &'static str,
        /// As in [`Entity::BUNDLE`](crate::Entity::BUNDLE).
        bundle: Option<&'static str>,
    },
    /// A list, with the definition of its items.
    List(D),
    /// A map with these fields.
    Map(Vec<D>),
    /// A map with arbitrary keys, with the definition of its values.
    Dictionary(D),
    /// One of several maps, told apart by a tag.
    Tagged {
        /// The field that holds the variant's name.
        tag: String,
        /// The variants. Each is a map whose first field is the tag.
        variants: Vec<D>,
    },
    /// One of several alternative definitions, called *forms*. A value takes the first form that it fits.
    Mixed(Vec<D>),
}

macro_rules! family {
    ($family:ident, $trait:ident) => {
        impl $family {
            /// Defines a value of the type `T`.
            pub fn new<T: $trait>(name: &str, description: impl Into<String>) -> Self {
                Self(Definition::new(|tables| T::describe(tables).named(name, description.into())))
            }

            /// Defines a map with the given fields.
            pub fn map(
                name: &str,
                description: impl Into<String>,
                fields: impl IntoIterator<Item = Self>,
            ) -> Self {
                let fields = fields.into_iter().map(|field| field.0);
                Self(Definition::compose(fields, |it| {
                    Field::listed(it).named(name, description.into())
                }))
            }

            /// Defines a list. The name and description of `items` are not used.
            pub fn list(name: &str, description: impl Into<String>, items: Self) -> Self {
                let Definition { field, tables } = items.0;
                let items = Arc::unwrap_or_clone(field).named("", String::new()).into_item();
                let field = Field::new(Kind::List(items)).named(name, description.into());
                Self(Definition { field: field.into(), tables })
            }

            /// Returns the same definition with the type `T`. It does not keep the old type's
            /// constraints, default or examples.
            pub fn with_type<T: $trait>(&self) -> Self {
                let mut new = Definition::new(|it| T::describe(it).in_place_of(&self.0.field));
                Tables::merge(&mut new.tables, &self.0.tables);
                Self(new)
            }

            /// The name that callers use. It is empty for a list's items and a dictionary's values.
            pub fn name(&self) -> &str {
                &self.0.field.name
            }

            /// The name that people see.
            pub fn label(&self) -> &str {
                &self.0.field.label
            }

            /// What the value means, in Markdown. Items, variants and nested fields of an imported schema may
            /// have an empty description.
            pub fn description(&self) -> &str {
                &self.0.field.description
            }

            /// The type's name: `string`, `text`, `integer`, `float`, `boolean`, `email`, `uri`,
            /// `datetime_iso8601`, `list`, `map`, `any`, `null`, `mixed`, `entity:TYPE` or `entity:TYPE:BUNDLE`.
            pub fn data_type(&self) -> Cow<'static, str> {
                self.0.field.data_type()
            }

            /// The structure of the value. Locked fields are left out.
            pub fn shape(&self) -> Shape<Self> {
                shape(&self.0, Self)
            }

            /// For a map with fields that also takes other keys, the definition of their values.
            pub fn other_values(&self) -> Option<Self> {
                self.0.tables.visible_rest(&self.0.field).map(|rest| Self(self.0.inner(rest)))
            }

            /// The name of the derived Rust type, if the value has one. When you walk a definition,
            /// meeting the same name inside itself means that the type is recursive.
            pub fn rust_type(&self) -> Option<&'static str> {
                self.0.tables.named(&self.0.field).map(|(_, named)| named.rust_type)
            }

            /// Whether the value must be present.
            pub fn is_required(&self) -> bool {
                self.0.field.required
            }

            /// Whether null is a value here, instead of a way to leave the value out.
            pub fn is_nullable(&self) -> bool {
                self.0.field.nullable
            }

            /// Whether the value is kept out of errors and logs. A sensitive output is also hidden from models.
            pub fn is_sensitive(&self) -> bool {
                self.0.field.policy.sensitive
            }

            /// The default. This is `None` if the default is computed or the value is sensitive.
            pub fn default(&self) -> Option<&serde_json::Value> {
                self.0.tables.public_default(&self.0.field)
            }

            /// Example values. This is empty if the value is sensitive.
            pub fn examples(&self) -> &[serde_json::Value] {
                self.0.tables.public_examples(&self.0.field)
            }

            /// The rules that the value must meet.
            pub fn constraints(&self) -> &Constraints {
                &self.0.field.constraints
            }

            /// Sets the name that people see.
            pub fn with_label(self, label: &str) -> Self {
                self.edit(|field| label.clone_into(&mut field.label))
            }

            /// Replaces the description.
            pub fn with_description(self, description: impl Into<String>) -> Self {
                self.edit(|field| field.description = description.into())
            }

            /// Sets the default, which also makes the value optional.
            pub fn with_default(self, value: impl Into<serde_json::Value>) -> Self {
                self.edit(|field| field.set_default(value.into()))
            }

            /// Adds an example.
            pub fn with_example(self, value: impl Into<serde_json::Value>) -> Self {
                self.edit(|field| field.examples.push(value.into()))
            }

            /// Lets the value be left out.
            pub fn optional(self) -> Self {
                self.edit(|field| field.required = false)
            }

            /// Marks the value as sensitive.
            pub fn sensitive(self) -> Self {
                self.edit(|field| field.change_policy(|policy| policy.sensitive = true))
            }

            /// Sets the smallest number allowed.
            ///
            /// Like every constraint, this can only narrow the definition. On a list or a dictionary, a
            /// constraint for numbers or strings applies to the items. On a mixed value, the constraint
            /// applies to each form of a matching type. On an entity, it applies to the id. A definition that
            /// accepts any JSON is narrowed to the type that the constraint is for.
            pub fn min(self, min: impl Into<Number>) -> Self {
                self.constrain(Constraint::Min(min.into()))
            }

            /// Sets the largest number allowed.
            pub fn max(self, max: impl Into<Number>) -> Self {
                self.constrain(Constraint::Max(max.into()))
            }

            /// Sets a number that the value must be greater than.
            pub fn exclusive_min(self, min: impl Into<Number>) -> Self {
                self.constrain(Constraint::ExclusiveMin(min.into()))
            }

            /// Sets a number that the value must be less than.
            pub fn exclusive_max(self, max: impl Into<Number>) -> Self {
                self.constrain(Constraint::ExclusiveMax(max.into()))
            }

            /// Sets a number that the value must be a multiple of.
            pub fn multiple_of(self, step: impl Into<Number>) -> Self {
                self.constrain(Constraint::MultipleOf(step.into()))
            }

            /// Sets the fewest characters allowed.
            pub fn min_length(self, characters: usize) -> Self {
                self.constrain(Constraint::MinLength(characters))
            }

            /// Sets the most characters allowed.
            pub fn max_length(self, characters: usize) -> Self {
                self.constrain(Constraint::MaxLength(characters))
            }

            /// Sets the fewest items allowed.
            pub fn min_items(self, items: usize) -> Self {
                self.constrain(Constraint::MinItems(items))
            }

            /// Sets the most items allowed.
            pub fn max_items(self, items: usize) -> Self {
                self.constrain(Constraint::MaxItems(items))
            }

            /// Adds a [`Pattern`](crate::definition::Pattern) that the string must match.
            pub fn pattern(self, pattern: &str) -> Self {
                self.constrain(Constraint::Pattern(pattern))
            }

            /// Sets what an error says when the string does not match its pattern.
            pub fn pattern_message(self, message: &str) -> Self {
                self.constrain(Constraint::PatternMessage(message))
            }

            /// Sets the format of the string.
            pub fn format(self, format: Format) -> Self {
                self.constrain(Constraint::Format(format))
            }

            /// Allows only these strings. If the definition already has choices, only the strings in both lists remain.
            pub fn choices(self, choices: impl IntoIterator<Item = impl Into<Choice>>) -> Self {
                self.constrain(Constraint::Choices(&Vec::from_iter(
                    choices.into_iter().map(Into::into),
                )))
            }

            fn constrain(mut self, constraint: Constraint<'_>) -> Self {
                constrain(Field::edit(&mut self.0.field), constraint, &self.0.tables);
                self
            }

            fn edit(mut self, change: impl FnOnce(&mut Field)) -> Self {
                change(Field::edit(&mut self.0.field));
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

family!(InputDefinition, Input);
family!(OutputDefinition, Output);

impl InputDefinition {
    /// Defines an input that takes the first of these forms that fits.
    pub fn mixed(
        name: &str,
        description: impl Into<String>,
        forms: impl IntoIterator<Item = Self>,
    ) -> Self {
        Self(Definition::compose(forms.into_iter().map(|form| form.0), |forms| {
            Field::new(Kind::Mixed(Members::Inline(forms.into()))).named(name, description.into())
        }))
    }

    /// Gives an input of a [`DynamicTool`](crate::DynamicTool) a refiner, which narrows it for each
    /// call. The refiner receives this definition and a map of the inputs in `depends_on`.
    pub fn refine<F>(
        mut self,
        depends_on: &[&str],
        refiner: impl Fn(Self, Value, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Self>> + Send + 'static,
    {
        let refiner: Arc<Refiner> = Arc::new(move |input, inputs, cx| {
            let named =
                input.field.dependencies().iter().map(|it| (it, inputs.field(it).to_value()));
            let given = Value::map(named.filter(|(_, value)| !value.is_null()));
            let refining = refiner(Self(input), given, cx.clone());
            Ok(Box::pin(async { Ok(refining.await?.0) }))
        });
        let Definition { field, tables } = &mut self.0;
        Arc::make_mut(tables).add_refiner(Field::edit(field), depends_on, refiner);
        self
    }

    /// The inputs that this input's refiner reads, or `None` if it has no refiner.
    pub fn depends_on(&self) -> Option<&[String]> {
        self.0.field.is_refined().then(|| self.0.field.dependencies())
    }

    /// Makes this an input that a person answers, as [`#[input(ask)]`](macro@crate::tool#questions)
    /// does. Its description is the question.
    pub fn ask(self) -> Self {
        self.edit(|field| field.policy.asked = true)
    }

    /// Whether this is an `ask` input.
    pub fn is_asked(&self) -> bool {
        self.0.field.policy.asked
    }

    /// Whether the tool still runs, without this input, if the person declines its question.
    pub fn can_be_declined(&self) -> bool {
        let field = &self.0.field;
        field.policy.is_option || (!field.required && field.default.is_none())
    }

    /// Whether the default is computed for each call, and is therefore not published.
    pub fn has_computed_default(&self) -> bool {
        self.0.field.hooks.computed_default.is_some()
    }

    /// The operation that an entity must allow, if that differs from the tool's operation.
    pub fn access(&self) -> Option<Operation> {
        self.0.field.policy.access
    }

    /// Whether an entity's id is accepted even from an invoker that uses handles.
    pub fn takes_raw_ids(&self) -> bool {
        self.0.field.policy.raw_ids
    }

    /// Accepts this input under another name too. The alias is not published.
    pub fn alias(self, name: &str) -> Self {
        self.edit(|field| field.aliases.push(name.to_owned()))
    }

    /// Sets the operation that an entity must allow. On a map, this applies to each entity within it
    /// that has no operation of its own.
    pub fn with_access(self, operation: Operation) -> Self {
        self.edit(|field| field.change_policy(|policy| policy.access = Some(operation)))
            .edit_entities(|policy| _ = policy.access.get_or_insert(operation))
    }

    /// Accepts an entity's id even from an invoker that uses handles.
    pub fn raw_ids(self) -> Self {
        self.edit(|field| field.change_policy(|policy| policy.raw_ids = true))
            .edit_entities(|policy| policy.raw_ids = true)
    }

    /// Changes the policy of every entity within this input.
    fn edit_entities(mut self, change: impl Fn(&mut Policy)) -> Self {
        let Definition { field, tables } = &mut self.0;
        Arc::make_mut(tables).types.change_all(Field::edit(field), &|field| {
            if let Kind::Entity(_) = field.kind {
                change(&mut field.policy);
            }
        });
        self
    }
}

impl OutputDefinition {
    /// Lets the tool return entities in this output that the caller may not read.
    pub fn skip_access_check(self) -> Self {
        self.edit(|field| field.change_policy(|policy| policy.skip_access_check = true))
    }
}

fn constrain(field: &mut Field, constraint: Constraint<'_>, tables: &Tables) {
    let (.., subject) = constraint.names();
    match &mut field.kind {
        Kind::List(item) | Kind::Dictionary(item) if subject != Subject::List => {
            return constrain(Field::edit(item), constraint, tables);
        }
        Kind::Mixed(_) => {
            let mut forms = tables.members(field).to_vec();
            if forms.iter().any(|form| takes(form, subject)) {
                for form in forms.iter_mut().filter(|form| takes(form, subject)) {
                    constrain(Field::edit(form), constraint, tables);
                }
                return field.kind = Kind::Mixed(Members::Inline(forms.into()));
            }
        }
        kind @ Kind::Any => match subject {
            Subject::Any => {}
            Subject::Number => *kind = Kind::Float,
            Subject::Text => *kind = Kind::String,
            Subject::List => *kind = Kind::List(Arc::new(Field::new(Kind::Any))),
        },
        _ => {}
    }
    field.constraints.add(constraint);
}

/// Whether a constraint for `subject` applies to `form` or to its items. Items that are mixed values are not
/// searched, because they may contain `form` recursively.
fn takes(form: &Field, subject: Subject) -> bool {
    match &form.kind {
        Kind::List(item) | Kind::Dictionary(item) if subject != Subject::List => {
            takes(item, subject)
        }
        kind => matches!(kind, Kind::Any) || kind.subject() == Some(subject),
    }
}

fn shape<D>(definition: &Definition, wrap: fn(Definition) -> D) -> Shape<D> {
    let Definition { field, tables } = definition;
    let inner = |field| wrap(definition.inner(field));
    let members = || tables.visible(field).map(inner).collect();
    match &field.kind {
        Kind::Any => Shape::Any,
        Kind::Null => Shape::Null,
        Kind::Boolean => Shape::Boolean,
        Kind::Integer => Shape::Integer,
        Kind::Float => Shape::Float,
        Kind::String => Shape::String,
        Kind::Entity(entity) => Shape::Entity { entity_type: entity.name, bundle: entity.bundle },
        Kind::List(item) => Shape::List(inner(item)),
        Kind::Dictionary(item) => Shape::Dictionary(inner(item)),
        Kind::Record(_) => Shape::Map(members()),
        Kind::Mixed(_) => Shape::Mixed(members()),
        Kind::Tagged(_) => {
            Shape::Tagged { tag: tables.tag(field).name.clone(), variants: members() }
        }
    }
}
