//! Writes a [`Document`] as JSON. serde_json formats numbers and escapes strings that need it.

use serde::Serialize;

use super::document::{Document, NodeId, Span, Token};

impl Document {
    pub fn json(&self, id: NodeId) -> String {
        let json = Vec::with_capacity(self.text.len() + self.nodes.len() * 10 + 32);
        // Scanning all the text at once is much faster than scanning each short string.
        let is_plain = is_plain(self.text.as_bytes());
        let mut renderer = Renderer { document: self, is_plain, json };
        renderer.value(id, self.token(id));
        String::from_utf8(renderer.json).expect("only text was written")
    }
}

/// Whether `text` needs no escaping. The loop has no early exit, so that it can be vectorised.
fn is_plain(text: &[u8]) -> bool {
    text.iter().fold(true, |plain, &byte| plain & (byte >= b' ') & (byte != b'"') & (byte != b'\\'))
}

struct Renderer<'a> {
    document: &'a Document,
    is_plain: bool,
    json: Vec<u8>,
}

impl Renderer<'_> {
    #[inline(always)]
    fn value(&mut self, id: NodeId, token: Token) {
        match token {
            Token::Absent | Token::Null => self.scalar(()),
            Token::Bool(bool) => self.scalar(bool),
            Token::Signed(integer) => self.scalar(integer),
            Token::Unsigned(integer) => self.scalar(integer),
            Token::Float(float) | Token::Rounded(float) => self.scalar(float),
            Token::Text(span) => self.text(span),
            Token::Entity(index) => self.scalar(self.document.entities[index as usize].wire()),
            Token::List(_) => self.children(id, *b"[]"),
            Token::Map(_) => self.children(id, *b"{}"),
        }
    }

    fn children(&mut self, id: NodeId, [open, close]: [u8; 2]) {
        self.json.push(open);
        for (position, (child, node)) in self.document.children(id).enumerate() {
            if position > 0 {
                self.json.push(b',');
            }
            if open == b'{' {
                self.text(node.key);
                self.json.push(b':');
            }
            self.value(child, node.token);
        }
        self.json.push(close);
    }

    #[inline(always)]
    fn text(&mut self, span: Span) {
        let bytes = self.document.bytes(span);
        if self.is_plain || is_plain(bytes) {
            self.json.push(b'"');
            // Copying a fixed length avoids a call to `memcpy`.
            match self.document.text.as_bytes()[span.start as usize..].first_chunk::<32>() {
                Some(chunk) if bytes.len() <= chunk.len() => {
                    let end = self.json.len() + bytes.len();
                    self.json.extend_from_slice(chunk);
                    self.json.truncate(end);
                }
                _ => self.json.extend_from_slice(bytes),
            }
            self.json.push(b'"');
        } else {
            self.scalar(self.document.str(span));
        }
    }

    fn scalar(&mut self, scalar: impl Serialize) {
        serde_json::to_writer(&mut self.json, &scalar).expect("a `Vec` takes any scalar");
    }
}
