//! Builds a `Value` for an input or output only when a subscriber asks for it, and only once.

use std::sync::OnceLock;

use crate::Value;
use crate::value::{Document, NodeId, ROOT};

#[derive(Default)]
pub(crate) struct ValueCache {
    values: OnceLock<Vec<(NodeId, OnceLock<Value>)>>,
    /// Whether a subscriber has changed the document.
    pub changed: bool,
}

impl ValueCache {
    pub fn get(&self, document: &Document, name: &str) -> Option<&Value> {
        let empty = || document.children(ROOT).map(|(id, _)| (id, OnceLock::new())).collect();
        let (id, value) =
            self.values.get_or_init(empty).iter().find(|(id, _)| document.key(*id) == name)?;
        Some(value.get_or_init(|| document.value(*id)))
    }

    pub fn invalidate(&mut self) {
        *self = Self { values: OnceLock::new(), changed: true };
    }
}
