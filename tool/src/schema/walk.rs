//! Writes a definition as JSON Schema.
//!
//! One walk serves inputs, outputs and every dialect. [`Options`] holds all that differs between
//! dialects.

use super::dialect::Options;
use crate::Value;
use crate::definition::text::quote;
use crate::definition::{Constraint, Field, Format, Key, Kind, Types};
use crate::value::Definition;

type Keywords = Vec<(String, Value)>;

/// Returns the schema of `root`, with its recursive types under `$defs`.
pub(super) fn schema(root: &Definition, options: Options) -> Value {
    let mut walk = Walk { options, types: &root.tables, recursive: Vec::new() };
    let mut schema = walk.inline(&root.field);
    // Writing one recursive type can add another to the list.
    let mut definitions = Vec::new();
    while let Some((_, name, field)) = walk.recursive.get(definitions.len()).cloned() {
        definitions.push((name, Value::Map(walk.inline(field))));
    }
    if !definitions.is_empty() {
        schema.push(keyword("$defs", Value::Map(definitions)));
    }
    Value::Map(schema)
}

fn keyword(name: &str, value: impl Into<Value>) -> (String, Value) {
    (name.to_owned(), value.into())
}

struct Walk<'d> {
    options: Options,
    types: &'d Types,
    /// The recursive types found so far, each with its name in `$defs`.
    recursive: Vec<(Key, String, &'d Field)>,
}

impl<'d> Walk<'d> {
    /// Returns the whole schema of a field: its type, constraints, description and annotations.
    fn field(&mut self, field: &'d Field) -> Value {
        let options = self.options;
        let mut notes = notes(field);
        let mut keep_or_describe = |(name, value): &(String, Value)| {
            // Validators refuse to compile an empty `enum`, which a refiner can produce.
            let is_empty_enum = name == "enum" && value.as_list().is_some_and(<[_]>::is_empty);
            let is_kept = !is_empty_enum && (options.supports)(name, value);
            notes.extend((!is_kept).then(|| format!("{name}: {value}")));
            is_kept
        };
        let (mut constraints, mut annotations) =
            (constraints(field), annotations(self.types, field));
        constraints.retain(&mut keep_or_describe);
        annotations.retain(&mut keep_or_describe);
        let nothing = Value::Map(Vec::new());
        if field.constraints.values.as_ref().is_some_and(Vec::is_empty)
            && (options.supports)("not", &nothing)
        {
            constraints.push(keyword("not", nothing));
        }

        let reference = self.reference(field);
        let is_reference = reference.is_some();
        let mut schema = reference.unwrap_or_else(|| self.inline(field));
        if options.describe_structure && (is_reference || matches!(field.kind, Kind::Dictionary(_)))
        {
            notes.extend(schema.last().map(|(name, value)| format!("{name}: {value}")));
        }
        schema.extend(constraints);
        let accepts_null = field.nullable || (options.require_all && !field.required);
        if accepts_null && !matches!(field.kind, Kind::Any | Kind::Null) {
            let null = Value::map([("type", "null")]);
            schema = vec![keyword("anyOf", [Value::Map(schema), null])];
        } else if is_reference && options.wrap_references {
            schema = vec![keyword("anyOf", [Value::Map(schema)])];
        }
        let description = match (field.description.as_str(), notes.join("; ")) {
            (description, notes) if notes.is_empty() => description.to_owned(),
            ("", notes) => notes,
            (description, notes) => format!("{description} ({notes})"),
        };
        schema.extend((!description.is_empty()).then(|| keyword("description", description)));
        schema.extend(annotations);
        Value::Map(schema)
    }

