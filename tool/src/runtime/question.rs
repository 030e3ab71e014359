//! A destructive call's inputs, as the person who is asked about it sees them.

use crate::definition::ToolDefinition;
use crate::definition::text::{excerpt, quote};
use crate::value::document::ROOT;
use crate::value::{Document, Value};

pub(super) fn text(tool: &ToolDefinition, inputs: &Document) -> String {
    let masked = inputs.masked(ROOT, &tool.0.inputs);
    let line = |(name, value): &(String, Value)| format!("\n  {name}: {}", show(value));
    let lines: String = masked.as_map().unwrap_or_default().iter().map(line).collect();
    format!("Run \"{}\"? It may not be possible to undo.{lines}", tool.label())
}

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
