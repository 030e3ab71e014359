//! Searches the lines of a file with ripgrep's libraries, and prints them as grep does.

use std::io::{self, Read};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};

use crate::error::Result;
use crate::page::Page;
use crate::text;

/// Longer lines are cut, so that one minified file cannot fill the page.
const MAX_LINE_BYTES: usize = 400;

pub struct Search {
    matcher: RegexMatcher,
    searcher: Searcher,
}

impl Search {
    pub fn new(pattern: &str, ignore_case: bool, context: usize) -> Result<Self> {
        // With `crlf`, `$` also matches before `\r\n`.
        let matcher = RegexMatcherBuilder::new()
            .case_insensitive(ignore_case)
            .multi_line(true)
            .crlf(true)
            .line_terminator(Some(b'\n'))
            .build(pattern)?;
        let searcher = SearcherBuilder::new()
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(text::MAX_BYTES))
            .before_context(context)
            .after_context(context)
            .build();
        Ok(Self { matcher, searcher })
    }

    /// Adds the matching lines of the file `name` to the page.
    pub fn run(&mut self, file: impl Read, name: &str, page: &mut Page) -> io::Result<()> {
        self.searcher.search_reader(&self.matcher, file, Printer { name, page })
    }
}

struct Printer<'a> {
    name: &'a str,
    page: &'a mut Page,
}

impl Printer<'_> {
    fn print(&mut self, separator: char, number: Option<u64>, line: &[u8]) -> bool {
        let (name, number) = (self.name, number.unwrap_or_default());
        let line = String::from_utf8_lossy(line);
        let line = line.trim_end_matches(['\r', '\n']);
        let (shown, rest) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
        let mark = if rest.is_empty() { "" } else { " [the line continues]" };
        self.page.push(&format!("{name}{separator}{number}{separator}{shown}{mark}"))
    }
}

impl Sink for Printer<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        Ok(self.print(':', line.line_number(), line.bytes()))
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext<'_>) -> io::Result<bool> {
        Ok(self.print('-', line.line_number(), line.bytes()))
    }
}
