//! Mends values that were sent in the wrong form.
//!
//! Repair follows the target type, loses nothing, and never sees a valid value. What it cannot
//! mend without guessing it leaves for validation to refuse.

use std::collections::HashSet;

use crate::definition::{Format, Shape};
use crate::event::InputTransform;
use crate::invoker::Capability;
use crate::{InputDefinition, Value, subscriber};

/// Runs after the application's subscribers, which may know better what a value means.
#[subscriber(invoker = "*", capability = Capability::Repair, invalid_only, priority = -1000)]
fn repair(event: &mut InputTransform<'_>) {
    let (definition, value) = (event.definition(), event.value());
    let is_optional = !definition.is_required();
    let repaired = match value.as_str().map(str::trim) {
        // Free text of the wrong length was still meant as text.
        Some("" | "null") if is_free_text(definition) && has_only_lengths(definition) => None,
        Some("") if is_optional => return event.remove(),
        Some("null") if is_optional || definition.is_nullable() => Some(Value::Null),
        Some("" | "null") => None,
        _ => mend(definition, value),
    };
    if let Some(repaired) = repaired {
        event.set(repaired);
    }
}

fn is_free_text(definition: &InputDefinition) -> bool {
    let rules = definition.constraints();
    matches!(definition.shape(), Shape::String)
        && rules.choices.is_none()
        && rules.format.is_none_or(|format| format == Format::Text)
}

fn has_only_lengths(definition: &InputDefinition) -> bool {
    let rules = definition.constraints();
    rules.patterns.is_empty() && rules.min_length.or(rules.max_length).is_some()
}

fn mend(definition: &InputDefinition, value: &Value) -> Option<Value> {
    match (definition.shape(), value) {
        // Not by way of a float, which would round `"1.0000000000000000001"`.
        (Shape::Integer, Value::String(text)) => {
            let (whole, zeros) = text.trim().split_once('.').unwrap_or((text, "0"));
            let is_whole = !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0');
            whole.parse().ok().filter(|number| is_whole && matches!(number, Value::Integer(_)))
        }
        (Shape::Float, Value::String(text)) => {
            text.trim().parse().ok().filter(|number: &Value| number.as_f64().is_some())
        }
        (Shape::Boolean, Value::String(text)) => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        },
        (Shape::Boolean, Value::Integer(bit @ (0 | 1))) => Some((*bit == 1).into()),
        // Only integers: 1.10 has become 1.1 by now.
        (Shape::String, Value::Integer(integer)) => Some(integer.to_string().into()),
        (Shape::String, Value::String(text)) => match &definition.constraints().choices {
            Some(choices) => choice(text, choices.iter().map(|choice| choice.value.as_str())),
            None => (!is_free_text(definition)).then(|| text.trim().into()),
        },
        (Shape::List(_), _) => list(value, definition.constraints().unique),
        (Shape::Map(_) | Shape::Dictionary(_), Value::String(text)) => map(text),
        (Shape::Tagged { tag, variants }, _) => {
            let mut value = match value.as_str() {
                // As serde writes a variant that has no fields.
                Some(name)
                    if choice(name, variants.iter().map(InputDefinition::name)).is_some() =>
                {
                    Value::map([(&tag, name)])
                }
                Some(json) => map(json)?,
                None => value.clone(),
            };
            let sent = value.get_mut(&tag)?;
            if let Some(name) = choice(sent.as_str()?, variants.iter().map(InputDefinition::name)) {
                *sent = name;
            }
            Some(value)
        }
        _ => None,
    }
}

/// The one choice that differs from `text` only in case and in how its words are joined.
fn choice<'a>(text: &str, choices: impl Iterator<Item = &'a str>) -> Option<Value> {
    let letters = |text: &str| {
        // Between letters only: `-1` is not `1`, nor `1_2` `12`.
        let text: Vec<_> = text.trim().to_lowercase().chars().collect();
        let is_letter = |at: usize| text.get(at).is_some_and(|char| char.is_alphabetic());
        let joins = |at: usize| {
            "_- ".contains(text[at]) && is_letter(at.wrapping_sub(1)) && is_letter(at + 1)
        };
        (0..text.len()).filter(|at| !joins(*at)).map(|at| text[at]).collect::<String>()
    };
    let wanted = letters(text);
    let mut matching = choices.filter(|choice| letters(choice) == wanted);
    matching.next().filter(|_| matching.next().is_none()).map(Value::from)
}

fn list(value: &Value, unique: bool) -> Option<Value> {
    let parsed;
    let mut items = match value {
        Value::Null => return None,
        Value::List(items) if unique => items.clone(),
        Value::List(_) => return None,
        // Broken JSON is not one item.
        Value::String(text) if text.trim_start().starts_with('[') => {
            parsed = text.parse::<Value>().ok()?;
            parsed.as_list()?.to_vec()
        }
        item => vec![item.clone()],
    };
    if unique {
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(item.canonical()));
    }
    Some(Value::List(items))
}

fn map(text: &str) -> Option<Value> {
    text.parse().ok().filter(|value| matches!(value, Value::Map(_)))
}
