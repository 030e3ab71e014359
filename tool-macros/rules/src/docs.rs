//! Cuts a doc comment into the sections that describe a tool and its result.

/// The conventional rustdoc sections. They are left out of a description at any heading level.
const RUSTDOC_SECTIONS: [&str; 5] = ["Examples", "Errors", "Panics", "Safety", "Returns"];

/// Returns the doc comment up to its first level-one heading, without rustdoc's usual sections.
pub fn description(doc: &str) -> String {
    section(lines(doc), 1)
}

/// Returns the text under the doc comment's `# Returns` heading.
pub fn returns(doc: &str) -> String {
    let mut lines = lines(doc);
    let start = lines.find_map(|(_, heading)| heading.filter(|it| it.is("Returns")));
    start.map(|heading| section(lines, heading.level)).unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Heading<'a> {
    /// The number of `#` characters.
    level: usize,
    title: &'a str,
}

impl Heading<'_> {
    fn is(self, title: &str) -> bool {
        self.title.eq_ignore_ascii_case(title)
    }
}

/// Joins the lines before the next heading that is no deeper than `level`.
fn section<'a>(
    lines: impl Iterator<Item = (&'a str, Option<Heading<'a>>)>,
    level: usize,
) -> String {
    let (mut kept, mut skipped_level) = (Vec::new(), None);
    for (line, heading) in lines {
        match heading {
            Some(heading) if heading.level <= level => break,
            Some(heading) if skipped_level.is_none_or(|skipped| heading.level <= skipped) => {
                let is_skipped = RUSTDOC_SECTIONS.iter().any(|title| heading.is(title));
                skipped_level = is_skipped.then_some(heading.level);
            }
            _ => {}
        }
        kept.extend(skipped_level.is_none().then_some(line));
    }
    kept.join("\n").trim().to_owned()
}

/// Returns each line without the common indentation, paired with its `Heading` if it is a heading.
fn lines(doc: &str) -> impl Iterator<Item = (&str, Option<Heading<'_>>)> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let doc = doc.trim_start_matches('\u{feff}');
    let margin = doc.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let mut is_fenced = false;
    doc.lines().map(move |line| {
        let line = line.get(margin..).unwrap_or_default();
        let start = line.trim_start();
        is_fenced ^= start.starts_with("```") || start.starts_with("~~~");
        let title = start.trim_start_matches('#');
        let level = start.len() - title.len();
        let is_heading = !is_fenced && indent(line) < 4 && level > 0 && title.starts_with(' ');
        (line, is_heading.then(|| Heading { level, title: title.trim() }))
    })
}
