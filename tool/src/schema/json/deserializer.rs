//! Lets serde read a validated value.

use std::fmt;

use serde::de::value::{
    BorrowedStrDeserializer, MapAccessDeserializer, MapDeserializer, SeqDeserializer,
};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use crate::definition::constraints::one_of;
use crate::value::{Definition, NodeId, Reader, Token};

/// Deserializes `value`. If `T` is flattened into `value`, `own` is the definition of `T`, which selects the
/// entries that belong to `T`.
pub(super) fn deserialize<T: DeserializeOwned>(
    value: Reader<'_>,
    own: Option<&Definition>,
    probe: Option<Probe>,
) -> Result<T, Error> {
    T::deserialize(Node { value, own, probe })
}

/// A change to one entry of a map, which reveals what serde does with that entry.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// The entry is given twice. If it is for a field, serde's error names that field.
    Repeated(NodeId),
    /// No type can read the entry's value. If serde still succeeds, it ignores the entry.
    Unreadable(NodeId),
}

#[derive(Debug)]
pub(super) struct Error {
    /// The innermost value that was being read.
    pub id: Option<NodeId>,
    message: String,
    /// The field that was given twice, if that is the error.
    pub repeated: Option<&'static str>,
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { id: None, message: message.to_string(), repeated: None }
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self { repeated: Some(field), ..Self::custom(format_args!("duplicate field `{field}`")) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Copy)]
struct Node<'a, 'de> {
    value: Reader<'de>,
    own: Option<&'a Definition>,
    probe: Option<Probe>,
}

impl<'de> Node<'_, 'de> {
    #[inline]
    fn key(self) -> &'de str {
        self.value.document.key(self.value.id)
    }

    fn is_unpublished(self) -> bool {
        self.value.document.marks().unlisted.get(&self.value.id) == Some(&true)
    }

    fn is_unreadable(self) -> bool {
        self.probe == Some(Probe::Unreadable(self.value.id))
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let children = self.value.children().map(move |value| Self { value, own: None, ..self });
        children.filter(move |child| {
            self.own.is_none_or(|Definition { field, tables }| {
                if !self.value.document.marks().unlisted.contains_key(&child.value.id) {
                    return tables.fields(field).iter().any(|it| it.name == child.key());
                }
                child.is_unpublished() || tables.rest(field).is_none_or(|it| !it.policy.locked)
            })
        })
    }

    fn entries(self) -> MapDeserializer<'de, impl Iterator<Item = (Key<'de>, Self)>, Error> {
        // The repeated entry comes first, so that serde reports the duplicate field before any error in another entry.
        let repeated = match self.probe {
            Some(Probe::Repeated(id)) => self.value.children().find(|child| child.id == id),
            _ => None,
        };
        let repeated = repeated.map(|value| Self { value, own: None, ..self });
        let entries = repeated.into_iter().chain(repeated).chain(self.children());
        MapDeserializer::new(entries.map(|child| (Key(child.key()), child)))
    }

    fn locate<T>(self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| Error { id: error.id.or(Some(self.value.id)), ..error })
    }
}

impl<'de> Deserializer<'de> for Node<'_, 'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let token = self.value.token();
        self.locate(match (token, token.as_integer()) {
            // No type that JSON can hold accepts bytes that are not UTF-8.
            _ if self.is_unreadable() => visitor.visit_bytes(&[0xff]),
            (Token::Absent | Token::Null, _) => visitor.visit_unit(),
            (Token::Bool(bool), _) => visitor.visit_bool(bool),
            (Token::Unsigned(integer), _) => visitor.visit_u64(integer),
            (Token::Signed(integer), _) => visitor.visit_i64(integer),
            // JSON Schema counts `3.0` as an integer, but serde does not.
            (Token::Float(_), Some(integer)) => visitor.visit_i64(integer as i64),
            (Token::Float(float) | Token::Rounded(float), _) => visitor.visit_f64(float),
            (Token::Text(span), _) => visitor.visit_borrowed_str(self.value.document.str(span)),
            (Token::Entity(_), _) => Err(de::Error::custom("expected JSON, got an entity")),
            (Token::List(_), _) => SeqDeserializer::new(self.children()).deserialize_any(visitor),
            (Token::Map(_), _) => self.entries().deserialize_any(visitor),
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Token::Map(_) = self.value.token() else { return self.deserialize_any(visitor) };
        // `fields` includes the aliases.
        let is_unknown = |child: &Self| child.is_unpublished() && !fields.contains(&child.key());
        if !self.value.document.marks().unlisted.is_empty()
            && let Some(unknown) = self.children().find(is_unknown)
        {
            // Only fields without a value are suggested. This keeps locked inputs hidden, because their
            // values are already filled in.
            let names: Vec<_> = match self.own {
                Some(own) => own.fields().iter().map(|field| field.name.as_str()).collect(),
                None => fields.to_vec(),
            };
            let is_missing = |name: &&str| self.children().all(|child| child.key() != *name);
            let mut missing = names.into_iter().filter(is_missing).peekable();
            let message = match missing.peek() {
                Some(_) => format!("unknown name; expected {}", one_of(missing)),
                None => "unknown name".to_owned(),
            };
            return unknown.locate(Err(de::Error::custom(message)));
        }
        self.locate(self.entries().deserialize_any(visitor))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.token() {
            Token::Absent | Token::Null if !self.is_unreadable() => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.locate(visitor.visit_newtype_struct(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.locate(match (self.value.text(), self.value.token(), self.children().nth(1)) {
            (Ok(name), ..) if !self.is_unreadable() => {
                visitor.visit_enum(BorrowedStrDeserializer::new(name))
            }
            (_, Token::Map(_), None) => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries()))
            }
            (_, Token::Map(_), _) => Err(de::Error::custom("expected a map with only one key")),
            _ => self.deserialize_any(visitor),
        })
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Node<'_, 'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A map's key. As in serde_json, it can also be read as a number, a boolean or an enum.
#[derive(Clone, Copy)]
struct Key<'de>(&'de str);

macro_rules! parse_as_json {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let mut json = serde_json::Deserializer::from_str(self.0);
            let parsed = json.$method(visitor).and_then(|value| json.end().map(|()| value));
            parsed.map_err(|_| de::Error::custom(format_args!("{:?} is not a valid key", self.0)))
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    parse_as_json! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_i128 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_u128
    }

    forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Key<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
