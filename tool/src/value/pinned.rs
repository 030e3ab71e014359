//! Remembers computed defaults, so that a confirmed call runs with the values that the person was shown.

use std::collections::BTreeMap;

use serde_json::Value as Json;

/// Each computed default by its location in the arguments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pinned(pub BTreeMap<String, Pin>);

#[derive(Clone, Debug)]
pub(crate) struct Pin {
    pub value: Json,
    /// The JSON Pointer of each sensitive part of the value.
    pub secrets: Vec<String>,
    /// Whether the value was read from text, which has null in place of each sensitive part.
    pub is_redacted: bool,
}

impl Pinned {
    /// Writes the values without their sensitive parts, so that the text may be stored.
    pub fn to_text(&self) -> String {
        let public = self.0.iter().filter(|(_, pin)| !pin.secrets.contains(&String::new()));
        let entries = public.map(|(location, Pin { value, secrets, .. })| {
            let mut value = value.clone();
            secrets.iter().for_each(|secret| _ = value.pointer_mut(secret).map(Json::take));
            (location, serde_json::json!([value, secrets]))
        });
        entries.collect::<Json>().to_string()
    }

    /// Reads what [`to_text`](Self::to_text) wrote. Any other text gives an empty set of defaults.
    pub fn from_text(text: &str) -> Self {
        let values: BTreeMap<String, _> =
            serde_json::from_slice(text.as_bytes()).unwrap_or_default();
        let pin = |(value, secrets)| Pin { value, secrets, is_redacted: true };
        Self(values.into_iter().map(|(location, value)| (location, pin(value))).collect())
    }
}

impl Pin {
    /// Returns the value, with any redacted parts taken from a newly computed default. Returns
    /// `None` if the new default lacks one of those parts.
    pub fn restore(&mut self, compute: fn() -> Json) -> Option<&Json> {
        if self.is_redacted && !self.secrets.is_empty() {
            let mut fresh = compute();
            for secret in &self.secrets {
                let part = fresh.pointer_mut(secret).filter(|part| !part.is_null())?;
                *self.value.pointer_mut(secret)? = part.take();
            }
            self.is_redacted = false;
        }
        Some(&self.value)
    }
}
