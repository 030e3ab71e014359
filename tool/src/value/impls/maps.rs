//! [`Input`] and [`Output`] for the types whose keys are not fixed: maps and free-form values.
//!
//! When one of these is flattened, it receives the entries that belong to no named field.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use serde_json::Value as Json;

use crate::definition::{Field, Kind};
use crate::value::{Input, Invalid, Output, Reader, Tables, Value, Writer};

fn read_entries<'a, T: Input, M: FromIterator<(String, T)>>(
    entries: impl Iterator<Item = Reader<'a>>,
) -> Result<M, Invalid> {
    entries.map(|entry| Ok((entry.document.key(entry.id).to_owned(), T::read(entry)?))).collect()
}

macro_rules! dictionary {
    ($item:ty, $ty:ty, input: [$($input:tt)*], output: [$($output:tt)*]) => {
        #[diagnostic::do_not_recommend]
        impl<$($input)*> Input for $ty {
            type Base = BTreeMap<String, <$item as Input>::Base>;

            fn read(value: Reader<'_>) -> Result<Self, Invalid> {
                read_entries(value.children())
            }

            fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
                read_entries(parent.unlisted())
            }

            fn to_value(&self) -> Value {
                Value::map(self.iter().map(|(key, value)| (key, value.to_value())))
            }

            fn describe(tables: &mut Tables) -> Field {
                Field::new(Kind::Dictionary(<$item as Input>::describe(tables).into_item())).constant_type_default(true)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($output)*> Output for $ty {
            type Base = BTreeMap<String, <$item as Output>::Base>;

            fn write(&self, out: Writer<'_>) {
                let mut map = out.map();
                self.iter().for_each(|(key, value)| value.write(map.entry(key)));
            }

            fn describe(tables: &mut Tables) -> Field {
                Field::new(Kind::Dictionary(<$item as Output>::describe(tables).into_item())).constant_type_default(true)
            }
        }
    };
}

dictionary!(T, BTreeMap<String, T>, input: [T: Input], output: [T: Output]);
dictionary!(T, HashMap<String, T, S>, input: [T: Input, S: BuildHasher + Default], output: [T: Output, S]);
dictionary!(Json, serde_json::Map<String, Json>, input: [], output: []);
#[cfg(feature = "indexmap")]
dictionary!(T, indexmap::IndexMap<String, T, S>, input: [T: Input, S: BuildHasher + Default], output: [T: Output, S]);

#[diagnostic::do_not_recommend]
impl Input for Value {
    type Base = Self;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        Ok(value.to_value())
    }

    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        read_entries(parent.unlisted()).map(Self::Map)
    }

    fn to_value(&self) -> Value {
        self.clone()
    }

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::Any)
    }
}

#[diagnostic::do_not_recommend]
impl Output for Value {
    type Base = Self;

    fn write(&self, out: Writer<'_>) {
        out.value(self);
    }

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::Any)
    }
}

#[diagnostic::do_not_recommend]
impl Input for Json {
    type Base = Self;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        // An entity becomes its id here, so an unsaved entity, which has no id, would be lost.
        let entities = value.document.entities_within(value.id).into_iter();
        let mut entities = entities.map(|(_, index)| &value.document.entities[index]);
        match entities.find(|entity| entity.id().is_none()) {
            Some(unsaved) => {
                Err(value
                    .invalid(format!("this {} is not saved yet; save it first", unsaved.noun())))
            }
            None => Ok(value.to_value().to_json()),
        }
    }

    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        read_entries(parent.unlisted()).map(Self::Object)
    }

    fn to_value(&self) -> Value {
        self.into()
    }

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::Any)
    }
}

#[diagnostic::do_not_recommend]
impl Output for Json {
    type Base = Self;

    fn write(&self, out: Writer<'_>) {
        out.value(&self.into());
    }

    fn describe(_: &mut Tables) -> Field {
        Field::new(Kind::Any)
    }
}
