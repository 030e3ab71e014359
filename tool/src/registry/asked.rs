//! Checks `ask` inputs, whose values come from a person. For an invoker that can ask a person, this module
//! also removes those inputs from the published definition.

use std::sync::Arc;

use crate::ToolDefinition;
use crate::definition::{Field, Kind, ToolInfo};
use crate::value::{Definition, ToolData};

/// Returns `tool` with its `ask` inputs turned into questions, or `None` if it has none.
///
/// Each `ask` input is replaced with a locked placeholder that has no value. As a result, no schema lists the
/// input, no caller can send it, and repair never renames a key to it.
pub(super) fn hide(tool: &ToolDefinition) -> Option<ToolDefinition> {
    let ToolData { info, inputs, outputs, .. } = &*tool.0;
    let questions: Vec<_> = inputs.fields().iter().filter(|it| it.policy.asked).cloned().collect();
    if questions.is_empty() {
        return None;
    }
    let inputs = inputs.map_fields(|input| {
        let mut input = Arc::clone(input);
        if input.policy.asked {
            let field = Field::edit(&mut input);
            (field.policy.locked, field.required) = (true, false);
            (field.default, field.hooks.computed_default) = (None, None);
        }
        input
    });
    let info = ToolInfo { questions, ..ToolInfo::clone(info) };
    Some(ToolData::new(info, inputs, outputs.clone()).share())
}

/// Explains why a person cannot be asked for `input`, if there is a reason.
pub(crate) fn problem(Definition { field, tables }: &Definition) -> Option<&'static str> {
    let fits = |field: &Field| field.kind.is_scalar() && !matches!(field.kind, Kind::Null);
    let is_control = |field: &Arc<Field>| fits(field) && !field.nullable && !field.name.is_empty();
    let is_form = matches!(field.kind, Kind::Record(_))
        && !field.nullable
        && tables.visible(field).chain(tables.visible_rest(field)).all(is_control);
    if tables.has_secrets(field) {
        Some("a form must not ask for a sensitive value; remove `ask` or `sensitive`")
    } else if !is_control(field) && !is_form {
        Some("a form holds only text, numbers, booleans and choices, or one struct of those")
    } else {
        None
    }
}
