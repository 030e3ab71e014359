//! The rules for names, bounds and doc sections, which `Builder::build` enforces too.
//!
//! A macro can only check literals, so the runtime has its own implementation for constants and
//! for tools that are made at run time. `tool-derive-tests` compiles this file as a module and
//! runs both implementations on the same tables of cases, so it may only use the standard library.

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

/// A lower or upper bound on a number, a length or a count of items.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    Integer(i128),
    Float(f64),
}

impl Bound {
    /// Whether this bound is greater than `other`. Two integers are compared exactly.
    pub fn exceeds(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left > right,
            _ => self.as_f64() > other.as_f64(),
        }
    }

    fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

/// Whether the doc comment has text before its first heading.
pub fn has_description(doc: &str) -> bool {
    matches!(lines(doc).next(), Some(Line::Text))
}

/// Whether the doc comment has text under its `# Returns` heading.
pub fn has_returns_section(doc: &str) -> bool {
    let mut lines = lines(doc);
    lines.any(|line| matches!(line, Line::Heading(title) if title.eq_ignore_ascii_case("returns")))
        && matches!(lines.next(), Some(Line::Text))
}

enum Line<'a> {
    Heading(&'a str),
    Text,
}

/// Classifies the lines that are not blank. A `#` in a code block does not start a heading.
fn lines(doc: &str) -> impl Iterator<Item = Line<'_>> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = doc.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let margin = lines.clone().map(indent).min().unwrap_or(0);
    let mut is_fenced = false;
    lines.map(move |line| {
        let text = line.trim_start();
        is_fenced ^= text.starts_with("```") || text.starts_with("~~~");
        let is_code = is_fenced || indent(line) >= margin + 4;
        match text.trim_start_matches('#').strip_prefix(' ') {
            Some(title) if !is_code => Line::Heading(title.trim()),
            _ => Line::Text,
        }
    })
}
