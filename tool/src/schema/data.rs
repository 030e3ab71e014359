//! Exports a definition as plain data. Catalog snapshots, forms and the command line read this.

use crate::definition::{Choice, Constraint, Constraints, Field, Key, Kind, Role, Types};
use crate::value::Definition;
use crate::{ToolDefinition, Value};

impl ToolDefinition {
    /// Returns the definition as JSON, in this crate's own terms instead of JSON Schema's.
    ///
    /// Each entry of `inputs` and `outputs` has `name`, `label`, `description`, `type` and
    /// `required`. Where they apply, it also has `aliases`, `nullable`, `sensitive`, `access`, `depends_on`,
    /// `default`, `computed_default`, `examples` and `constraints`.
    ///
    /// | Type | Also has |
    /// |---|---|
    /// | a list | `items` |
    /// | a map with fixed fields | `fields`, and `values` if it also takes other keys |
    /// | a map with arbitrary keys | `values` |
    /// | one of several maps | `tag` and `variants` |
    /// | a mixed value | `forms` |
    ///
    /// A recursive type is written out once in each input or output, and that occurrence has an `anchor`.
    /// Every other occurrence has `repeats`, which names that anchor.
    ///
    /// A prompt or a resource also has its `role`, and a resource has its `uri` and any `media_type`.
    pub fn to_value(&self) -> Value {
        let fields = |root: &Definition| {
            let visible = root.tables.visible(&root.field);
            visible.map(|it| field(&root.tables, it, &it.name, &mut Vec::new())).collect::<Value>()
        };
        let role = self.role();
        let content = present([
            ("role", (role != Role::Tool).then(|| role.to_string().into())),
            ("uri", self.uri().map(Value::from)),
            ("media_type", self.media_type().map(Value::from)),
        ]);
        let common = [
            ("id", self.id().into()),
            ("label", self.label().into()),
            ("description", self.description().into()),
            ("operation", self.operation().as_str().into()),
            ("destructive", self.is_destructive().into()),
            ("permission", self.permission().into()),
            ("inputs", fields(&self.0.inputs)),
            ("outputs", fields(&self.0.outputs)),
            ("promises_outputs", self.promises_outputs().into()),
        ];
        Value::map(common.map(|(key, value)| (key.to_owned(), value)).into_iter().chain(content))
    }
}

fn present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Vec<(String, Value)> {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn field(types: &Types, field: &Field, path: &str, anchors: &mut Vec<(Key, String)>) -> Value {
    let flag = |is_set: bool| is_set.then_some(Value::Bool(true));
    let named = |text: &String| (!field.name.is_empty()).then(|| text.into());
    let (constraints, examples) = (constraints(&field.constraints), types.public_examples(field));
    let mut entries = present([
        ("name", named(&field.name)),
        ("aliases", (!field.aliases.is_empty()).then(|| field.aliases.iter().collect())),
        ("label", named(&field.label)),
        ("description", named(&field.description)),
        ("type", Some(field.data_type().into_owned().into())),
        ("required", Some(field.required.into())),
        ("nullable", flag(field.nullable)),
        ("sensitive", flag(field.policy.sensitive)),
        ("access", field.policy.access.map(|operation| operation.as_str().into())),
        ("depends_on", field.is_refined().then(|| field.dependencies().iter().collect())),
        ("default", types.public_default(field).map(Value::from)),
        ("computed_default", flag(field.hooks.computed_default.is_some())),
        ("examples", (!examples.is_empty()).then(|| examples.iter().collect())),
        ("constraints", (!constraints.is_empty()).then_some(Value::Map(constraints))),
    ]);
    let mut add = |key: &str, value| entries.push((key.to_owned(), value));
    if let Some(key) = types.recursive_key(field) {
        if let Some((_, anchor)) = anchors.iter().find(|(known, _)| *known == key) {
            add("repeats", anchor.into());
            return Value::Map(entries);
        }
        anchors.push((key, path.to_owned()));
        add("anchor", path.into());
    }
    let members = |anchors: &mut Vec<_>| {
        let member = |it: &Field| self::field(types, it, &format!("{path}.{}", it.name), anchors);
        types.visible(field).map(|it| &**it).map(member).collect()
    };
    match &field.kind {
        Kind::List(item) => add("items", self::field(types, item, path, anchors)),
        Kind::Dictionary(item) => add("values", self::field(types, item, path, anchors)),
        Kind::Record(_) => {
            add("fields", members(anchors));
            if let Some(rest) = types.visible_rest(field) {
                add("values", self::field(types, rest, &format!("{path}.*"), anchors));
            }
        }
        Kind::Mixed(_) => add("forms", members(anchors)),
        Kind::Tagged(_) => {
            add("tag", (&types.tag(field).name).into());
            add("variants", members(anchors));
        }
        _ => {}
    }
    Value::Map(entries)
}

fn constraints(rules: &Constraints) -> Vec<(String, Value)> {
    let choice = |choice: &Choice| {
        let description = (!choice.description.is_empty()).then(|| (&choice.description).into());
        let (value, label) = (Some((&choice.value).into()), Some((&choice.label).into()));
        Value::Map(present([("value", value), ("label", label), ("description", description)]))
    };
    let entries = rules.iter().filter_map(|constraint| {
        let value = match constraint {
            Constraint::Choices(choices) => choices.iter().map(choice).collect(),
            Constraint::Pattern(_) => rules.patterns.iter().map(|it| it.as_str()).collect(),
            _ => constraint.to_json()?.into(),
        };
        Some((constraint.names().0.to_owned(), value))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.dedup();
    entries
}
