//! The trait for the types that a tool can take.

use super::describe::tables::Tables;
use super::{Invalid, Reader, Value};
use crate::definition::{Field, Kind};

/// A type that a tool can take. [Derive it](derive@crate::Input) for your own structs and enums.
///
/// It is implemented for integers, floats, `bool`, `String`, `PathBuf`, `Option`, `Box`, `Vec`,
/// sets, arrays, maps with `String` keys, [`Value`], serde_json's `Value` and `Map`, and [`Ref`](crate::Ref), and by
/// feature for the types of `uuid`, `url`, `jiff`, `chrono`, `rust_decimal` and `indexmap`. A parameter can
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
    /// The type that callers send. It determines the schema and which constraints apply.
    type Base: Input;

    /// Converts a value that is already a valid `Base`.
    ///
    /// # Errors
    ///
    /// If the value is not a valid `Self`. The caller sees the message, with the value's path.
    fn read(value: Reader<'_>) -> Result<Self, Invalid>;

    /// The inverse of [`read`](Self::read). It is used for defaults and examples.
    fn to_value(&self) -> Value;

    #[doc(hidden)]
    const OPTIONAL: bool = false;

    /// False if the type is known to be neither a struct nor a map. For other types, `Builder::build` checks
    /// whether they can be flattened.
    #[doc(hidden)]
    const MAY_FLATTEN: bool = true;

    /// Whether this type fits in one field of a form that a person fills in. This constant is read only from
    /// `Base` types.
    #[doc(hidden)]
    const IS_FORM_FIELD: bool = false;

    /// Whether a person can be asked for this type in one form. This constant is read only from `Base` types.
    #[doc(hidden)]
    const IS_FORM: bool = Self::IS_FORM_FIELD;

    /// Whether a form can hold this type as a field of a struct.
    #[doc(hidden)]
    const FITS_IN_FORM: bool = <Self::Base as Input>::IS_FORM_FIELD;

    /// Reads a flattened value, whose fields are among the entries of `parent`.
    #[doc(hidden)]
    #[inline]
    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        Self::read(parent)
    }

    #[doc(hidden)]
    fn describe(tables: &mut Tables) -> Field {
        // The validator calls a hand-written `read`, so that its error is reported with the other validation errors.
        let base = <Self::Base as Input>::describe(tables).constant_type_default(false);
        tables.with_parser::<Self>(base, parse::<Self>)
    }

    #[doc(hidden)]
    #[inline]
    fn to_entry(&self, name: &str) -> Option<(String, Value)> {
        Some((name.to_owned(), self.to_value()))
    }
}

/// The [`Parser`](super::describe::tables::Parser) of `T`.
pub(crate) fn parse<T: Input>(
    value: Reader<'_>,
    parsed: Option<&mut Value>,
) -> Result<(), Invalid> {
    T::read(value).map(|value| parsed.into_iter().for_each(|parsed| *parsed = value.to_value()))
}

/// The type of a documented parameter: an [`Input`], or a borrowed string.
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
    const MAY_FLATTEN: bool = false;
    const CAN_ASK: bool = true;
    fn describe(tables: &mut Tables) -> Field;
    fn read(value: Reader<'a>) -> Result<Self, Invalid>;

    fn read_flattened(parent: Reader<'a>) -> Result<Self, Invalid> {
        Self::read(parent)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Input> Argument<'_> for T {
    type Base = T::Base;
    const MAY_FLATTEN: bool = T::MAY_FLATTEN;
    const CAN_ASK: bool = <T::Base as Input>::IS_FORM;

    fn describe(tables: &mut Tables) -> Field {
        <T as Input>::describe(tables)
    }

    #[inline]
    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        <T as Input>::read(value)
    }

    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        <T as Input>::read_flattened(parent)
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Argument<'a> for &'a str {
    type Base = String;

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::String).constant_type_default(true)
    }

    fn read(value: Reader<'a>) -> Result<Self, Invalid> {
        value.text()
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Argument<'a> for Option<&'a str> {
    type Base = Option<String>;

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::String).optional()
    }

    fn read(value: Reader<'a>) -> Result<Self, Invalid> {
        Ok(value.text().ok())
    }
}

/// Builds the result of [`Input::to_value`] for a derived struct. An entry without a name is flattened.
pub fn record(entries: &[Option<(String, Value)>]) -> Value {
    let entries = entries.iter().flatten().flat_map(|entry| match entry {
        (name, Value::Map(flattened)) if name.is_empty() => flattened,
        _ => std::slice::from_ref(entry),
    });
    Value::Map(entries.cloned().collect())
}

/// Reads the value of a derived enum of integers.
pub fn integer(value: Reader<'_>) -> Option<i128> {
    value.token().as_integer()
}

/// Builds the entry that names the variant of a derived enum.
pub fn tag(tag: &str, variant: &str) -> Option<(String, Value)> {
    Some((tag.to_owned(), variant.into()))
}
