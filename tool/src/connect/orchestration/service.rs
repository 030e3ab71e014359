//! A tool as a platform's form.

use crate::definition::Shape;
use crate::{InputDefinition, ToolDefinition, Value};

pub(super) fn describe(prefix: &str, tool: &ToolDefinition) -> Value {
    let data = tool.to_value();
    let fields = |key: &str| data[key].as_list().unwrap_or_default();
    let config = tool.inputs().zip(fields("inputs")).enumerate().map(|(weight, (input, data))| {
        let kind = if is_tristate(&input) { "string".into() } else { data["type"].clone() };
        let default = match input.shape() {
            // The form has a text box for these, whose content is sent as it stands.
            Shape::List(_) | Shape::Map(_) | Shape::Dictionary(_) | Shape::Tagged { .. } => {
                data.get("default").map(Value::to_string).into()
            }
            _ => data["default"].clone(),
        };
        let options = options(&input)
            .into_iter()
            .map(|(key, name)| Value::map([("key", key), ("name", name)]));
        let form = [
            ("editable", true.into()),
            ("default_value", default),
            ("weight", weight.into()),
            ("options", options.collect()),
        ];
        entry(data, kind, form)
    });
    let outputs = fields("outputs").iter().filter(|_| tool.promises_outputs());
    Value::map([
        ("id", format!("{prefix}::{}", tool.id()).into()),
        ("label", tool.label().into()),
        ("description", tool.description().into()),
        ("config", config.collect()),
        ("outputs", outputs.map(|data| entry(data, data["type"].clone(), [])).collect::<Value>()),
    ])
}

fn entry<const N: usize>(data: &Value, kind: Value, form: [(&str, Value); N]) -> Value {
    let copied = ["label", "description", "required"].map(|key| (key, data[key].clone()));
    let constraints =
        ("constraints", data.get("constraints").cloned().unwrap_or(Value::Map(Vec::new())));
    let nested = ["items", "fields", "values", "tag", "variants", "forms", "anchor"]
        .map(|key| Some((key, data.get(key)?.clone())));
    let own = [("key", data["name"].clone())].into_iter().chain(copied).chain([("type", kind)]);
    Value::map(own.chain(form).chain([constraints]).chain(nested.into_iter().flatten()))
}

/// A checkbox cannot be left alone: untouched, it would overwrite data with `false`.
fn is_tristate(input: &InputDefinition) -> bool {
    matches!(input.shape(), Shape::Boolean) && !input.is_required() && input.default().is_none()
}

/// Each choice's value and label.
fn options(input: &InputDefinition) -> Vec<(String, String)> {
    // An untouched drop-down sends null, which here would clear a value. A text box sends nothing.
    if input.is_nullable() {
        return Vec::new();
    }
    if is_tristate(input) {
        return vec![("true".into(), "Yes".into()), ("false".into(), "No".into())];
    }
    let chosen = if let Shape::List(item) = input.shape() { item } else { input.clone() };
    let choices = chosen.constraints().choices.iter().flatten();
    choices.map(|choice| (choice.value.clone(), choice.label.clone())).collect()
}
