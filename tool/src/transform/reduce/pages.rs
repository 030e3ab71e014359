//! Cuts a text into pages with a limited number of tokens. It estimates tokens without a tokenizer.

pub(super) struct Page<'a> {
    pub text: &'a str,
    pub tokens: usize,
}

/// The number of cost units in one token. Most characters cost a fraction of a token.
const TOKEN: usize = 12;

/// Splits `text` into pages of about `budget` tokens, without dropping anything. Each page ends at its last
/// line break. A page with no line break ends at the best break in its second half, as ranked by
/// `Reader::read`. Returns no pages if `text` has at most `budget` bytes.
pub(super) fn cut(text: &str, budget: usize) -> Vec<Page<'_>> {
    // A byte never takes more than one token.
    if text.len() <= budget {
        return Vec::new();
    }
    let budget = budget * TOKEN;
    let (mut pages, mut reader) = (Vec::new(), Reader::default());
    let (mut start, mut spent) = (0, 0);
    // The best break so far: its rank, its offset, and the cost of the page up to it.
    let mut best = (0, 0, 0);
    for (at, char) in text.char_indices() {
        let cost = cost(&reader, char);
        if spent + cost > budget {
            let (_, end, page_cost) = std::mem::take(&mut best);
            pages.push(Page { text: &text[start..end], tokens: page_cost / TOKEN });
            (start, spent) = (end, spent - page_cost);
        }
        spent += cost;
        let rank = reader.read(char);
        if (spent > budget / 2 || char == '\n') && rank >= best.0 {
            best = (rank, at + char.len_utf8(), spent);
        }
    }
    pages.push(Page { text: &text[start..], tokens: spent.div_ceil(TOKEN) });
    pages
}

/// Estimates the cost of a character. Tokenizers split text into runs of letters, digits or
/// punctuation, so the first character of a run costs the most.
fn cost(&Reader { previous, letters, .. }: &Reader, char: char) -> usize {
    let run = |continues: bool, parts| if continues { parts } else { TOKEN };
    match char {
        // A run this long is probably not a word, so it is split into many tokens.
        'a'..='z' if letters > 12 => 6,
        'a'..='z' => run(previous.is_alphabetic(), 1) - if previous == ' ' { 4 } else { 0 },
        'A'..='Z' if previous.is_ascii_uppercase() => 5,
        '0'..='9' => run(previous.is_ascii_digit(), 3),
        ' ' => 1,
        _ if char.is_ascii_punctuation() => run(previous.is_ascii_punctuation(), 4) * 5 / 6,
        '\u{80}'..'\u{800}' => 5,
        '\u{800}'..'\u{10000}' => 10,
        '\u{10000}'.. => 2 * TOKEN,
        _ => TOKEN,
    }
}

/// Tracks the strings and brackets of JSON, to find good places to break it.
#[derive(Default)]
struct Reader {
    previous: char,
    /// The length of the current run of lower-case letters.
    letters: usize,
    in_string: bool,
    escaped: bool,
    depth: u8,
}

impl Reader {
    /// Reads `char`, and returns the rank of a page break after it; higher is better. From best to worst, a
    /// break is between lines, outer JSON items, inner JSON items, the lines of a string, or words.
    fn read(&mut self, char: char) -> usize {
        self.previous = char;
        self.letters = if char.is_ascii_lowercase() { self.letters + 1 } else { 0 };
        let is_escaped = std::mem::take(&mut self.escaped);
        match char {
            '\n' => {
                (self.in_string, self.depth) = (false, 0);
                return 300;
            }
            'n' if is_escaped => return 3,
            ' ' => return 2,
            _ if is_escaped => {}
            '\\' => {
                self.escaped = true;
                return 0;
            }
            '"' => self.in_string ^= true,
            _ if self.in_string => {}
            ',' => return 299 - usize::from(self.depth),
            '[' | '{' => self.depth = self.depth.saturating_add(1),
            ']' | '}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        1
    }
}
