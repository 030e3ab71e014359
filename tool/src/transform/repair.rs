//! Repairs values that were sent in the wrong form, for invokers with the `Repair` capability.
//!
//! Repair only sees values that validation would refuse, and it never produces a value that the
//! sender did not mean. If a value could mean two things, it is left for validation to refuse.

use std::collections::HashSet;

use tool_rules::names::fold;

use crate::definition::{Format, Shape};
use crate::event::InputTransform;
use crate::invoker::Capability;
use crate::{InputDefinition, Value, subscriber};

/// What the templates of JSON, Python, PHP and JavaScript write in place of a missing value.
const NULL_WORDS: [&str; 4] = ["null", "NULL", "None", "undefined"];

/// Runs after the application's subscribers, which may know better what a value means.
#[subscriber(invoker = "*", capability = Capability::Repair, invalid_only, priority = -1000)]
fn repair(event: &mut InputTransform<'_>) {
    let (definition, value) = (event.definition(), event.value());
    let is_optional = !definition.is_required();
    // Null is invalid for an optional value only if the definition was imported from a JSON Schema.
    if value.is_null() && is_optional {
        return event.remove();
    }
    let null_word = value.as_str().map(str::trim).filter(|word| {
        word.is_empty() || (NULL_WORDS.contains(word) && !is_a_choice(word, definition))
    });
    let repaired = match null_word {
        // For free text, "" and "null" are real values, even if they break a length limit.
        Some(_) if is_free_text(definition) && definition.constraints().patterns.is_empty() => None,
        Some("" | "undefined") if is_optional => return event.remove(),
        Some("" | "undefined") => None,
        // Python writes `None` both for a missing value and for null. The two mean different things
        // for this input, so the value is not repaired.
        Some("None") if is_optional && definition.is_nullable() => None,
        Some(_) if definition.is_nullable() => Some(Value::Null),
        Some(_) if is_optional => return event.remove(),
        Some(_) => None,
        None => convert(definition, value, event.is_list_item()),
    };
    if let Some(repaired) = repaired {
        event.set(repaired);
    }
}

fn is_free_text(definition: &InputDefinition) -> bool {
    let rules = definition.constraints();
    matches!(definition.shape(), Shape::String)
        && rules.choices.is_none()
        && rules.format.is_none_or(|format| format == Format::Text)
}

/// Whether `word` names a choice or a variant of `definition`, or of its items or forms.
fn is_a_choice(word: &str, definition: &InputDefinition) -> bool {
    let names = |definition: &InputDefinition| match definition.shape() {
        Shape::Tagged { variants, .. } => variant(word, &variants).is_some(),
        _ => choice(word, definition).is_some(),
    };
    match definition.shape() {
        Shape::List(item) => names(&item),
        Shape::Mixed(forms) => forms.iter().any(names),
        _ => names(definition),
    }
}

