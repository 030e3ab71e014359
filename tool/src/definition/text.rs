//! Descriptions, labels and names.

/// The doc comment up to its first heading.
pub(crate) fn description(doc: &str) -> String {
    section(doc, None)
}

/// The text under the doc comment's `# Returns` heading.
pub(crate) fn returns(doc: &str) -> String {
    section(doc, Some("Returns"))
}

fn section(doc: &str, title: Option<&str>) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let doc = doc.trim_start_matches('\u{feff}');
    let margin = doc.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let mut kept = Vec::new();
    let mut inside = title.is_none();
    let mut fenced = false;
    for line in doc.lines().map(|line| line.get(margin..).unwrap_or_default()) {
        let start = line.trim_start();
        fenced ^= start.starts_with("```") || start.starts_with("~~~");
        let heading = start.trim_start_matches('#');
        if !fenced && indent(line) < 4 && start.starts_with('#') && heading.starts_with(' ') {
            if inside {
                break;
            }
            inside = title.is_some_and(|title| heading.trim().eq_ignore_ascii_case(title));
        } else if inside {
            kept.push(line);
        }
    }
    kept.join("\n").trim().to_owned()
}

/// `desk:send_notice` becomes `Send notice`.
pub(crate) fn label(name: &str) -> String {
    let words = name.rsplit(':').next().unwrap_or(name).replace('_', " ");
    let mut chars = words.trim().chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Whether every model provider accepts `name` for a tool or a property.
pub(crate) fn is_wire_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Up to three of `known` that `name` may be a misspelling of, the nearest first.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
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

/// `; did you mean "city"?`, or nothing.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known).as_slice() {
        [] => String::new(),
        names => format!("; did you mean \"{}\"?", names.join("\" or \"")),
    }
}

/// Keeps a caller's text from swelling the message that quotes it.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// As a JSON string. `Debug` would spell out the vowel signs and accents of many scripts.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A caller's text, as a message quotes it.
pub fn excerpt(text: &str) -> String {
    quote(&shorten(text))
}

/// Spells out the characters that a terminal would obey, but for line feeds and tabs.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for char in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (char.is_control() && !matches!(char, '\n' | '\t')) {
            // JSON's own escape, so that printed JSON still means the same.
            shown.push_str(&format!("\\u{:04x}", u32::from(char)));
        } else {
            shown.push(char);
        }
    }
    shown
}
