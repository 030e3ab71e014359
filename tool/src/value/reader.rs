//! Access to one validated value, for [`Input::read`](crate::Input::read).

use std::fmt;
use std::str::FromStr;

use super::Value;
use super::document::{Document, NodeId, Token};

/// A validated value, as it is passed to [`Input::read`](crate::Input::read).
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(crate) document: &'a Document,
    pub(crate) id: NodeId,
}

/// The error of [`Input::read`](crate::Input::read). Create it with [`Reader::invalid`].
#[derive(Debug)]
pub struct Invalid(pub(crate) Box<(NodeId, String)>);

impl<'a> Reader<'a> {
    /// Creates the error that refuses this value. The message should say what was expected.
    #[cold]
    pub fn invalid(self, message: impl fmt::Display) -> Invalid {
        Invalid(Box::new((self.id, message.to_string())))
    }

    /// Returns the value as a string.
    ///
    /// # Errors
    ///
    /// If the value is not a string.
    #[inline]
    pub fn text(self) -> Result<&'a str, Invalid> {
        match self.token() {
            Token::Text(span) => Ok(self.document.str(span)),
            _ => Err(self.invalid("expected a string")),
        }
    }

    /// Parses the value from a string.
    ///
    /// # Errors
    ///
    /// If the value is not a string, or if `T`'s parser fails.
    pub fn parse<T: FromStr<Err: fmt::Display>>(self) -> Result<T, Invalid> {
        self.text()?.parse().map_err(|error| self.invalid(error))
    }

    #[doc(hidden)]
    #[inline]
    pub fn field(self, name: &str) -> Self {
        Self { id: self.document.entry(self.id, name), ..self }
    }

    #[doc(hidden)]
    pub fn form(self) -> Option<usize> {
        self.document.marks().forms.get(&self.id).copied()
    }

    #[doc(hidden)]
    pub fn unknown_variant(self) -> Invalid {
        self.invalid("expected one of the choices")
    }

    /// The entries of a map that belong to none of its named fields.
    pub(crate) fn unlisted(self) -> impl Iterator<Item = Self> {
        self.children().filter(move |entry| self.document.marks().unlisted.contains_key(&entry.id))
    }

    pub(crate) fn to_value(self) -> Value {
        self.document.value(self.id)
    }

    #[inline]
    pub(crate) fn token(self) -> Token {
        self.document.token(self.id)
    }

    #[inline]
    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.document.children(self.id).map(move |(id, _)| Self { id, ..self })
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reader").field(&self.document.path(self.id)).finish()
    }
}
