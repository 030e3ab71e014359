//! Writes lists of uniform rows as tables in TOON (Token-Oriented Object Notation), and the maps
//! around them as TOON lines. Other values are written as compact JSON, which takes fewer tokens
//! than TOON would.
//!
//! The toon-format crate is not used, because it would turn on serde_json's `preserve_order` for the whole program.

use std::fmt::Write;

use crate::Value;

/// Writes the outputs with tables. Returns `None` if that would not save tokens.
pub(super) fn write(outputs: &Value) -> Option<String> {
    let mut text = String::new();
    block(outputs.as_map()?, 0)?.0.write(&mut text, 0);
    text.pop();
    Some(text)
}

/// How a value is written.
enum Layout<'a> {
    Inline(&'a Value),
    Table(&'a [Value]),
    Block(Vec<(&'a str, Layout<'a>)>),
}

/// A layout, and a low estimate of the tokens that it saves compared with JSON.
struct Saving<'a>(Layout<'a>, usize);

fn block(entries: &[(String, Value)], depth: usize) -> Option<Saving<'_>> {
    let mut saved = 0;
    let lines = entries.iter().map(|(key, value)| {
        let better = match value {
            Value::List(rows) => table(rows, depth),
            Value::Map(entries) => block(entries, depth + 1),
            _ => None,
        };
        let Saving(layout, tokens) = better.unwrap_or(Saving(Layout::Inline(value), 0));
        saved += tokens;
        (key.as_str(), layout)
    });
    let lines = Layout::Block(lines.collect());
    // A line can take three tokens more than JSON's punctuation does.
    Some(Saving(lines, saved.checked_sub(3 * entries.len()).filter(|saved| *saved > 0)?))
}

fn table(rows: &[Value], depth: usize) -> Option<Saving<'_>> {
    let columns = rows.first()?.as_map()?;
    let is_uniform = |row: &Value| {
        let cells = row.as_map().unwrap_or_default();
        let fits = |((key, cell), (column, _)): (&(String, Value), &(String, Value))| {
            key == column && !matches!(cell, Value::List(_) | Value::Map(_))
        };
        cells.len() == columns.len() && cells.iter().zip(columns).all(fits)
    };
    // Compared with JSON, each cell saves its key and some punctuation, and each row costs a line
    // break and indentation.
    let saved = (rows.len() - 1) * 2 * columns.len();
    let cells = rows.iter().filter_map(Value::as_map).flatten();
    let quoted = cells.filter(|(_, cell)| cell.as_str().is_some_and(|text| !is_bare(text)));
    let spent = rows.len() * if depth == 0 { 1 } else { 2 } + quoted.count() / 2 + 4;
    let saved = saved.checked_sub(spent).filter(|_| rows.iter().all(is_uniform))?;
    Some(Saving(Layout::Table(rows), saved))
}

impl Layout<'_> {
    /// Writes what follows the key. A level of indentation is one space, which usually costs no token.
    fn write(&self, text: &mut String, depth: usize) {
        let indent = |text: &mut String| text.extend(std::iter::repeat_n(' ', depth));
        match self {
            Self::Inline(value) => {
                text.push_str(": ");
                scalar(text, value);
                text.push('\n');
            }
            Self::Table(rows) => {
                let _ = write!(text, "[{}]", rows.len());
                for (at, (column, _)) in rows[0].as_map().unwrap_or_default().iter().enumerate() {
                    text.push(if at == 0 { '{' } else { ',' });
                    key(text, column);
                }
                text.push_str("}:\n");
                for cells in rows.iter().filter_map(Value::as_map) {
                    indent(text);
                    for (_, cell) in cells {
                        scalar(text, cell);
                        text.push(',');
                    }
                    text.pop();
                    text.push('\n');
                }
            }
            Self::Block(lines) => {
                text.push_str(if depth > 0 { ":\n" } else { "" });
                for (name, layout) in lines {
                    indent(text);
                    key(text, name);
                    layout.write(text, depth + 1);
                }
            }
        }
    }
}

fn key(text: &mut String, key: &str) {
    let is_identifier = key.starts_with(|first: char| !first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    string(text, key, is_identifier);
}

fn scalar(text: &mut String, value: &Value) {
    let _ = match value {
        Value::String(content) => return string(text, content, is_bare(content)),
        Value::Integer(integer) => write!(text, "{integer}"),
        Value::Bool(bool) => write!(text, "{bool}"),
        other => write!(text, "{other}"),
    };
}

fn string(text: &mut String, content: &str, is_bare: bool) {
    if is_bare {
        text.push_str(content);
        return;
    }
    // The escapes are those of JSON, except that TOON has no `\b` or `\f`.
    text.push('"');
    for char in content.chars() {
        match char {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(char.escape_default()),
            ..' ' => drop(write!(text, "\\u{:04x}", u32::from(char))),
            _ => text.push(char),
        }
    }
    text.push('"');
}

/// Whether TOON reads this as the same string without quotes.
fn is_bare(text: &str) -> bool {
    let is_syntax =
        |byte| matches!(byte, ..b' ' | b',' | b':' | b'"' | b'\\' | b'[' | b']' | b'{' | b'}');
    let is_blank = |char: char| char.is_whitespace() || char == '\u{feff}';
    !matches!(text, "" | "true" | "false" | "null")
        && !text.starts_with(['-', '#'])
        && text.trim_matches(is_blank).len() == text.len()
        && !text.bytes().any(is_syntax)
        && text.parse::<f64>().is_err()
}
