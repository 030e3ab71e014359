//! The mistakes in definitions that the compiler cannot see.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::subscriber::Subscriber;
use crate::definition::field::{Field, Kind};
use crate::definition::{ToolData, ToolDefinition, text};
use crate::value::check::objections;

const NAME_RULE: &str = "use up to 64 letters, digits and underscores, not starting with a digit";

/// One line for each mistake, starting with its file and line.
pub(super) fn tool(tool: &ToolData) -> Vec<String> {
    let mut lines = Vec::new();
    let mut parts = tool.id.splitn(2, ':');
    let own = [
        (tool.description.trim().is_empty(), "it has no description".to_owned()),
        (
            !text::is_wire_name(&tool.wire_name) || !parts.all(text::is_wire_name),
            format!("its id is not `name` or `prefix:name`; {NAME_RULE}"),
        ),
        (
            tool.additive && (tool.destructive || tool.operation.is_read_only()),
            "only a modifying tool that is not destructive can be additive".to_owned(),
        ),
        (
            tool.meta.as_ref().is_some_and(|it| !it.is_object()),
            "its `meta` is not a JSON object".to_owned(),
        ),
        (
            tool.outputs.fields().iter().any(|it| matches!(&*it.name, "_message" | "_hints")),
            "the output names `_message` and `_hints` are reserved; rename the output".to_owned(),
        ),
        (
            tool.destructive && tool.operation.is_read_only(),
            format!("a tool of the operation `{}` cannot be destructive", tool.operation),
        ),
    ];
    for (_, mistake) in own.iter().filter(|(is_made, _)| *is_made) {
        lines.push(format!("{}: tool `{}`: {mistake}", tool.location, tool.id));
    }
    let is_top = |field: &Field| tool.inputs.fields().iter().any(|top| std::ptr::eq(&**top, field));
    let tangle = tool.inputs.contains(|it| it.refiner.is_some() && !is_top(it));
    let tangle = tangle.then(|| "only a tool's own inputs can have refiners".to_owned());
    for mistake in tangle.into_iter().chain(super::refine::order(&tool.inputs).err()) {
        lines.push(format!("{}: tool `{}`: {mistake}", tool.location, tool.id));
    }
    for (family, root) in [("input", &tool.inputs), ("output", &tool.outputs)] {
        root.walk(&mut |field, owner| {
            for mistake in mistakes(field) {
                let location = owner.and_then(|owner| owner.location).unwrap_or(tool.location);
                let place = match owner.and_then(|owner| owner.rust_type) {
                    Some(rust_type) => format!("`{rust_type}`"),
                    None => format!("tool `{}`", tool.id),
                };
                let name = match field.name.as_str() {
                    "" if owner.is_none() || matches!(field.kind, Kind::Record(_)) => {
                        "s".to_owned()
                    }
                    "" => " items".to_owned(),
                    name => format!(" `{name}`"),
                };
                lines.push(format!("{location}: {family}{name} of {place}: {mistake}"));
            }
        });
    }
    lines
}

/// The mistakes that live state cannot excuse, which a refiner may not make either.
pub(super) fn faults(field: &Field) -> Vec<String> {
    let mut mistakes = field.faults.clone();
    let rules = &field.constraints;
    let is = |kind: fn(&Kind) -> bool| kind(&field.kind);
    let of_text = rules.min_length.or(rules.max_length).is_some()
        || !rules.patterns.is_empty()
        || rules.format.is_some()
        || rules.choices.is_some();
    let misplaced = (of_text && !is(|kind| matches!(kind, Kind::String)))
        || (rules.min.or(rules.max).is_some() && !is(|k| matches!(k, Kind::Integer | Kind::Float)))
        || (rules.min_items.or(rules.max_items).is_some() && !is(|k| matches!(k, Kind::List(_))));
    if misplaced {
        mistakes.push(format!("a constraint does not fit the type `{}`", field.data_type()));
    }
    mistakes
}

