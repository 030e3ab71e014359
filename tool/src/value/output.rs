//! The trait for the types that a tool can return.

use super::describe::tables::Tables;
use super::writer::{Entries, Writer};
use crate::definition::Field;

/// A type that a tool can return. [Derive it](derive@crate::Output) for your own structs and enums.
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
    /// The type that callers receive. It determines the schema and which constraints apply.
    type Base: Output;

    /// Writes `self` as a `Base`.
    fn write(&self, out: Writer<'_>);

    /// False if the type is known to be neither a struct nor a map. For other types, `Builder::build` checks
    /// whether they can be flattened.
    #[doc(hidden)]
    const MAY_FLATTEN: bool = true;

    #[doc(hidden)]
    fn describe(tables: &mut Tables) -> Field {
        Self::Base::describe(tables).constant_type_default(false)
    }

    #[doc(hidden)]
    #[inline]
    fn write_entry(&self, name: &str, map: &mut Entries<'_>) {
        self.write(map.entry(name));
    }
}
