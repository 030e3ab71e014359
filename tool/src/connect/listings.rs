//! Keeps each tool's entry in a list as JSON, since clients ask for the same list again and again.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::definition::ToolData;
use crate::{ToolDefinition, Value};

/// `K` is all that an entry depends on besides the definition, which never changes: a swap or a
/// refiner makes a new one.
#[derive(Debug)]
pub(super) struct Listings<K>(Mutex<HashMap<(usize, K), Entry>>);

/// The `Weak` keeps the definition's address from being used again.
type Entry = (Weak<ToolData>, String);

impl<K: Copy + Eq + Hash> Listings<K> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Appends the array of the tools' entries to `json`.
    pub fn write<'a>(
        &self,
        json: &mut String,
        tools: impl Iterator<Item = (&'a ToolDefinition, K)>,
        entry: impl Fn(&ToolDefinition, K) -> Value,
    ) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.len();
        json.push('[');
        for (position, (tool, key)) in tools.enumerate() {
            let new = || (Arc::downgrade(&tool.0), entry(tool, key).to_string());
            let (_, text) = entries.entry((Arc::as_ptr(&tool.0).addr(), key)).or_insert_with(new);
            json.push_str(if position > 0 { "," } else { "" });
            json.push_str(text);
        }
        json.push(']');
        if entries.len() > known {
            entries.retain(|_, (tool, _)| tool.strong_count() > 0);
        }
    }
}
