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

/// The rule of [`is_tool_id`], as error messages state it.
pub const ID_RULE: &str =
    "up to 64 ASCII letters, digits, `_`, `-` and `.`, starting with a letter or `_`";

/// Whether MCP hosts accept `name` for a property. Hosts pass the name on to their model's provider.
pub fn is_host_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}

/// Whether `id` is `name` or `prefix:name`, and is short enough once `:` becomes `__`.
pub fn is_tool_id(id: &str) -> bool {
    let starts_well =
        |part: &str| part.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
    id.splitn(2, ':').all(|part| is_host_name(part) && starts_well(part))
        && is_host_name(&id.replace(':', "__"))
}

/// Returns a spelling of a property's name that every provider accepts: `X-Retries` becomes
/// `X_Retries`. A character outside ASCII becomes its code point, so that such names stay distinct.
pub fn safe_name(name: &str) -> std::borrow::Cow<'_, str> {
    if is_wire_name(name) {
        return name.into();
    }
    let mut safe =
        String::from(if name.starts_with(|it: char| it.is_ascii_digit()) { "_" } else { "" });
    for char in name.chars() {
        match char {
            _ if char.is_ascii_alphanumeric() => safe.push(char),
            _ if char.is_ascii() => safe.push('_'),
            _ => safe.push_str(&format!("u{:04x}", u32::from(char))),
        }
    }
    safe.truncate(64);
    safe.into()
}

/// Returns `name` in lower case and without word separators, so that names in different styles
/// compare equal. A `_`, `-` or space is removed if `joins` returns true for the characters before
/// and after it.
pub fn fold(name: &str, joins: impl Fn(Option<char>, Option<char>) -> bool) -> String {
    let is_kept = |(at, char): &(usize, char)| {
        !"_- ".contains(*char)
            || !joins(name[..*at].chars().next_back(), name[at + 1..].chars().next())
    };
    name.char_indices().filter(is_kept).flat_map(|(_, char)| char.to_lowercase()).collect()
}
