//! The fields of an incoming JSON-RPC message, borrowed from its text and not yet validated.
//!
//! One pass reads any message and leaves each field as raw JSON. The module `request` then
//! validates the fields in the order that the protocol needs, and a call's arguments reach the
//! runtime unparsed.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::json::Verbatim;
use super::jsonrpc::Id;

/// A request, a notification or a response.
#[derive(Deserialize)]
pub(super) struct Envelope<'a, P = Object<Params<'a>>> {
    #[serde(borrow)]
    pub jsonrpc: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "keep_null")]
    pub id: Option<&'a RawValue>,
    pub method: Option<&'a RawValue>,
    pub params: Option<P>,
    #[serde(default, deserialize_with = "keep_null")]
    pub result: Option<&'a RawValue>,
    pub error: Option<&'a RawValue>,
}

/// The parameters of all methods together.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params<'a> {
    #[serde(borrow)]
    pub name: Option<&'a RawValue>,
    pub arguments: Option<&'a RawValue>,
    #[serde(rename = "_meta")]
    meta: Option<Object<Meta<'a>>>,
    pub cursor: Option<&'a RawValue>,
    pub protocol_version: Option<&'a RawValue>,
    pub capabilities: Option<&'a RawValue>,
    pub request_id: Option<&'a RawValue>,
    pub request_state: Option<&'a RawValue>,
    pub input_responses: Option<&'a RawValue>,
    pub level: Option<&'a RawValue>,
    pub uri: Option<&'a RawValue>,
    pub notifications: Option<&'a RawValue>,
    #[serde(rename = "ref")]
    pub reference: Option<&'a RawValue>,
    pub argument: Option<&'a RawValue>,
    pub context: Option<&'a RawValue>,
}

impl<'a> Params<'a> {
    pub fn meta(&self) -> Meta<'a> {
        self.meta.unwrap_or_default().0
    }
}

/// The entries of `_meta` that the server uses.
#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Meta<'a> {
    #[serde(borrow, rename = "io.modelcontextprotocol/protocolVersion")]
    pub version: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/clientCapabilities")]
    pub capabilities: Option<&'a RawValue>,
    #[serde(rename = "progressToken")]
    pub progress_token: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/logLevel")]
    pub log_level: Option<&'a RawValue>,
}

/// A struct that is read from a JSON object, or from `[]`, which is how PHP writes an empty map.
/// Other arrays are refused, although serde alone would read their items as the struct's fields.
#[derive(Clone, Copy, Default)]
pub(super) struct Object<T>(pub T);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData)).map(Self)
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<T, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => Ok(T::default()),
            Some(_) => Err(de::Error::invalid_type(Unexpected::Seq, &self)),
        }
    }
}

/// Reads `null` as `Some`, so that a null field differs from a missing one.
fn keep_null<'a, D: Deserializer<'a>>(value: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

/// Whether `raw` can be read as an [`Object`].
pub(super) fn is_object(raw: &RawValue) -> bool {
    raw.get().starts_with('{') || serde_json::from_str::<[(); 0]>(raw.get()).is_ok()
}

/// Returns the text of `raw`, if it is a JSON string.
pub(super) fn as_text(raw: Option<&RawValue>) -> Option<Cow<'_, str>> {
    let json = raw?.get();
    let content = json.strip_prefix('"')?.strip_suffix('"')?;
    if content.contains('\\') { serde_json::from_str(json).ok() } else { Some(content.into()) }
}

/// Returns `raw` as an id, if it is a string or an integer.
pub(super) fn as_id(raw: Option<&RawValue>) -> Option<Id> {
    let json = raw?.get();
    if json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return Some(Verbatim(json.to_owned()));
    }
    serde_json::to_string(&as_text(raw)?).ok().map(Verbatim)
}
