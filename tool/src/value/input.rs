use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Value;
use super::document::{Document, NodeId, Token};
use crate::definition::InputDefinition;
use crate::definition::field::{Field, Kind};

/// A type that a tool can take. [Derive it](derive@crate::Input) for your own structs and enums.
///
/// It is implemented for integers, floats, `bool`, `String`, `PathBuf`, `Option`, `Box`, `Vec`,
/// sets, arrays, maps with `String` keys, `serde_json::Value` and [`Ref`](crate::Ref), and by
/// feature for the types of `uuid`, `url`, `jiff`, `chrono` and `rust_decimal`. A parameter can
/// also be `&str` or `Option<&str>`.
///
/// For a foreign type, implement it on a newtype:
///
/// ```
/// use tool::value::{Invalid, Reader};
///
/// struct Address(std::net::IpAddr);
///
/// impl tool::Input for Address {
///     type Base = String;
///
///     fn read(value: Reader<'_>) -> Result<Self, Invalid> {
///         value.parse().map(Self)
///     }
///
///     fn to_value(&self) -> tool::Value {
///         self.0.to_string().into()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's input",
    label = "not an `Input`",
    note = "add `#[derive(tool::Input)]` to your own type, wrap an entity in `Ref`, and write a struct in place of a tuple",
    note = "types from uuid, url, jiff, chrono and rust_decimal need the feature of that name; any other foreign type needs a newtype"
)]
pub trait Input: Sized {
    /// The type that this one travels as. It decides the schema and which constraints apply.
    type Base: Input;

    /// Makes `Self` of a value that is a valid `Base`.
    ///
    /// # Errors
    ///
    /// If the value is no `Self`. The caller sees the message, under the value's path.
    fn read(value: Reader<'_>) -> Result<Self, Invalid>;

    /// The value that reads as `self`, for defaults, examples and calls from Rust.
    fn to_value(&self) -> Value;

    #[doc(hidden)]
    const OPTIONAL: bool = false;

    #[doc(hidden)]
    fn describe() -> Field {
        let verify = const { &Verify(|value| Self::read(value).map(drop)) };
        Field { verify: Some(verify), ..<Self::Base as Input>::describe() }
    }

    #[doc(hidden)]
    #[inline]
    fn to_entry(&self, name: &str) -> Option<(String, Value)> {
        Some((name.to_owned(), self.to_value()))
    }
}

/// Tries a hand-written [`Input::read`], so that its complaint is reported with the others.
pub(super) struct Verify(pub fn(Reader<'_>) -> Result<(), Invalid>);

impl InputDefinition {
    /// An input of the type `T`.
    pub fn new<T: Input>(name: &str, description: impl Into<String>) -> Self {
        Self(Arc::new(T::describe().named(name, description.into())))
    }

    /// The same input, of the type `T` and without the old type's constraints and samples.
    #[must_use]
    pub fn with_type<T: Input>(&self) -> Self {
        Self(Arc::new(T::describe().in_place_of(&self.0)))
    }
}

/// A checked value, on its way into [`Input::read`].
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(crate) document: &'a Document,
    pub(crate) id: NodeId,
}

/// A value that [`Input::read`] refuses. Made by [`Reader::invalid`].
#[derive(Debug)]
pub struct Invalid(pub(crate) Box<(NodeId, String)>);

impl<'a> Reader<'a> {
    /// Refuses the value. Say what was expected.
    #[cold]
    pub fn invalid(self, message: impl fmt::Display) -> Invalid {
        Invalid(Box::new((self.id, message.to_string())))
    }

    /// The text.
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

    /// Parses the text.
    ///
    /// # Errors
    ///
    /// If the value is not a string, or with the message of `T`'s parser.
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
        self.document.forms.get(&self.id).copied()
    }

    #[doc(hidden)]
    pub fn unknown_variant(self) -> Invalid {
        self.invalid("expected one of the choices")
    }

    #[inline]
    pub(super) fn token(self) -> Token {
        self.document.token(self.id)
    }

    #[inline]
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.document.children(self.id).map(move |(id, _)| Self { id, ..self })
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reader").field(&self.document.path(self.id)).finish()
    }
}

/// A documented parameter: an [`Input`], or a borrowed text.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's input",
    label = "not an `Input`",
    note = "add `#[derive(tool::Input)]` to your own type, wrap an entity in `Ref`, and write a struct in place of a tuple",
    note = "types from uuid, url, jiff, chrono and rust_decimal need the feature of that name; any other foreign type needs a newtype",
    note = "only `&str` can be borrowed; take anything else by value, such as `Vec<T>` for `&[T]`",
    note = "`State<T>` and `&Context` take no doc comment; write a `//` comment instead"
)]
#[doc(hidden)]
pub trait Argument<'a>: Sized {
    type Base;
    fn describe() -> Field;
    fn read(value: Reader<'a>) -> Result<Self, Invalid>;
}

#[diagnostic::do_not_recommend]
impl<T: Input> Argument<'_> for T {
    type Base = T::Base;

    fn describe() -> Field {
        <T as Input>::describe()
    }

    #[inline]
    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        <T as Input>::read(value)
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Argument<'a> for &'a str {
    type Base = String;

    fn describe() -> Field {
        Field::new(Kind::String)
    }

    fn read(value: Reader<'a>) -> Result<Self, Invalid> {
        value.text()
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Argument<'a> for Option<&'a str> {
    type Base = Option<String>;

    fn describe() -> Field {
        Field::new(Kind::String).optional()
    }

    fn read(value: Reader<'a>) -> Result<Self, Invalid> {
        Ok(value.text().ok())
    }
}

/// A derived struct's [`Input::to_value`].
pub fn record(entries: &[Option<(String, Value)>]) -> Value {
    Value::Map(entries.iter().flatten().cloned().collect())
}

/// The entry that names a derived enum's variant.
pub fn tag(tag: &str, variant: &str) -> Option<(String, Value)> {
    Some((tag.to_owned(), variant.into()))
}
