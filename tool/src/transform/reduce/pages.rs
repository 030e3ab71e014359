//! Cuts a text into pages of about so many tokens, without a tokenizer.

pub(super) struct Page<'a> {
    pub text: &'a str,
    pub tokens: usize,
}

/// Costs are counted in parts of a token.
const TOKEN: usize = 12;

/// Pages that make `text` again when joined. Each ends at its last line break, or else at the
/// best break in its second half.
pub(super) fn cut(text: &str, budget: usize) -> Vec<Page<'_>> {
    // No byte takes more than a token.
    if text.len() <= budget {
        return Vec::new();
    }
    let budget = budget * TOKEN;
    let (mut pages, mut reader) = (Vec::new(), Reader::default());
    let (mut start, mut spent) = (0, 0);
    // Its rank, where it is, and what the page costs up to there.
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

/// Tokenizers split text into runs of letters, of digits and of punctuation, and then long runs.
fn cost(&Reader { previous, letters, .. }: &Reader, char: char) -> usize {
    let run = |goes_on: bool, parts| if goes_on { parts } else { TOKEN };
    match char {
        // So long a run is no word.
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

/// Follows the strings and brackets of JSON.
#[derive(Default)]
struct Reader {
    previous: char,
    /// How many lower-case letters have come in a row.
    letters: usize,
    in_string: bool,
    escaped: bool,
    depth: u8,
}

impl Reader {
    /// How good a break after `char` is: between lines, between outer and then inner items, between
    /// a string's lines, between words, or anywhere.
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