fn mistakes(field: &Field) -> Vec<String> {
    let (mut mistakes, rules) = (faults(field), &field.constraints);
    mistakes.extend(crossed("min", rules.min, "max", rules.max));
    mistakes.extend(crossed("min_length", rules.min_length, "max_length", rules.max_length));
    mistakes.extend(crossed("min_items", rules.min_items, "max_items", rules.max_items));
    if rules.min.iter().chain(&rules.max).any(|bound| !bound.as_f64().is_finite()) {
        mistakes.push("`min` and `max` must be finite".to_owned());
    }
    if field.locked && field.default.is_none() && field.required {
        mistakes
            .push("it is locked but has no value; give it a `default`, or `lock` one in".into());
    }
    if let Kind::Entity(entity) = &field.kind
        && ![entity.name, entity.noun()].into_iter().all(text::is_wire_name)
    {
        mistakes
            .push(format!("`{entity}` is no entity type; for `TYPE` and `BUNDLE`, {NAME_RULE}"));
    }

    if let Kind::Mixed(forms) = &field.kind {
        let is_plain = |form: &Arc<Field>| form.required && !matches!(form.kind, Kind::Mixed(_));
        if forms.fields().is_empty() || !forms.fields().iter().all(is_plain) {
            mistakes.push("it needs forms, and none of them may be optional or mixed".to_owned());
            // Checking a sample might not end.
            return mistakes;
        }
    }

    let default = if field.locked { "locked value" } else { "default" };
    let samples = field.default.iter().map(|value| (default, value));
    for (role, value) in samples.chain(field.examples.iter().map(|value| ("example", value))) {
        let field = Arc::new(Field { sensitive: field.sensitive || field.locked, ..field.clone() });
        for objection in objections(&field, &value.into()) {
            mistakes.push(format!("its {role} does not fit: {objection}"));
        }
    }

    let mut names = HashSet::new();
    for inner in field.fields() {
        let name = &inner.name;
        if !text::is_wire_name(name) {
            mistakes.push(format!("`{name}` is no wire name; {NAME_RULE}"));
        } else if !names.insert(name) {
            mistakes.push(format!("`{name}` is the wire name of two values; rename one"));
        } else if inner.description.trim().is_empty() {
            mistakes.push(format!("`{name}` has no description"));
        }
    }
    mistakes
}

fn crossed<T>(low: &str, min: Option<T>, high: &str, max: Option<T>) -> Option<String>
where
    T: PartialOrd + std::fmt::Display,
{
    let (min, max) = min.zip(max).filter(|(min, max)| min > max)?;
    Some(format!("`{low}` ({min}) is above `{high}` ({max})"))
}

/// One line for each name that the subscriber has wrong.
pub(super) fn subscriber(
    subscriber: Subscriber,
    tools: &[ToolDefinition],
    invokers: &[&str],
    retired: &BTreeSet<String>,
) -> Vec<String> {
    const DATA_TYPES: [&str; 13] = [
        "string",
        "text",
        "integer",
        "float",
        "boolean",
        "email",
        "uri",
        "datetime_iso8601",
        "list",
        "map",
        "any",
        "mixed",
        "entity",
    ];
    let spec = subscriber.0;
    let mut mistakes = Vec::new();
    for id in spec.invokers.iter().filter(|id| **id != "*") {
        mistakes.extend(undeclared(id, invokers));
    }
    let named = spec.tools.iter().filter(|id| !retired.contains(**id));
    mistakes.extend(named.filter_map(|id| unknown_tool(id, tools)));
    // A tool that was taken away may have been the only one with that type of entity.
    if let Some(name) = spec.data_type.filter(|name| {
        !DATA_TYPES.contains(name) && (retired.is_empty() || !name.starts_with("entity:"))
    }) {
        let mut known = BTreeSet::from(DATA_TYPES.map(str::to_owned));
        for root in tools.iter().flat_map(|tool| [&tool.0.inputs, &tool.0.outputs]) {
            root.walk(&mut |field, _| {
                if let Kind::Entity(entity) = &field.kind {
                    known.extend([format!("entity:{}", entity.name), format!("entity:{entity}")]);
                }
            });
        }
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        mistakes.extend(unknown("data type", name, &known));
    }
    let line = |mistake| format!("{}: subscriber `{}`: {mistake}", spec.location, spec.name);
    mistakes.into_iter().map(line).collect()
}

pub(super) fn unknown(what: &str, name: &str, known: &[&str]) -> Option<String> {
    let nearest = || text::suggestion(name, known.iter().copied());
    (!known.contains(&name)).then(|| format!("there is no {what} {name:?}{}", nearest()))
}

pub(super) fn unknown_tool(id: &str, tools: &[ToolDefinition]) -> Option<String> {
    unknown("tool", id, &tools.iter().map(ToolDefinition::id).collect::<Vec<_>>())
}

pub(super) fn undeclared(id: &str, invokers: &[&str]) -> Option<String> {
    let remedy = format!("(to declare it: `Runtime::builder().invoker(Invoker::new({id:?}))`)");
    unknown("invoker", id, invokers).map(|mistake| format!("{mistake} {remedy}"))
}
