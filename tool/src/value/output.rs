use std::fmt;
use std::sync::Arc;

use super::document::{Children, Document, NodeId, ROOT, Span, Token};
use super::{MAX_DEPTH, Value};
use crate::definition::OutputDefinition;
use crate::definition::field::Field;

/// A type that a tool can give. [Derive it](derive@crate::Output) for your own structs and enums.
///
/// It is implemented for the same types as [`Input`](trait@crate::Input), and for `&str` and `()`.
///
/// For a foreign type, implement it on a newtype:
///
/// ```
/// struct Address(std::net::IpAddr);
///
/// impl tool::Output for Address {
///     type Base = String;
///
///     fn write(&self, out: tool::value::Writer<'_>) {
///         self.0.to_string().write(out);
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's output",
    label = "not an `Output`",
    note = "add `#[derive(tool::Output)]` to your own type, wrap an entity in `Ref`, and write a struct in place of a tuple",
    note = "types from uuid, url, jiff, chrono and rust_decimal need the feature of that name; any other foreign type needs a newtype"
)]
pub trait Output {
    /// The type that this one travels as. It decides the schema and which constraints apply.
    type Base: Output;

    /// Writes `self` as a `Base`.
    fn write(&self, out: Writer<'_>);

    #[doc(hidden)]
    fn describe() -> Field {
        Self::Base::describe()
    }

    #[doc(hidden)]
    #[inline]
    fn write_entry(&self, name: &str, map: &mut Entries<'_>) {
        self.write(map.entry(name));
    }
}

impl OutputDefinition {
    /// An output of the type `T`.
    pub fn new<T: Output>(name: &str, description: impl Into<String>) -> Self {
        Self(Arc::new(T::describe().named(name, description.into())))
    }

    /// The same output, of the type `T` and without the old type's constraints and samples.
    #[must_use]
    pub fn with_type<T: Output>(&self) -> Self {
        Self(Arc::new(T::describe().in_place_of(&self.0)))
    }
}

/// The place of one value, on its way into [`Output::write`].
pub struct Writer<'a> {
    pub(super) document: &'a mut Document,
    parent: NodeId,
    key: Span,
    /// How many lists and maps lie around it.
    depth: u8,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn put(self, token: Token) {
        self.document.append(self.parent, self.key, token);
    }

    /// Opens a list or a map. Past the limit it unwinds, as nothing else can stop a recursive
    /// `write` before the stack overflows and takes the whole process along.
    #[inline]
    fn open(&mut self, token: Token) -> (NodeId, u8) {
        assert!(usize::from(self.depth) < MAX_DEPTH, "the output is nested too deep");
        (self.document.append(self.parent, self.key, token), self.depth + 1)
    }

    pub(super) fn value(self, value: &Value) {
        assert!(
            usize::from(self.depth) + value.depth() <= MAX_DEPTH,
            "the output is nested too deep"
        );
        let id = self.document.append(self.parent, self.key, Token::Null);
        self.document.set(id, value);
    }

    #[doc(hidden)]
    #[inline]
    pub fn text(self, text: &str) {
        let span = self.document.keep(text);
        self.put(Token::Text(span));
    }

    pub(super) fn list<'t, T: Output + 't>(mut self, items: impl IntoIterator<Item = &'t T>) {
        let (parent, depth) = self.open(Token::List(Children::NONE));
        for (key, item) in Span::positions().zip(items) {
            item.write(Writer { document: self.document, parent, key, depth });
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
        let key = self.document.keep(name);
        Writer { document: self.document, parent: self.id, key, depth: self.depth }
    }
}

impl Document {
    /// An empty map of outputs.
    pub fn outputs() -> Self {
        let (nodes, text) = (Vec::with_capacity(16), String::with_capacity(128));
        let mut document = Self { nodes, text, outgoing: true, ..Self::default() };
        document.append(super::document::NONE, Span::default(), Token::Map(Children::NONE));
        document
    }

    pub fn root_entries(&mut self) -> Entries<'_> {
        Entries { document: self, id: ROOT, depth: 1 }
    }

    /// Makes the entries of the root's only entry the root's own.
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
