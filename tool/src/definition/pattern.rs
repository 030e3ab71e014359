use regex::Regex;

/// A regular expression that a text must match somewhere, read as JSON Schema reads it.
///
/// `\d`, `\w` and `\b` are ASCII, as in JavaScript. Look-around and back-references are not
/// supported, so matching takes linear time.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    regex: Regex,
}

impl Pattern {
    pub(crate) fn new(source: &str) -> Result<Self, String> {
        let regex = Regex::new(&from_javascript(source)?).map_err(|error| error.to_string())?;
        Ok(Self { source: source.to_owned(), regex })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether `text` matches.
    pub fn allows(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

/// Callers are told the pattern as JavaScript's, so the engine must give it that meaning, and
/// syntax that only Rust knows must not be published.
fn from_javascript(source: &str) -> Result<String, String> {
    let rust_only = |syntax: &str| Err(format!("JSON Schema patterns have no {syntax}"));
    let mut translated = String::new();
    let mut in_class = false;
    let mut chars = source.chars();
    while let Some(char) = chars.next() {
        let rest = chars.as_str();
        match char {
            '\\' => match chars.next() {
                Some('d') => translated.push_str("[0-9]"),
                Some('D') => translated.push_str("[^0-9]"),
                Some('w') => translated.push_str("[0-9A-Za-z_]"),
                Some('W') => translated.push_str("[^0-9A-Za-z_]"),
                Some('s') => translated.push_str(r"[\t-\r\p{Z}\x{feff}]"),
                Some('S') => translated.push_str(r"[^\t-\r\p{Z}\x{feff}]"),
                Some('b') => translated.push_str(r"(?-u:\b)"),
                Some('B') => translated.push_str(r"(?-u:\B)"),
                Some('A' | 'z' | '<' | '>') => return rust_only(r"\A, \z, \< or \>; use ^, $, \b"),
                escaped => translated.extend(['\\'].into_iter().chain(escaped)),
            },
            '[' if in_class => return rust_only(r"classes within classes; write a bracket as \["),
            '&' | '~' | '-' if in_class && rest.starts_with(char) => {
                return rust_only("operations on classes");
            }
            '(' if !in_class && rest.starts_with('?') && !rest[1..].starts_with([':', '<']) => {
                return rust_only("flags such as (?i); spell out both cases, as in [aA]");
            }
            '.' if !in_class => translated.push_str(r"[^\n\r\x{2028}\x{2029}]"),
            _ => {
                in_class = char == '[' || (in_class && char != ']');
                translated.push(char);
            }
        }
    }
    Ok(translated)
}
