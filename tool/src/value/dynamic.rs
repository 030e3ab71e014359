//! An owned JSON value that can also hold entities.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;

use serde::{Serialize, Serializer};

use super::{AnyEntity, Entity, Ref};
use crate::definition::Number;

/// JSON that keeps the order of its keys and can hold entities. Subscribers read and write these.
///
/// Most Rust values convert into it, as does a `serde_json::Value`. It prints as compact JSON,
/// and with `{:#}` as indented JSON.
///
/// ```
/// let order: tool::Value = r#"{"sku":"B7","sizes":[38,39]}"#.parse()?;
/// assert_eq!(order["sizes"][1].as_i64(), Some(39));
/// assert_eq!(order.to_string(), r#"{"sku":"B7","sizes":[38,39]}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `null`
    #[default]
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number written without a fraction or an exponent.
    Integer(i128),
    /// Any other number.
    Float(f64),
    /// A string.
    String(String),
    /// An array.
    List(Vec<Value>),
    /// An object's entries, in order.
    Map(Vec<(String, Value)>),
    /// An entity. In JSON it is written as its token if it has one, and otherwise as its id.
    Entity(Box<AnyEntity>),
}

impl Value {
    /// JavaScript's `Number.MAX_SAFE_INTEGER`. A sender may already have rounded a larger integer.
    pub const MAX_SAFE_INTEGER: i128 = (1 << 53) - 1;

    /// Creates a map with these entries.
    pub fn map<K: Into<String>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    /// The entry with this key, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.iter().find(|(known, _)| known == key).map(|(_, value)| value)
    }

    /// The entry with this key, mutably, if this is a map.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter_mut().find(|(known, _)| known == key).map(|(_, value)| value)
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(bool) = self { Some(*bool) } else { None }
    }

    /// The integer, if this is one and fits. As in JSON Schema, `5.0` counts as an integer.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_integer()?.try_into().ok()
    }

    fn as_integer(&self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(*integer),
            Self::Float(float) => exact_integer(*float),
            _ => None,
        }
    }

    /// The integer, if this is one and fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_integer()?.try_into().ok()
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Float(float) => Some(*float),
            _ => None,
        }
    }

    /// The string, if this is one. An entity does not count as a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&[(String, Self)]> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    /// The entity, if this holds an `E`.
    pub fn as_entity<E: Entity>(&self) -> Option<Ref<E>> {
        if let Self::Entity(entity) = self { entity.downcast() } else { None }
    }

    /// Converts this to a `serde_json::Value`, which may sort the keys.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Returns a canonical form, in which keys are sorted and `1.0` becomes `1`. Values that JSON Schema
    /// considers equal have equal canonical forms.
    pub fn canonical(&self) -> serde_json::Value {
        match self {
            Self::Float(float) if float.fract() == 0.0 && float.abs() < 1e19 => {
                Self::Integer(*float as i128).to_json()
            }
            Self::List(items) => items.iter().map(Self::canonical).collect(),
            Self::Map(entries) => {
                let sorted: BTreeMap<_, _> =
                    entries.iter().map(|(key, it)| (key, it.canonical())).collect();
                sorted.into_iter().collect()
            }
            other => other.to_json(),
        }
    }

    /// The depth to which lists and maps are nested.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Self::Map(entries) => 1 + entries.iter().map(|(_, v)| v.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }
}

/// The integer that a float equals. JSON Schema counts `5.0` as an integer, but from 2^53 on, a
/// float may differ from the number that was written.
#[inline]
pub(super) fn exact_integer(float: f64) -> Option<i128> {
    let is_exact = float.fract() == 0.0 && float.abs() <= Value::MAX_SAFE_INTEGER as f64;
    if is_exact { Some(float as i128) } else { None }
}

/// Returns a map's entry, or null if there is none.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

/// Returns a list's item, or null if there is none.
impl Index<usize> for Value {
    type Output = Self;

    fn index(&self, position: usize) -> &Self {
        self.as_list().and_then(|items| items.get(position)).unwrap_or(&Self::Null)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write =
            if f.alternate() { serde_json::to_string_pretty } else { serde_json::to_string };
        f.write_str(&write(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(bool) => out.serialize_bool(*bool),
            Self::Integer(integer) => match (self.as_i64(), self.as_u64()) {
                (Some(signed), _) => out.serialize_i64(signed),
                (_, Some(unsigned)) => out.serialize_u64(unsigned),
                _ => out.serialize_f64(*integer as f64),
            },
            Self::Float(float) => out.serialize_f64(*float),
            Self::String(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Map(entries) => out.collect_map(entries.iter().map(|(key, value)| (key, value))),
            Self::Entity(entity) => entity.wire().serialize(out),
        }
    }
}

macro_rules! value_from {
    ($($($ty:ty),+ => |$from:ident| $value:expr;)*) => {$($(
        impl From<$ty> for Value {
            fn from($from: $ty) -> Self {
                $value
            }
        }
    )+)*};
}

value_from! {
    bool => |bool| Self::Bool(bool);
    i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |integer| Self::Integer(integer as i128);
    f64 => |float| Self::Float(float);
    // A plain cast would turn 0.1 into 0.10000000149011612.
    f32 => |float| Self::Float(float.to_string().parse().unwrap_or(f64::NAN));
    String => |text| Self::String(text);
    &String, &str => |text| Self::String(text.to_owned());
    AnyEntity => |entity| Self::Entity(Box::new(entity));
    serde_json::Value => |json| Self::from(&json);
    Number => |number| match number {
        Number::Integer(integer) => Self::Integer(integer),
        Number::Float(float) => Self::Float(float),
    };
    &serde_json::Value => |json| match json {
        serde_json::Value::Null => Self::Null,
        serde_json::Value::Bool(bool) => Self::Bool(*bool),
        serde_json::Value::Number(number) => match number.as_i128() {
            Some(integer) => Self::Integer(integer),
            None => Self::Float(number.as_f64().unwrap_or(f64::NAN)),
        },
        serde_json::Value::String(text) => text.into(),
        serde_json::Value::Array(items) => items.iter().collect(),
        serde_json::Value::Object(entries) => Self::map(entries),
    };
}

impl<E: Entity> From<Ref<E>> for Value {
    fn from(entity: Ref<E>) -> Self {
        AnyEntity::from(entity).into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
