//! Cuts a doc comment into the sections that describe a tool and its result.

/// Returns the doc comment up to its first heading.
pub fn description(doc: &str) -> String {
    section(doc, None)
}

/// Returns the text under the doc comment's `# Returns` heading.
pub fn returns(doc: &str) -> String {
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
