//! Parses a pattern by the grammar of a JavaScript regular expression with the `u` flag.
//!
//! JSON Schema validators read a pattern that way, so this parser defines which patterns may be
//! published and what they match. It leaves out look-around and back-references, which cannot be
//! matched in linear time.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::property;

/// The deepest nesting of groups. Compiling a pattern recurses once for each level.
const MAX_DEPTH: usize = 50;
/// The most characters and classes in a pattern, after its repetitions are written out.
const MAX_SIZE: u64 = 100_000;

/// An inclusive range of code points. Unlike a `char`, a code point may be a surrogate.
type Range = (u32, u32);

const ANY: &[Range] = &[(0, 0x10_FFFF)];
const DIGIT: &[Range] = &[(0x30, 0x39)];
const WORD: &[Range] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
const LINE_BREAK: &[Range] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
/// What `\s` matches besides the Unicode separators.
const OTHER_SPACE: &[Range] = &[(0x09, 0x0D), (0xFEFF, 0xFEFF)];

const FLAGS: &str = "flags such as `(?i)`; spell out both cases, as in `[aA]`";

/// Returns the expression that `source` denotes, or an error that says what to write instead.
pub fn parse(source: &str) -> Result<Hir, String> {
    let mut parser = Parser { rest: source, group_names: Vec::new() };
    let expression = parser.alternation(0)?;
    if !parser.rest.is_empty() {
        return unsupported(r"`)` without a `(`; write `\)` to match a parenthesis");
    }
    if size(&expression) > MAX_SIZE {
        return Err(format!(
            "this pattern repeats more than {MAX_SIZE} characters in all; repeat with `+` or `*`, and limit the length with `max_length`"
        ));
    }
    Ok(expression)
}

fn size(expression: &Hir) -> u64 {
    match expression.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().count() as u64,
        HirKind::Repetition(Repetition { min, max, sub, .. }) => {
            size(sub).saturating_mul(max.unwrap_or(*min).max(1).into())
        }
        kind => kind.subs().iter().map(size).fold(0, u64::saturating_add).max(1),
    }
}

fn unsupported<T>(syntax_and_remedy: &str) -> Result<T, String> {
    Err(format!("JSON Schema patterns have no {syntax_and_remedy}"))
}

/// What a character or an escape sequence matches.
enum Item {
    CodePoint(u32),
    Class(ClassUnicode),
}

impl From<Item> for ClassUnicode {
    fn from(item: Item) -> Self {
        match item {
            Item::CodePoint(code) => class(&[(code, code)], false),
            Item::Class(class) => class,
        }
    }
}

/// Returns the characters in `ranges`, without the surrogates, which no Rust string contains.
fn class(ranges: &[Range], negated: bool) -> ClassUnicode {
    let ranges = ranges.iter().filter_map(|&(start, end)| {
        let start = char::from_u32(start).unwrap_or('\u{E000}');
        let end = char::from_u32(end).unwrap_or('\u{D7FF}');
        (start <= end).then(|| ClassUnicodeRange::new(start, end))
    });
    negate_if(negated, ClassUnicode::new(ranges))
}

fn negate_if(negated: bool, characters: ClassUnicode) -> ClassUnicode {
    if !negated {
        return characters;
    }
    let mut others = class(ANY, false);
    others.difference(&characters);
    others
}

