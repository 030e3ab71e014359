//! Writes the question that asks a person to confirm a destructive call.

use super::arguments::Arguments;
use super::request::Target;
use crate::Value;
use crate::definition::text::{excerpt, quote};

/// Returns a line that names the tool, followed by a line for each input.
pub(super) fn text(target: Target<'_>, arguments: &Arguments) -> String {
    let masked = arguments.document.masked(arguments.definition(target));
    let line = |(name, value): &(String, Value)| format!("\n  {name}: {}", show(value));
    let lines: String = masked.as_map().unwrap_or_default().iter().map(line).collect();
    format!("Run \"{}\"? It may not be possible to undo.{lines}", target.tool.label())
}

/// Formats a value like JSON, but shows an entity by its label.
fn show(value: &Value) -> String {
    match value {
        Value::Entity(entity) => match entity.label() {
            Some(label) => format!("{} ({entity:?})", excerpt(&label)),
            None => format!("{entity:?}"),
        },
        Value::List(items) => {
            format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, it)| format!("{}: {}", quote(key), show(it)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
