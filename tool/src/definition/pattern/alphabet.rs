//! Shrinks the Unicode classes in a pattern, so that long repetitions of them stay small.
//!
//! The regex engine copies a class for each repetition, and `\p{L}` has hundreds of ranges, so `\p{L}{1,255}`
//! would take over 10 MB. However, a pattern distinguishes only a few groups of characters. One
//! representative character can therefore replace its whole group, in both the pattern and the text. ASCII
//! characters always stand for themselves, so ASCII text is matched as it is.

use std::collections::{BTreeSet, HashMap};

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

/// The character that represents each non-ASCII character, for one pattern.
#[derive(Debug)]
pub(super) struct Alphabet {
    /// The start of each run of characters, in order, and the character that represents that run.
    runs: Vec<(char, char)>,
}

impl Alphabet {
    pub fn new(expression: &Hir) -> Self {
        let mut classes = BTreeSet::new();
        collect_classes(expression, &mut classes);
        let after = |range: &ClassUnicodeRange| (range.end()..=char::MAX).nth(1);
        let edges = classes.iter().flatten().flat_map(|range| [Some(range.start()), after(range)]);
        let starts: BTreeSet<char> =
            edges.flatten().filter(|start| !start.is_ascii()).chain(['\u{80}']).collect();

        // Two characters share a representative if exactly the same classes contain them.
        let mut representatives = HashMap::new();
        let runs = starts.into_iter().map(|start| {
            let kind: Vec<bool> = classes.iter().map(|class| contains(class, start)).collect();
            (start, *representatives.entry(kind).or_insert(start))
        });
        Self { runs: runs.collect() }
    }

    /// Returns `expression` with only ASCII and the representatives left in its classes.
    pub fn reduce(&self, expression: &Hir) -> Hir {
        let representatives = self.runs.iter().map(|&(_, it)| ClassUnicodeRange::new(it, it));
        let ascii = ClassUnicodeRange::new('\0', '\x7F');
        restrict(expression, &ClassUnicode::new(representatives.chain([ascii])))
    }

    /// Returns `text` with each non-ASCII character replaced by its representative.
    pub fn translate(&self, text: &str) -> String {
        let representative = |char| match self.runs.partition_point(|&(start, _)| start <= char) {
            0 => char,
            next => self.runs[next - 1].1,
        };
        text.chars().map(representative).collect()
    }
}

/// Adds each class to `classes`. A non-ASCII literal counts as a class of one character.
fn collect_classes(expression: &Hir, classes: &mut BTreeSet<Vec<ClassUnicodeRange>>) {
    match expression.kind() {
        HirKind::Class(Class::Unicode(class)) => _ = classes.insert(class.ranges().to_vec()),
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            let chars = text.chars().filter(|char| !char.is_ascii());
            classes.extend(chars.map(|char| vec![ClassUnicodeRange::new(char, char)]));
        }
        kind => kind.subs().iter().for_each(|sub| collect_classes(sub, classes)),
    }
}

fn contains(class: &[ClassUnicodeRange], char: char) -> bool {
    let next = class.partition_point(|range| range.end() < char);
    class.get(next).is_some_and(|range| range.start() <= char)
}

fn restrict(expression: &Hir, allowed: &ClassUnicode) -> Hir {
    let each = |subs: &[Hir]| subs.iter().map(|sub| restrict(sub, allowed)).collect();
    match expression.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.intersect(allowed);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(it) => Hir::repetition(it.with(restrict(&it.sub, allowed))),
        HirKind::Concat(subs) => Hir::concat(each(subs)),
        HirKind::Alternation(subs) => Hir::alternation(each(subs)),
        _ => expression.clone(),
    }
}
