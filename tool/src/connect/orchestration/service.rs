//! Describes a tool as a service, from which a workflow platform builds a form.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::definition::Shape;
use crate::{InputDefinition, ToolDefinition, Value};

/// The keys of a definition that describe its members. They are copied to the service unchanged.
const NESTED_KEYS: [&str; 7] = ["items", "fields", "values", "tag", "variants", "forms", "anchor"];

#[derive(Serialize)]
struct Service<'a> {
    id: String,
    label: &'a str,
    description: &'a str,
    config: Vec<Value>,
    outputs: Vec<Value>,
}

/// Returns the tool's entry in the list of services.
pub(super) fn describe(prefix: &str, tool: &ToolDefinition) -> Box<RawValue> {
    let definition = tool.to_value();
    let fields = |key: &str| definition[key].as_list().unwrap_or_default();
    let inputs = tool.inputs().zip(fields("inputs")).enumerate();
    let outputs = fields("outputs").iter().filter(|_| tool.promises_outputs());
    let service = Service {
        id: format!("{prefix}::{}", tool.id()),
        label: tool.label(),
        description: tool.description(),
        config: inputs.map(|(weight, (input, field))| form_entry(&input, field, weight)).collect(),
        outputs: outputs.map(|field| entry(field, field["type"].clone(), [])).collect(),
    };
    to_raw_value(&service).expect("every key is a string")
}

/// Describes an input's form control. `field` is the input's entry in the result of
/// [`ToolDefinition::to_value`].
fn form_entry(input: &InputDefinition, field: &Value, weight: usize) -> Value {
    let default = field.get("default");
    // An untouched checkbox sends the published default, or else `false`. That `false` would overwrite stored
    // data or an unpublished (computed or sensitive) default. So an optional boolean with no published
    // default gets a drop-down instead.
    let is_tristate =
        matches!(input.shape(), Shape::Boolean) && !input.is_required() && default.is_none();
    let default_value = match input.shape() {
        // The control for these types is a text box, whose content is sent as a string.
        Shape::List(_) | Shape::Map(_) | Shape::Dictionary(_) | Shape::Tagged { .. } => {
            default.map(Value::to_string).into()
        }
        _ => default.cloned().unwrap_or_default(),
    };
    let control = [
        ("editable", true.into()),
        ("default_value", default_value),
        ("weight", weight.into()),
        ("options", Value::List(options(input, is_tristate))),
    ];
    entry(field, if is_tristate { "string".into() } else { field["type"].clone() }, control)
}

/// Describes an input or an output. `control` holds the keys that describe an input's form control,
/// and is empty for an output.
fn entry<const N: usize>(field: &Value, data_type: Value, control: [(&str, Value); N]) -> Value {
    let common = [
        ("key", field["name"].clone()),
        ("label", field["label"].clone()),
        ("description", field["description"].clone()),
        ("required", field["required"].clone()),
        ("type", data_type),
    ];
    let constraints = field.get("constraints").cloned().unwrap_or(Value::Map(Vec::new()));
    let nested = NESTED_KEYS.into_iter().filter_map(|key| Some((key, field.get(key)?.clone())));
    Value::map(
        common.into_iter().chain(control).chain([("constraints", constraints)]).chain(nested),
    )
}

/// Returns the options of the input's drop-down. Without options, the control is not a drop-down.
fn options(input: &InputDefinition, is_tristate: bool) -> Vec<Value> {
    let option = |key: &str, name: &str| Value::map([("key", key), ("name", name)]);
    // A nullable input gets a text box, which sends nothing if it is left untouched. An untouched
    // drop-down would send null, and so clear the value.
    if input.is_nullable() {
        return Vec::new();
    }
    if is_tristate {
        return vec![option("true", "Yes"), option("false", "No")];
    }
    let item = if let Shape::List(item) = input.shape() { item } else { input.clone() };
    let choices = item.constraints().choices.iter().flatten();
    // The client sends the chosen option's key as a string, and input repair converts it back to
    // the value's type.
    let values = item.constraints().values.iter().flatten().map(ToString::to_string);
    let choices = choices.map(|choice| option(&choice.value, &choice.label));
    choices.chain(values.map(|value| option(&value, &value))).collect()
}
