//! The types that a tool's function may return, and how they become a document of outputs.

use std::any::Any;
use std::sync::OnceLock;

use super::describe::tables::Tables;
use super::document::{Document, ROOT};
use super::parse::MAX_DEPTH;
use super::{Media, Output, Value};
use crate::definition::Field;
use crate::{Error, ErrorKind, Result};

/// A tool's outputs together with a message or attachments.
///
/// The default message is "LABEL succeeded.", with the tool's label.
///
/// ```
/// /// Empties the cache.
/// #[tool::tool]
/// fn clear_cache() -> tool::Reply<()> {
///     tool::Reply::new(()).message("The cache is empty.")
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply<T> {
    /// The outputs.
    pub value: T,
    /// The message, if one was set.
    pub message: Option<String>,
    /// The attachments.
    pub media: Vec<Media>,
}

impl<T> Reply<T> {
    /// Creates a reply with no message or attachments.
    pub fn new(value: T) -> Self {
        Self { value, message: None, media: Vec::new() }
    }

    /// Sets the message. Every invoker receives it.
    #[must_use]
    pub fn message(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }

    /// Attaches an image, a sound or a file.
    #[must_use]
    pub fn attach(mut self, media: Media) -> Self {
        self.media.push(media);
        self
    }
}

impl From<Value> for Reply<Value> {
    fn from(value: Value) -> Self {
        Self::new(value)
    }
}

/// What a tool returned. A function's value is written under the name `result`.
pub struct Returned(pub(crate) Box<Results>);

/// Everything that a call produces. It is boxed once, so that passing it on is cheap.
#[derive(Default)]
pub(crate) struct Results {
    pub outputs: Document,
    pub message: Option<String>,
    pub media: Vec<Media>,
    /// The value that the function returned, for callers in Rust.
    pub typed: Option<Box<dyn Any + Send + Sync>>,
    pub hints: Vec<String>,
    /// The text that a subscriber set for models.
    pub text: Option<String>,
    pub json: OnceLock<String>,
    pub default_message: OnceLock<String>,
}

impl Returned {
    fn new(message: Option<String>, media: Vec<Media>) -> Self {
        Self(Box::new(Results {
            outputs: Document::outputs(),
            message,
            media,
            ..Results::default()
        }))
    }

    pub(crate) fn from_value(Reply { value, message, media }: Reply<Value>) -> Result<Self> {
        let mut returned = Self::new(message, media);
        match value {
            Value::Null => {}
            _ if value.depth() > MAX_DEPTH => {
                return Err(Error::new(ErrorKind::Internal, "the output is nested too deep"));
            }
            _ => returned.0.outputs.set(ROOT, &value),
        }
        Ok(returned)
    }

    fn write<T: Output>(value: &T, message: Option<String>, media: Vec<Media>) -> Self {
        let mut returned = Self::new(message, media);
        value.write_entry("result", &mut returned.0.outputs.root_entries());
        returned
    }
}

/// Gives the only output the name from `#[output(rename = "..")]`.
#[doc(hidden)]
pub fn rename_output(returned: Result<Returned>, name: &str) -> Result<Returned> {
    let mut returned = returned?;
    returned.0.outputs.rename_only_entry(name);
    Ok(returned)
}

/// A tool's return type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's output",
    label = "not an `Output`",
    note = "add `#[derive(tool::Output)]` to your own type, wrap an entity in `Ref`, and write a struct in place of a tuple",
    note = "a tool returns `T` or `Reply<T>`, or a `Result` of either whose error is `Into<tool::Error>`"
)]
#[doc(hidden)]
pub trait Return: Sized {
    type Value: Output + Send + Sync;
    type Base;
    const ATTACHES: bool = true;

    fn into_reply(self) -> Result<Reply<Self::Value>>;

    fn describe(tables: &mut Tables) -> Field {
        <Self::Value as Output>::describe(tables)
    }

    /// Writes the value, and also keeps it for a caller in Rust.
    fn keep(self) -> Result<Returned>
    where
        Self::Value: 'static,
    {
        let Reply { value, message, media } = self.into_reply()?;
        let mut returned = Returned::write(&value, message, media);
        returned.0.typed = Some(Box::new(value));
        Ok(returned)
    }

    /// Writes a value that borrows from the inputs, and so cannot be kept.
    fn lend(self) -> Result<Returned> {
        self.into_reply().map(|reply| Returned::write(&reply.value, reply.message, reply.media))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output + Send + Sync> Return for T {
    type Value = T;
    type Base = T::Base;
    const ATTACHES: bool = false;

    fn into_reply(self) -> Result<Reply<T>> {
        Ok(Reply::new(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output + Send + Sync> Return for Reply<T> {
    type Value = T;
    type Base = T::Base;

    fn into_reply(self) -> Result<Self> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Return, E: Into<Error>> Return for Result<R, E> {
    type Value = R::Value;
    type Base = R::Base;
    const ATTACHES: bool = R::ATTACHES;

    fn into_reply(self) -> Result<Reply<R::Value>> {
        self.map_err(Into::into)?.into_reply()
    }
}

#[diagnostic::do_not_recommend]
impl Return for Media {
    type Value = ();
    type Base = ();

    fn into_reply(self) -> Result<Reply<()>> {
        Ok(Reply::new(()).attach(self))
    }
}

#[diagnostic::do_not_recommend]
impl Return for Vec<Media> {
    type Value = ();
    type Base = ();

    fn into_reply(self) -> Result<Reply<()>> {
        Ok(Reply { media: self, ..Reply::new(()) })
    }
}