    /// Returns the keywords that spell out a field's type.
    fn inline(&mut self, field: &'d Field) -> Keywords {
        let (of_type, members) = (|name| keyword("type", name), self.types.visible(field));
        match &field.kind {
            Kind::Any => vec![keyword("anyOf", every_type())],
            Kind::Null => vec![of_type("null")],
            Kind::Boolean => vec![of_type("boolean")],
            Kind::Integer => vec![of_type("integer")],
            Kind::Float => vec![of_type("number")],
            Kind::String | Kind::Entity(_) => vec![of_type("string")],
            Kind::List(item) => vec![of_type("array"), keyword("items", self.field(item))],
            Kind::Dictionary(item) => {
                vec![of_type("object"), keyword("additionalProperties", self.other_values(item))]
            }
            Kind::Tagged(_) | Kind::Mixed(_) => {
                let variants = members.map(|variant| self.field(variant));
                vec![keyword("anyOf", variants.collect::<Value>())]
            }
            Kind::Record(_) => {
                let require_all = self.options.require_all;
                let required = members.clone().filter(|field| require_all || field.required);
                let required: Vec<_> = required.map(|field| &field.name).collect();
                let properties = members.map(|field| (&field.name, self.field(field)));
                let mut schema =
                    vec![of_type("object"), keyword("properties", Value::map(properties))];
                if require_all || !required.is_empty() {
                    schema.push(keyword("required", required));
                }
                let rest = self.types.visible_rest(field).map(|rest| self.other_values(rest));
                schema.push(keyword("additionalProperties", rest.unwrap_or(false.into())));
                schema
            }
        }
    }

    /// Returns the schema for the values of a map's unlisted keys. If an imported schema did not
    /// restrict those values, the result is `true`, which takes far fewer tokens than the
    /// equivalent list of every type.
    fn other_values(&mut self, values: &'d Field) -> Value {
        let is_free = matches!(values.kind, Kind::Any) && values.constraints.values.is_none();
        if is_free && values.imported { true.into() } else { self.field(values) }
    }

    /// Returns a `$ref` if the field's type is recursive, and registers that type for `$defs`.
    fn reference(&mut self, field: &'d Field) -> Option<Keywords> {
        let key = self.types.recursive_key(field)?;
        let position = self.recursive.iter().position(|(known, ..)| *known == key);
        let position = position.unwrap_or_else(|| {
            let path = self.types.0[&key].rust_type.split('<').next().unwrap_or_default();
            let mut name = path
                .rsplit("::")
                .next()
                .unwrap_or(path)
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            if self.recursive.iter().any(|(_, known, _)| *known == name) {
                name = format!("{name}{}", self.recursive.len());
            }
            self.recursive.push((key, name, field));
            self.recursive.len() - 1
        });
        Some(vec![keyword("$ref", format!("#/$defs/{}", self.recursive[position].1))])
    }
}

/// Returns one schema for each JSON type, which together accept any value.
///
/// The empty schema means the same, but some hosts send an argument as a string unless its schema names a
/// type. A list of names in `type` cannot be used, because Ajv's strict mode refuses it.
fn every_type() -> Value {
    // OpenAI requires `items`, and llama.cpp reads an empty schema as "any object".
    let items = Value::map([("description", "Any value.")]);
    let schemas = ["object", "array", "string", "number", "boolean", "null"].map(|name| {
        let items = (name == "array").then(|| keyword("items", items.clone()));
        Value::map([keyword("type", name)].into_iter().chain(items))
    });
    schemas.into()
}

/// Returns the facts about a field that JSON Schema has no keyword for.
fn notes(field: &Field) -> Vec<String> {
    let choices = field.constraints.choices.iter().flatten();
    let described = choices.filter(|choice| !choice.description.is_empty());
    let mut notes: Vec<_> = described
        .map(|choice| format!("{}: {}", quote(&choice.value), choice.description))
        .collect();
    notes.extend(field.constraints.pattern_message.clone());
    if let Kind::Entity(entity) = &field.kind {
        notes.push(format!("{} id", entity.noun()));
    }
    notes
}

fn constraints(field: &Field) -> Keywords {
    let (mut keywords, mut repeated) = (Keywords::new(), Vec::new());
    for constraint in
        field.constraints.iter().filter(|it| !matches!(it, Constraint::Format(Format::Text)))
    {
        let (_, name, _) = constraint.names();
        let Some(value) = constraint.to_json() else { continue };
        // An object can have a keyword only once, so any further patterns go under `allOf`.
        if keywords.iter().any(|(known, _)| known == name) {
            repeated.push(Value::map([(name, value)]));
        } else {
            keywords.push(keyword(name, value));
        }
    }
    keywords.extend((!repeated.is_empty()).then(|| keyword("allOf", repeated)));
    keywords
}

/// Returns `default` and `examples`, unless they must not be published.
fn annotations(types: &Types, field: &Field) -> Keywords {
    let default = types.public_default(field).map(|default| keyword("default", default));
    let examples = Some(types.public_examples(field)).filter(|examples| !examples.is_empty());
    let examples = examples.map(|all| keyword("examples", all.iter().collect::<Value>()));
    default.into_iter().chain(examples).collect()
}
