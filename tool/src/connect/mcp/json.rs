//! Serializes outgoing messages, parts of which are JSON already.
//!
//! A tool's outputs arrive as JSON text, and can be megabytes long. serde_json's `RawValue` would
//! embed that text too, but safe code can only make one by parsing the text again. [`Verbatim`]
//! avoids that pass.

use std::io;

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// Valid JSON text, which [`to_string`] copies to its output unchanged. Any other serializer would
/// write it as an array of bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Verbatim<T>(pub T);

impl<T: AsRef<str>> Serialize for Verbatim<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_ref().as_bytes())
    }
}

/// Writes compact JSON, and treats bytes as [`Verbatim`] text. MCP has no other use for bytes,
/// because it sends binary data as base64.
struct VerbatimFormatter;

impl Formatter for VerbatimFormatter {
    fn write_byte_array<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        out.write_all(json)
    }
}

/// Serializes a short message.
pub(super) fn to_string(message: &impl Serialize) -> String {
    to_string_with_capacity(message, 256)
}

/// Serializes a message into a buffer that starts with room for `capacity` bytes.
pub(super) fn to_string_with_capacity(message: &impl Serialize, capacity: usize) -> String {
    let mut json = Vec::with_capacity(capacity);
    let mut serializer = serde_json::Serializer::with_formatter(&mut json, VerbatimFormatter);
    message.serialize(&mut serializer).expect("every message has string keys");
    String::from_utf8(json).expect("only text was written")
}