struct Parser<'a> {
    /// The part of the pattern that has not been parsed yet.
    rest: &'a str,
    group_names: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Consumes `prefix` if it comes next.
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Consumes text between two delimiters, if it comes next, and returns it without them.
    fn delimited(&mut self, open: &str, close: char) -> Option<&'a str> {
        let (inside, rest) = self.rest.strip_prefix(open)?.split_once(close)?;
        self.rest = rest;
        Some(inside)
    }

    fn alternation(&mut self, depth: usize) -> Result<Hir, String> {
        let mut alternatives = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !self.rest.starts_with(['|', ')']) {
                let Some(first) = self.next() else { break };
                terms.push(self.term(first, depth)?);
            }
            alternatives.push(Hir::concat(terms));
            if !self.eat("|") {
                return Ok(Hir::alternation(alternatives));
            }
        }
    }

    /// Parses an assertion, or an atom with its quantifier.
    fn term(&mut self, first: char, depth: usize) -> Result<Hir, String> {
        let matching = |class| Hir::class(Class::Unicode(class));
        let atom = match first {
            '^' => return Ok(Hir::look(Look::Start)),
            '$' => return Ok(Hir::look(Look::End)),
            '\\' if self.eat("b") => return Ok(Hir::look(Look::WordAscii)),
            '\\' if self.eat("B") => return Ok(Hir::look(Look::WordAsciiNegate)),
            '\\' => matching(self.escape()?.into()),
            '.' => matching(class(LINE_BREAK, true)),
            '[' => matching(self.class()?),
            '(' => self.group(depth + 1)?,
            ']' => {
                return unsupported(
                    r"lone `]` or classes within classes; list the characters, and write `\]` to match a bracket",
                );
            }
            '{' | '}' | '*' | '+' | '?' => {
                return unsupported(&format!(
                    r"`{first}` with nothing to repeat; write `\{first}` to match that character"
                ));
            }
            _ => Hir::literal(first.to_string().into_bytes()),
        };
        let Some((min, max)) = self.quantifier()? else { return Ok(atom) };
        let greedy = !self.eat("?");
        Ok(Hir::repetition(Repetition { min, max, greedy, sub: Box::new(atom) }))
    }

    fn quantifier(&mut self) -> Result<Option<(u32, Option<u32>)>, String> {
        for (symbol, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(symbol) {
                return Ok(Some(bounds));
            }
        }
        let Some(text) = self.delimited("{", '}') else { return Ok(None) };
        let (min, max) = text.split_once(',').unwrap_or((text, text));
        match (number(min, 10), number(max, 10)) {
            (Some(min), None) if max.is_empty() => Ok(Some((min, None))),
            (Some(min), Some(max)) if min <= max => Ok(Some((min, Some(max)))),
            _ => unsupported(&format!(
                r"repetition `{{{text}}}`; write it like `{{2}}`, `{{2,}}` or `{{0,5}}`, or write `\{{` to match a brace"
            )),
        }
    }

    /// Parses the rest of a group, after its `(`.
    fn group(&mut self, depth: usize) -> Result<Hir, String> {
        if depth > MAX_DEPTH {
            return Err(format!("this pattern nests more than {MAX_DEPTH} groups"));
        }
        if ["?=", "?!", "?<=", "?<!"].iter().any(|start| self.rest.starts_with(start)) {
            return Err("look-ahead and look-behind are not supported; give several patterns, or check the value in the tool".to_owned());
        }
        if let Some(name) = self.delimited("?P<", '>') {
            return unsupported(&format!("`(?P<{name}>`; write `(?<{name}>`"));
        }
        if let Some(name) = self.delimited("?<", '>') {
            if !property::is_identifier(name) || self.group_names.contains(&name) {
                return Err(format!("the group name `{name}` must be a unique identifier"));
            }
            self.group_names.push(name);
        } else if !self.eat("?:") && self.rest.starts_with('?') {
            return unsupported(FLAGS);
        }
        let inside = self.alternation(depth)?;
        if !self.eat(")") {
            return unsupported(r"`(` without a `)`; write `\(` to match a parenthesis");
        }
        Ok(inside)
    }

    /// Parses the rest of a character class, after its `[`.
    fn class(&mut self) -> Result<ClassUnicode, String> {
        let negated = self.eat("^");
        let mut members = ClassUnicode::empty();
        while !self.eat("]") {
            let start = self.rest;
            let mut item = self.class_item()?;
            if !self.rest.starts_with("-]") && self.eat("-") {
                item = match (item, self.class_item()?) {
                    (Item::CodePoint(low), Item::CodePoint(high)) if low <= high => {
                        Item::Class(class(&[(low, high)], false))
                    }
                    _ => {
                        let range = &start[..start.len() - self.rest.len()];
                        return unsupported(&format!(
                            r"range `{range}`; a range goes from a lower character to a higher one, and `\-` matches a hyphen"
                        ));
                    }
                };
            }
            members.union(&item.into());
        }
        Ok(negate_if(negated, members))
    }

    fn class_item(&mut self) -> Result<Item, String> {
        match self.next() {
            Some('\\') if self.eat("b") => Ok(Item::CodePoint(0x08)),
            Some('\\') if self.eat("-") => Ok(Item::CodePoint('-'.into())),
            Some('\\') => self.escape(),
            Some(char) => Ok(Item::CodePoint(char.into())),
            None => unsupported(r"`[` without a `]`; write `\[` to match a bracket"),
        }
    }

    /// Parses the rest of an escape sequence, after its backslash.
    fn escape(&mut self) -> Result<Item, String> {
        let Some(letter) = self.next() else {
            return unsupported(r"`\` at the end; write `\\` to match a backslash");
        };
        let negated = letter.is_ascii_uppercase();
        Ok(Item::Class(match letter {
            'd' | 'D' => class(DIGIT, negated),
            'w' | 'W' => class(WORD, negated),
            's' | 'S' => {
                let mut space = property::class("Separator")?;
                space.union(&class(OTHER_SPACE, false));
                negate_if(negated, space)
            }
            'p' | 'P' => {
                let Some(name) = self.delimited("{", '}') else {
                    let name = self.next().filter(char::is_ascii_uppercase).unwrap_or('L');
                    return unsupported(&format!(
                        r"`\{letter}` without braces; write `\{letter}{{{name}}}`"
                    ));
                };
                negate_if(negated, property::class(name)?)
            }
            _ => return self.escaped_character(letter).map(Item::CodePoint),
        }))
    }

    fn escaped_character(&mut self, letter: char) -> Result<u32, String> {
        let code = match letter {
            't' => Some(0x09),
            'n' => Some(0x0A),
            'v' => Some(0x0B),
            'f' => Some(0x0C),
            'r' => Some(0x0D),
            'c' => self.next().filter(char::is_ascii_alphabetic).map(|it| u32::from(it) % 32),
            'x' => self.hexadecimal(2),
            'u' => self.unicode_escape(),
            '0' if !self.rest.starts_with(|next: char| next.is_ascii_digit()) => Some(0),
            _ => r"^$\.*+?()[]{}|/".contains(letter).then_some(letter.into()),
        };
        if let Some(code) = code {
            return Ok(code);
        }
        unsupported(&match (letter, self.delimited("{", '}')) {
            ('1'..='9' | 'k', _) => return Err("back-references are not supported".to_owned()),
            ('A', _) => r"`\A`; write `^`".to_owned(),
            ('z' | 'Z', _) => format!(r"`\{letter}`; write `$`"),
            ('<' | '>', _) => {
                format!(r"`\{letter}`; write `{letter}`, or `\b` for a word boundary")
            }
            ('x' | 'U', Some(code)) => format!(r"`\{letter}{{{code}}}`; write `\u{{{code}}}`"),
            _ if letter.is_ascii_alphanumeric() => format!(
                r"such escape as this `\{letter}`; write a character's code like `\x41`, `\u0041` or `\u{{41}}`"
            ),
            _ => format!(r"`\{letter}`; write `{letter}` without the backslash"),
        })
    }

    /// Parses what follows `\u`. Two escapes that form a surrogate pair are one character.
    fn unicode_escape(&mut self) -> Option<u32> {
        if let Some(digits) = self.delimited("{", '}') {
            return number(digits, 16).filter(|code| *code <= char::MAX.into());
        }
        let high = self.hexadecimal(4)?;
        let after_first = self.rest;
        if (0xD800..0xDC00).contains(&high)
            && self.eat(r"\u")
            && let Some(low @ 0xDC00..0xE000) = self.hexadecimal(4)
        {
            return Some(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
        }
        self.rest = after_first;
        Some(high)
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        number(digits, 16).inspect(|_| self.rest = rest)
    }
}

/// Parses digits only. `from_str_radix` alone would also accept a sign.
fn number(digits: &str, radix: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}
