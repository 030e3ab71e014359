//! Text helpers: labels from names, suggestions, and quoting for messages.

pub(crate) use tool_rules::docs::{description, returns};
pub(crate) use tool_rules::names::{is_wire_name, safe_name};

/// Derives a label from a name: `desk:send_notice` becomes `Send notice`.
pub(crate) fn label(name: &str) -> String {
    let words = name.rsplit(':').next().unwrap_or(name).replace('_', " ");
    let mut chars = words.trim().chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Returns up to three of `known` that resemble `name`, the most similar first.
fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let name = shorten(name).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let unprefixed = candidate.rsplit(':').next().unwrap_or_default();
        let contained = name.len() >= 3 && (candidate.contains(&name) || name.contains(unprefixed));
        let edits = strsim::normalized_damerau_levenshtein;
        edits(&name, &candidate).max(edits(&name, unprefixed)).max(if contained { 0.6 } else { 0. })
    };
    let mut scored: Vec<_> = known.into_iter().map(|known| (likeness(known), known)).collect();
    scored.retain(|(likeness, _)| *likeness >= 0.6);
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().take(3).map(|(_, known)| known).collect()
}

/// Returns advice such as `; did you mean "city"?`, or an empty string if no name is similar.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known).as_slice() {
        [] => String::new(),
        names => format!("; did you mean \"{}\"?", names.join("\" or \"")),
    }
}

/// Returns the message for a name that is not among `known`, or `None` if it is.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    let is_unknown = known.clone().all(|known| known != name);
    is_unknown.then(|| format!("there is no {what} {name:?}{}", suggestion(name, known)))
}

/// Cuts `text` to 80 characters, so that a message that quotes a caller's text stays short.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Quotes `text` as a JSON string. `Debug` would escape the vowel signs and accents of many scripts.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// [Shortens](shorten) a caller's text and puts it in quotes, for use in a message.
pub fn excerpt(text: &str) -> String {
    quote(&shorten(text))
}

/// Escapes the characters that could control a terminal, except for line feeds and tabs.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for char in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (char.is_control() && !matches!(char, '\n' | '\t')) {
            // This is JSON's escape sequence, so printed JSON keeps its meaning.
            shown.push_str(&format!("\\u{:04x}", u32::from(char)));
        } else {
            shown.push(char);
        }
    }
    shown
}
