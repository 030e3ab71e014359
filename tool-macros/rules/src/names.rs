//! The rules for the names of tools, inputs and outputs.

/// The rule of [`is_wire_name`], as error messages state it.
pub const NAME_RULE: &str =
    "up to 64 ASCII letters, digits and underscores, not starting with a digit";

/// Whether every model provider accepts `name` for a tool or a property.
pub fn is_wire_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether `id` is `name` or `prefix:name`, and is still a wire name once `:` becomes `__`.
pub fn is_tool_id(id: &str) -> bool {
    id.splitn(2, ':').all(is_wire_name) && is_wire_name(&id.replace(':', "__"))
}
