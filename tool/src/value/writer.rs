//! Appends values to a document of outputs, for [`Output::write`](crate::Output::write).

use std::fmt;

use super::Value;
use super::document::{Children, Document, NONE, NodeId, ROOT, Span, Token};
use super::parse::MAX_DEPTH;

/// The destination of one value, as it is passed to [`Output::write`](crate::Output::write).
pub struct Writer<'a> {
    pub(crate) document: &'a mut Document,
    parent: NodeId,
    key: Span,
    /// The number of lists and maps that enclose the value.
    depth: u8,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn put(self, token: Token) {
        self.document.append(self.parent, self.key, token);
    }

    /// Opens a list or a map. It panics past the depth limit, because nothing else can stop a
    /// recursive `write` before a stack overflow aborts the process.
    #[inline]
    fn open(&mut self, token: Token) -> (NodeId, u8) {
        assert!(usize::from(self.depth) < MAX_DEPTH, "the output is nested too deep");
        (self.document.append(self.parent, self.key, token), self.depth + 1)
    }

    pub(crate) fn value(self, value: &Value) {
        assert!(
            usize::from(self.depth) + value.depth() <= MAX_DEPTH,
            "the output is nested too deep"
        );
        let id = self.document.append(self.parent, self.key, Token::Null);
        self.document.set(id, value);
    }

    /// Writes the JSON that serde gives for `value`. Panics if serialization fails, as it can for a map whose
    /// keys are not strings. The call then ends with an internal error.
    #[cfg(feature = "schemars")]
    pub(crate) fn serialize(self, value: &impl serde::Serialize) {
        let Self { document, parent, key, depth } = self;
        serde_json::to_string(value)
            .and_then(|json| document.append_json(parent, key, depth.into(), &json))
            .unwrap_or_else(|why| panic!("the output cannot be written as JSON: {why}"));
    }

    #[doc(hidden)]
    #[inline]
    pub fn text(self, text: &str) {
        let span = self.document.add_text(text);
        self.put(Token::Text(span));
    }

    #[doc(hidden)]
    pub fn null(self) {
        self.put(Token::Null);
    }

    #[doc(hidden)]
    pub fn integer(self, integer: i128) {
        self.value(&Value::Integer(integer));
    }

    pub(crate) fn list<T>(
        mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(T, Writer<'_>),
    ) {
        let (parent, depth) = self.open(Token::List(Children::NONE));
        for (key, item) in Span::positions().zip(items) {
            write(item, Writer { document: self.document, parent, key, depth });
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn map(mut self) -> Entries<'a> {
        let (id, depth) = self.open(Token::Map(Children::NONE));
        Entries { document: self.document, id, depth }
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}

/// A map that is being written.
#[derive(Debug)]
pub struct Entries<'a> {
    document: &'a mut Document,
    id: NodeId,
    depth: u8,
}

impl Entries<'_> {
    #[inline]
    pub fn entry(&mut self, name: &str) -> Writer<'_> {
        let key = self.document.add_text(name);
        Writer { document: self.document, parent: self.id, key, depth: self.depth }
    }

    /// Calls `write` to write a map, and moves that map's entries into this map. If `write` writes null, no
    /// entries are added.
    pub fn flatten(&mut self, write: impl FnOnce(Writer<'_>)) {
        let Self { document, id, depth } = self;
        let holder = document.append(NONE, Span::default(), Token::List(Children::NONE));
        write(Writer { document, parent: holder, key: Span::default(), depth: *depth - 1 });
        let Some((written, _)) = document.children(holder).next() else { return };
        let is_map = matches!(document.token(written), Token::Map(_) | Token::Null);
        assert!(is_map, "a flattened output is not a map");
        document.move_entries(written, *id);
    }
}

impl Document {
    /// Creates an empty map of outputs.
    pub fn outputs() -> Self {
        let (nodes, text) = (Vec::with_capacity(16), String::with_capacity(128));
        let mut document = Self { nodes, text, is_output: true, ..Self::default() };
        document.append(NONE, Span::default(), Token::Map(Children::NONE));
        document
    }

    pub fn root_entries(&mut self) -> Entries<'_> {
        Entries { document: self, id: ROOT, depth: 1 }
    }

    /// Moves the entries of the map `from` to the end of the map `to`.
    fn move_entries(&mut self, from: NodeId, to: NodeId) {
        let (Token::Map(moved), Token::Map(kept)) = (self.token(from), self.token(to)) else {
            return;
        };
        let mut next = moved.first;
        while let Some(node) = self.nodes.get_mut(next as usize) {
            (node.parent, next) = (to, node.next);
        }
        self.nodes[from as usize].token = Token::Null;
        self.nodes[to as usize].token = Token::Map(match self.nodes.get_mut(kept.last as usize) {
            None => moved,
            Some(_) if moved.first == NONE => kept,
            Some(last) => {
                last.next = moved.first;
                Children { first: kept.first, last: moved.last, len: kept.len + moved.len }
            }
        });
    }

    /// Renames the root map's only entry. Does nothing if the root is empty.
    pub fn rename_only_entry(&mut self, name: &str) {
        let Some((only, _)) = self.children(ROOT).next() else { return };
        self.nodes[only as usize].key = self.add_text(name);
    }

    /// Replaces the root with its only entry. A returned struct is written as one entry, but its
    /// fields are the outputs.
    pub fn hoist(&mut self) {
        let Some((only, _)) = self.children(ROOT).next() else { return };
        let token = self.token(only);
        self.nodes[ROOT as usize].token = token;
        let mut next = if let Token::Map(children) = token { children.first } else { return };
        while let Some(node) = self.nodes.get_mut(next as usize) {
            node.parent = ROOT;
            next = node.next;
        }
    }
}
