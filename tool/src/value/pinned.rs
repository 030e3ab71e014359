//! Remembers computed defaults, so that a confirmed call runs with the values that were shown.

use std::collections::BTreeMap;

/// Each computed default by its location in the arguments, and whether it is sensitive.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pinned(pub BTreeMap<String, (serde_json::Value, bool)>);

impl Pinned {
    /// Writes the values that may be stored, which leaves out the sensitive ones.
    pub fn to_text(&self) -> String {
        let public = self.0.iter().filter(|(_, (_, is_sensitive))| !is_sensitive);
        let entries = public.map(|(location, (value, _))| (location, value.clone()));
        entries.collect::<serde_json::Value>().to_string()
    }

    /// Reads what [`to_text`](Self::to_text) wrote. Any other text pins nothing.
    pub fn from_text(text: &str) -> Self {
        let values: BTreeMap<String, _> = serde_json::from_str(text).unwrap_or_default();
        Self(values.into_iter().map(|(location, value)| (location, (value, false))).collect())
    }
}
