//! [`Json`], which lets a tool take and return the types of serde and schemars.

mod deserializer;
mod unpublished;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, PoisonError, RwLock};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::deserializer::{Probe, deserialize};
use super::import::{Source, import};
use crate::definition::{Field, Key, Kind, Members};
use crate::value::marker::Fields;
use crate::value::{Definition, Invalid, ROOT, Reader, Tables, Writer};
use crate::{Input, Output, Value};

/// An input or output of any type that has schemars' `JsonSchema`, in serde's wire form.
///
/// The type's schema is [imported](crate::DynamicTool::input_schema), so the value is validated and
/// repaired before serde reads it, and subscribers and dialects apply as for any other type. With
/// `#[input(flatten)]`, the fields of `T` are the tool's inputs, as with rmcp's `Parameters<T>`.
///
/// ```standalone_crate
/// use tool::{Json, Runtime, tool};
///
/// #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
/// struct Loan {
///     /// How long the loan lasts.
///     #[serde(alias = "length")]
///     #[schemars(range(max = 28))]
///     days: u8,
/// }
///
/// /// Doubles the length of a loan.
/// #[tool]
/// fn extend(#[input(flatten)] Json(loan): Json<Loan>) -> Json<Loan> {
///     Json(Loan { days: loan.days.min(14) * 2 })
/// }
///
/// # #[tokio::main]
/// # async fn main() -> tool::Result<()> {
/// let call = Runtime::builder().build()?.call("extend");
/// assert_eq!(call.clone().input("length", 7).execute().await?.json(), r#"{"days":14}"#);
/// assert!(call.input("days", 29).execute().await.is_err());
/// # Ok(())
/// # }
/// ```
///
/// - Each field that becomes an input or output of the tool needs a doc comment. Nested fields do not.
/// - A key that the schema does not list is passed to serde, because it may be an alias. It is
///   refused if serde would ignore it. A value sent under an alias is validated, except within an
///   untagged enum, where only serde checks it. serde must be able to read the value before any repair.
/// - Subscribers see an aliased input under its declared name. They see an aliased field within an
///   input under the key that was sent.
/// - schemars does not publish the aliases of a variant or `#[serde(other)]`, so values that rely on them are
///   refused. An alias is also refused for a required field of an untagged enum or of a struct with a
///   flattened map.
/// - Only a struct or a map can be flattened, and not a struct that itself has a flattened enum.
/// - The fields of a returned struct are the tool's outputs. Any other type, including a struct with
///   no fields or with a flattened enum, is one output named `result`.
/// - If serde refuses a value, the call fails as invalid input.
/// - Give defaults with `#[serde(default)]`. `#[input(default)]` and `examples` do not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<T>(pub T);

impl<T> Deref for Json<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Json<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema> Input for Json<T> {
    type Base = Self;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        read(value, None).map(Self)
    }

    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        read(parent, Some(&definition::<T>(Source::Deserialize))).map(Self)
    }

    /// Returns null, because `T` need not be `Serialize`.
    fn to_value(&self) -> Value {
        Value::Null
    }

    fn describe(tables: &mut Tables) -> Field {
        let (mut field, key) =
            (tables.include(&definition::<T>(Source::Deserialize)), Key::of::<T>());
        if let Kind::Record(Members::Inline(members)) = &mut field.kind {
            for member in Arc::make_mut(members) {
                Field::edit(member).hooks.alias_resolver = Some(key);
            }
            tables.alias_resolvers.insert(key, resolve_alias::<T>);
        }
        field
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Output for Json<T> {
    type Base = Self;

    fn write(&self, out: Writer<'_>) {
        out.serialize(&self.0);
    }

    fn describe(tables: &mut Tables) -> Field {
        tables.include(&definition::<T>(Source::Serialize))
    }
}

#[diagnostic::do_not_recommend]
impl<T> Fields for Json<T> {}

/// Reads a `T` from `value`. If `T` is flattened into `value`, `own` is the definition of `T`.
fn read<T: DeserializeOwned + JsonSchema>(
    value: Reader<'_>,
    own: Option<&Definition>,
) -> Result<T, Invalid> {
    let run = |own| {
        deserialize(value, own, None)
            .map_err(|error| Reader { id: error.id.unwrap_or(value.id), ..value }.invalid(error))
    };
    if !value.document.marks().unlisted.values().any(|is_unpublished| *is_unpublished) {
        return run(own);
    }
    let definition = definition::<T>(Source::Deserialize);
    // A value at the root is flattened too, although `own` is `None`: a flattened value that is a tool's only
    // input is read without `read_flattened`.
    let own = own.or((value.id == ROOT).then_some(&definition));
    let result = run(own)?;
    let probe = |probe| deserialize::<T>(value, own, Some(probe)).map(drop);
    unpublished::check(value, &definition, &probe)?;
    Ok(result)
}

fn resolve_alias<T: DeserializeOwned>(entry: Reader<'_>) -> Option<&'static str> {
    let inputs = Reader { id: ROOT, ..entry };
    deserialize::<T>(inputs, None, Some(Probe::Repeated(entry.id))).err()?.repeated
}

/// Returns the imported schema of `T`. It is imported only once.
fn definition<T: JsonSchema>(source: Source) -> Definition {
    static IMPORTED: RwLock<BTreeMap<(Key, Source), Definition>> = RwLock::new(BTreeMap::new());
    let key = (Key::of::<T>(), source);
    if let Some(known) = IMPORTED.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
        return known.clone();
    }
    let settings = SchemaSettings::draft2020_12();
    let settings = if source == Source::Serialize { settings.for_serialize() } else { settings };
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let definition = import(schema.as_value(), source, false);
    IMPORTED
        .write()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(key)
        .or_insert(definition)
        .clone()
}
