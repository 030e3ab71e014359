//! [`Input`] and [`Output`] for options, boxes and lists.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use crate::definition::{Field, Kind};
use crate::value::writer::Entries;
use crate::value::{Input, Invalid, Output, Reader, Tables, Token, Value, Writer};

#[diagnostic::do_not_recommend]
impl<T: Input> Input for Option<T> {
    type Base = Option<T::Base>;

    const OPTIONAL: bool = true;
    const MAY_FLATTEN: bool = false;
    const IS_FORM_FIELD: bool = T::IS_FORM_FIELD && !T::OPTIONAL;
    const IS_FORM: bool = T::IS_FORM && !T::OPTIONAL;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        match value.token() {
            Token::Absent => Ok(None),
            Token::Null if !T::OPTIONAL => Ok(None),
            _ => T::read(value).map(Some),
        }
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn to_entry(&self, name: &str) -> Option<(String, Value)> {
        Some((name.to_owned(), self.as_ref()?.to_value()))
    }

    fn describe(tables: &mut Tables) -> Field {
        T::describe(tables).optional()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output> Output for Option<T> {
    type Base = Option<T::Base>;

    const MAY_FLATTEN: bool = T::MAY_FLATTEN;

    fn write(&self, out: Writer<'_>) {
        match self {
            Some(value) => value.write(out),
            None => out.put(Token::Null),
        }
    }

    fn write_entry(&self, name: &str, map: &mut Entries<'_>) {
        if let Some(value) = self {
            value.write(map.entry(name));
        }
    }

    fn describe(tables: &mut Tables) -> Field {
        T::describe(tables).optional()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Input> Input for Box<T> {
    type Base = T::Base;

    const OPTIONAL: bool = T::OPTIONAL;
    const MAY_FLATTEN: bool = T::MAY_FLATTEN;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        T::read(value).map(Box::new)
    }

    fn read_flattened(parent: Reader<'_>) -> Result<Self, Invalid> {
        T::read_flattened(parent).map(Box::new)
    }

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn describe(tables: &mut Tables) -> Field {
        T::describe(tables)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output> Output for Box<T> {
    type Base = T::Base;

    const MAY_FLATTEN: bool = T::MAY_FLATTEN;

    fn write(&self, out: Writer<'_>) {
        T::write(self, out);
    }

    fn describe(tables: &mut Tables) -> Field {
        T::describe(tables)
    }
}

fn read_items<T: Input>(list: Reader<'_>) -> Result<Vec<T>, Invalid> {
    let Token::List(children) = list.token() else { return Err(list.invalid("expected a list")) };
    let mut items = Vec::with_capacity(children.len as usize);
    for item in list.children() {
        items.push(T::read(item)?);
    }
    Ok(items)
}

fn list(item: Field) -> Field {
    Field::new(Kind::List(item.into_item())).constant_type_default(true)
}

fn set(item: Field) -> Field {
    let mut field = list(item);
    field.constraints.unique = true;
    field
}

fn array<const N: usize>(item: Field) -> Field {
    let is_constant = item.has_constant_type_default;
    let mut field = list(item).constant_type_default(is_constant);
    (field.constraints.min_items, field.constraints.max_items) = (Some(N), Some(N));
    field
}

macro_rules! lists {
    ($([$($generics:tt)*] $ty:ty, [$($bounds:tt)*], $describe:expr, |$value:ident| $read:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Input, $($generics)*> Input for $ty where $($bounds)* {
            type Base = Vec<T::Base>;

            const MAY_FLATTEN: bool = false;

            fn read($value: Reader<'_>) -> Result<Self, Invalid> {
                $read
            }

            fn to_value(&self) -> Value {
                self.iter().map(T::to_value).collect()
            }

            fn describe(tables: &mut Tables) -> Field {
                $describe(T::describe(tables))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Output, $($generics)*> Output for $ty {
            type Base = Vec<T::Base>;

            const MAY_FLATTEN: bool = false;

            fn write(&self, out: Writer<'_>) {
                out.list(self, T::write);
            }

            fn describe(tables: &mut Tables) -> Field {
                $describe(T::describe(tables))
            }
        }
    )*};
}

lists! {
    [] Vec<T>, [], list, |value| read_items(value);
    [] BTreeSet<T>, [T: Ord], set, |value| value.children().map(T::read).collect();
    [S] HashSet<T, S>, [T: Eq + Hash, S: BuildHasher + Default], set,
        |value| value.children().map(T::read).collect();
    [const N: usize] [T; N], [], array::<N>,
        |value| read_items(value)?.try_into().map_err(|_| value.invalid("expected an array"));
}