/// Converts `value` to the type of `definition`, if its meaning is clear.
fn convert(
    definition: &InputDefinition,
    value: &Value,
    is_item_of_outer_list: bool,
) -> Option<Value> {
    match (definition.shape(), value) {
        (Shape::Integer, Value::String(text)) => integer(text.trim()),
        (Shape::Float, Value::String(text)) => number(text),
        (Shape::Boolean, Value::String(text)) => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        },
        (Shape::Boolean, Value::Integer(bit @ (0 | 1))) => Some((*bit == 1).into()),
        // Floats are not converted, because `1.10` has already become `1.1`.
        (Shape::String, Value::Integer(integer)) => {
            (integer.abs() <= Value::MAX_SAFE_INTEGER).then(|| integer.to_string().into())
        }
        (Shape::String, Value::String(text)) => match definition.constraints() {
            rules if rules.choices.is_some() => choice(text, definition),
            rules if rules.format == Some(Format::Uri) => Some(encode_uri(text.trim()).into()),
            _ => (!is_free_text(definition)).then(|| text.trim().into()),
        },
        // Models send `0` or `false` for an optional input that they have no value for, so neither
        // is turned into a list item.
        (Shape::List(_), Value::Integer(0) | Value::Bool(false)) if !definition.is_required() => {
            None
        }
        (Shape::List(item), _) => {
            let mut items = items(value, &item, is_item_of_outer_list)?;
            if definition.constraints().unique {
                let mut seen = HashSet::new();
                items.retain(|item| seen.insert(item.canonical()));
            }
            Some(Value::List(items))
        }
        (Shape::Map(_) | Shape::Dictionary(_), _) => map(value),
        (Shape::Tagged { tag, variants }, _) => {
            // serde writes a variant without fields as its name alone.
            if let Some(name) = value.as_str().and_then(|name| variant(name, &variants)) {
                return Some(Value::map([(tag, name)]));
            }
            let mut value = map(value).unwrap_or_else(|| value.clone());
            if let Some(sent) = value.get_mut(&tag)
                && let Some(name) = sent.as_str().and_then(|name| variant(name, &variants))
            {
                *sent = name;
            }
            Some(value)
        }
        // "0" and "1" are converted to numbers here. Otherwise a boolean form that comes before the
        // numeric form would read them as booleans.
        (Shape::Mixed(forms), Value::String(text)) if matches!(text.trim(), "0" | "1") => {
            let takes_numbers =
                |form: &InputDefinition| matches!(form.shape(), Shape::Integer | Shape::Float);
            number(text).filter(|_| forms.iter().any(takes_numbers))
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    text.trim().parse().ok().filter(|number: &Value| number.as_f64().is_some())
}

/// Reads an integer without going through a float, which would round `1.0000000000000000001`.
fn integer(text: &str) -> Option<Value> {
    let (whole, zeros) = text.split_once('.').unwrap_or((text, "0"));
    // Exactly three zeros are not accepted, because in much of the world `1.000` is one thousand.
    let is_whole = !matches!(zeros.len(), 0 | 3) && zeros.bytes().all(|digit| digit == b'0');
    number(whole).filter(|number| is_whole && matches!(number, Value::Integer(_)))
}

fn choice(text: &str, definition: &InputDefinition) -> Option<Value> {
    only_match(text, definition.constraints().choices.iter().flatten().map(|it| it.value.as_str()))
}

fn variant(text: &str, variants: &[InputDefinition]) -> Option<Value> {
    only_match(text, variants.iter().map(InputDefinition::name))
}

/// Returns the name in `names` that matches `text`, ignoring case and word separators. Returns `None` if no
/// name or several names match. Case does count if the name or `text` could be a unit's symbol, so `mWh` does
/// not match `MWh`.
fn only_match<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> Option<Value> {
    // Only separators between letters are dropped: `-1` is not `1`, and `1_2` is not `12`.
    let is_letter = |char: Option<char>| char.is_some_and(char::is_alphabetic);
    let letters = |text: &str| fold(text, |before, after| is_letter(before) && is_letter(after));
    let (text, wanted) = (text.trim(), letters(text.trim()));
    let mut matching = names.filter(|name| letters(name) == wanted);
    let only = matching.next().filter(|_| matching.next().is_none())?;
    let capitals = |text: &str| text.replace(|char: char| !char.is_uppercase(), "");
    let differs_in_case = capitals(only) != capitals(text);
    (!differs_in_case || !(could_be_a_unit(only) || could_be_a_unit(text))).then(|| only.into())
}

/// Whether `text` looks like a unit's symbol, where case carries meaning: `m` is not `M`, and `mWh`
/// is not `MWh`. Such text has at most two letters, or has up to five letters in mixed case with a
/// capital after the first character.
fn could_be_a_unit(text: &str) -> bool {
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    match text.chars().filter(|char| char.is_alphabetic()).count() {
        ..=2 => true,
        3..=5 => has_inner_capital && text.contains(char::is_lowercase),
        _ => false,
    }
}

/// Percent-encodes what browsers show unencoded: non-ASCII letters and digits after the host, and
/// brackets in the name of a query parameter. Any other invalid character is left for validation to
/// refuse, because it suggests prose, Markdown, several URIs, a template or a URI that was cut off.
fn encode_uri(uri: &str) -> String {
    let host = uri.find("://").map_or(0, |at| at + 3);
    let ends: &[char] = if host == 0 { &['?'] } else { &['/', '?', '#'] };
    let path = uri[host..].find(ends).map_or(uri.len(), |at| host + at);
    let (mut encoded, mut is_in_query) = (uri[..path].to_owned(), false);
    for part in uri[path..].split_inclusive(['?', '&']) {
        let name_length = part.find('=').filter(|_| is_in_query).unwrap_or(0);
        for (at, char) in part.char_indices() {
            if ("[]".contains(char) && at < name_length)
                || (char.is_alphanumeric() && !char.is_ascii())
            {
                encoded.extend(char.to_string().bytes().map(|byte| format!("%{byte:02X}")));
            } else {
                encoded.push(char);
            }
        }
        is_in_query |= part.ends_with('?');
    }
    encoded
}

/// Interprets `value` as a list and returns its items, or `None` if its meaning is unclear.
fn items(value: &Value, item: &InputDefinition, is_item_of_outer_list: bool) -> Option<Vec<Value>> {
    let takes_any_text = is_free_text(item)
        || item.constraints().format == Some(Format::Uri)
        || matches!(item.shape(), Shape::Any | Shape::Mixed(_) | Shape::Entity { .. });
    let is_one_item = match value {
        Value::List(items) => return Some(items.clone()),
        Value::String(text)
            if text.trim_start().starts_with('[') && choice(text, item).is_none() =>
        {
            return Some(text.parse::<Value>().ok()?.as_list()?.to_vec());
        }
        Value::String(text) if takes_any_text => !could_be_a_list(text.trim()),
        Value::String(_) if let Some(map) = map(value) => {
            return items(&map, item, is_item_of_outer_list);
        }
        // Some languages write an empty or a sparse list as a map.
        Value::Map(entries) => {
            !entries.is_empty() && !matches!(item.shape(), Shape::Any | Shape::Dictionary(_))
        }
        other => !other.is_null(),
    };
    // For a list of lists, `[1, 2]` could mean `[[1], [2]]` or `[[1, 2]]`.
    (is_one_item && !is_item_of_outer_list).then(|| vec![value.clone()])
}

/// Whether `text` might not be a single item: it could be several items, a word for "no value", or
/// a list in a notation other than JSON.
fn could_be_a_list(text: &str) -> bool {
    let means_nothing = |word: &&str| text.eq_ignore_ascii_case(word);
    text.contains(|char: char| char.is_control() || ",;|，；、｜،؛\u{2028}\u{2029}".contains(char))
        || text.starts_with(['"', '\'', '`', '“', '‘', '(', '{'])
        || NULL_WORDS.iter().chain(&["nil", "n/a"]).any(means_nothing)
}

/// Reads a map that was sent as JSON text, or as `[]`, which is how PHP writes an empty map.
fn map(value: &Value) -> Option<Value> {
    let decoded = value.as_str().and_then(|text| text.parse().ok());
    match decoded.as_ref().unwrap_or(value) {
        Value::List(items) if items.is_empty() => Some(Value::Map(Vec::new())),
        Value::Map(_) => decoded,
        _ => None,
    }
}
