//! [`Page`], which keeps the text of a result within the server's limit.

use tool::Reply;

/// Lines of text, up to a number of bytes.
pub struct Page {
    text: String,
    limit: usize,
    is_full: bool,
    notes: Vec<String>,
}

impl Page {
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit, is_full: false, notes: Vec::new() }
    }

    /// Adds a line, and returns whether it fitted. After one line does not fit, no other does.
    pub fn push(&mut self, line: &str) -> bool {
        self.is_full |= self.text.len() + line.len() >= self.limit;
        if !self.is_full {
            self.text.extend([line, "\n"]);
        }
        !self.is_full
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Adds a sentence to the message that follows the lines.
    pub fn note(&mut self, sentence: String) {
        self.notes.push(sentence);
    }

    /// Returns the lines. If some were left out, the message says so and gives the `advice`.
    pub fn finish(mut self, advice: &str) -> Reply<String> {
        if self.is_full {
            self.note(format!("There are more results. {advice}"));
        } else if self.text.is_empty() {
            self.note("Nothing was found.".to_owned());
        }
        let reply = Reply::new(self.text);
        if self.notes.is_empty() { reply } else { reply.message(self.notes.join(" ")) }
    }
}
