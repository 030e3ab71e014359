use std::ptr;

use super::Dialect;
use crate::definition::field::{Field, Kind};
use crate::definition::text::quote;
use crate::definition::{Format, Number};
use crate::value::Value;

type Keywords = Vec<(String, Value)>;

pub(super) fn schema(root: &Field, dialect: Dialect) -> Value {
    let mut walk = Walk { dialect, recursive: Vec::new() };
    let mut schema = walk.inline(root);
    // Rendering one recursive type may turn up another.
    let mut definitions = Vec::new();
    while let Some((name, field)) = walk.recursive.get(definitions.len()).cloned() {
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
    dialect: Dialect,
    /// The types that contain themselves, each under its name in `$defs`.
    recursive: Vec<(String, &'d Field)>,
}

impl<'d> Walk<'d> {
    fn field(&mut self, field: &'d Field) -> Value {
        let mut notes = notes(field);
        let mut carried = |(name, value): &(String, Value)| {
            let carried = self.dialect.carries(name, value);
            notes.extend((!carried).then(|| format!("{name}: {value}")));
            carried
        };
        let constraints: Keywords = constraints(field).into_iter().filter(&mut carried).collect();
        let samples: Keywords = samples(field).into_iter().filter(&mut carried).collect();

        let reference = self.reference(field);
        let is_reference = reference.is_some();
        let mut schema = reference.unwrap_or_else(|| self.inline(field));
        schema.extend(constraints);
        let all_required = self.dialect == Dialect::OpenAiStrict;
        if field.nullable || (all_required && !field.required) {
            let null = Value::map([("type", "null")]);
            schema = vec![keyword("anyOf", [Value::Map(schema), null])];
        } else if is_reference && all_required {
            // There a `$ref` may have no siblings.
            schema = vec![keyword("anyOf", [Value::Map(schema)])];
        }
        let description = match (field.description.as_str(), notes.join("; ")) {
            (description, notes) if notes.is_empty() => description.to_owned(),
            ("", notes) => notes,
            (description, notes) => format!("{description} ({notes})"),
        };
        schema.extend((!description.is_empty()).then(|| keyword("description", description)));
        schema.extend(samples);
        Value::Map(schema)
    }

    fn inline(&mut self, field: &'d Field) -> Keywords {
        let of_type = |name| keyword("type", name);
        match &field.kind {
            Kind::Any => Vec::new(),
            Kind::Boolean => vec![of_type("boolean")],
            Kind::Integer => vec![of_type("integer")],
            Kind::Float => vec![of_type("number")],
            Kind::String | Kind::Entity(_) => vec![of_type("string")],
            Kind::List(item) => vec![of_type("array"), keyword("items", self.field(item))],
            Kind::Dictionary(item) => {
                vec![of_type("object"), keyword("additionalProperties", self.field(item))]
            }
            Kind::Tagged(variants) | Kind::Mixed(variants) => {
                let variants = variants.fields().iter().map(|variant| self.field(variant));
                vec![keyword("anyOf", variants.collect::<Value>())]
            }
            Kind::Record(record) => {
                let all_required = self.dialect == Dialect::OpenAiStrict;
                let required = record.open_fields().filter(|field| all_required || field.required);
                let required: Vec<_> = required.map(|field| &field.name).collect();
                let properties = record.open_fields().map(|field| (&field.name, self.field(field)));
                let mut schema =
                    vec![of_type("object"), keyword("properties", Value::map(properties))];
                if all_required || !required.is_empty() {
                    schema.push(keyword("required", required));
                }
                schema.push(keyword("additionalProperties", false));
                schema
            }
        }
    }

    /// A `$ref`, if the field's type contains itself.
    fn reference(&mut self, field: &'d Field) -> Option<Keywords> {
        let record = field.as_record().filter(|record| record.contains_itself())?;
        let is_this = |field: &Field| field.as_record().is_some_and(|it| ptr::eq(it, record));
        let position = self.recursive.iter().position(|(_, known)| is_this(known));
        let position = position.unwrap_or_else(|| {
            let path = record.rust_type.unwrap_or("Map").split('<').next().unwrap_or_default();
            let mut name =
                path.rsplit("::").next().unwrap_or(path).replace(|c: char| !c.is_ascii(), "_");
            if self.recursive.iter().any(|(known, _)| *known == name) {
                name = format!("{name}{}", self.recursive.len());
            }
            self.recursive.push((name, field));
            self.recursive.len() - 1
        });
        Some(vec![keyword("$ref", format!("#/$defs/{}", self.recursive[position].0))])
    }
}

/// What a reader should know that JSON Schema has no keyword for.
fn notes(field: &Field) -> Vec<String> {
    let choices = field.constraints.choices.iter().flatten();
    let described = choices.filter(|choice| !choice.description.is_empty());
    let mut notes: Vec<_> = described
        .map(|choice| format!("{}: {}", quote(&choice.value), choice.description))
        .collect();
    if let Kind::Entity(entity) = &field.kind {
        notes.push(format!("{} id", entity.noun()));
    }
    notes
}

fn constraints(field: &Field) -> Keywords {
    let rules = &field.constraints;
    let bound = |bound: Option<Number>| bound.filter(|n| !n.is_machine_limit()).map(Value::from);
    let format = rules.format.filter(|format| *format != Format::Text);
    let mut patterns = rules.patterns.iter().map(|pattern| pattern.as_str());
    let first_pattern = patterns.next();
    let other_patterns: Vec<_> = patterns.map(|other| Value::map([("pattern", other)])).collect();
    let keywords = [
        ("enum", rules.choices.as_ref().map(|choices| choices.iter().map(|c| &c.value).collect())),
        ("minimum", bound(rules.min)),
        ("maximum", bound(rules.max)),
        ("minLength", rules.min_length.map(Value::from)),
        ("maxLength", rules.max_length.map(Value::from)),
        ("format", format.map(|format| format.as_str().into())),
        ("pattern", first_pattern.map(Value::from)),
        ("allOf", (!other_patterns.is_empty()).then(|| other_patterns.into())),
        ("minItems", rules.min_items.map(Value::from)),
        ("maxItems", rules.max_items.map(Value::from)),
        ("uniqueItems", rules.unique.then_some(Value::Bool(true))),
    ];
    keywords.into_iter().filter_map(|(name, value)| Some(keyword(name, value?))).collect()
}

fn samples(field: &Field) -> Keywords {
    let default = field.public_default().map(|default| keyword("default", default));
    let examples = Some(field.public_examples()).filter(|examples| !examples.is_empty());
    let examples = examples.map(|all| keyword("examples", all.iter().collect::<Value>()));
    default.into_iter().chain(examples).collect()
}
