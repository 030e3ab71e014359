//! Reads the inputs or outputs of one tool in a snapshot, regardless of the order in which they
//! were written.

use std::collections::HashMap;

use crate::Value;

/// The keys under which a field holds other fields.
const PARTS: [&str; 5] = ["items", "values", "fields", "variants", "forms"];

/// A snapshot writes out a recursive type once, in a field that has an `anchor`. Other fields name
/// that anchor in `repeats`. This maps each anchor to the field that has it.
#[derive(Default)]
pub(super) struct Anchors<'a>(HashMap<&'a str, &'a Value>);

impl<'a> Anchors<'a> {
    pub fn new(fields: &'a Value) -> Self {
        let (mut anchors, mut pending) = (HashMap::new(), vec![fields]);
        while let Some(field) = pending.pop() {
            anchors.extend(field["anchor"].as_str().map(|anchor| (anchor, field)));
            pending.extend(list(field).iter().chain(PARTS.iter().filter_map(|it| field.get(it))));
        }
        Self(anchors)
    }

    /// Returns the field that describes the contents of `field`: the anchor's field if `field` has
    /// `repeats`, and otherwise `field` itself.
    pub fn contents(&self, field: &'a Value) -> &'a Value {
        field["repeats"].as_str().and_then(|anchor| self.0.get(anchor).copied()).unwrap_or(field)
    }

    /// Sorts the sets within a value of `field`, because their order has no meaning.
    pub fn sort_sets(&self, field: &'a Value, value: &mut Value) {
        let mut contents = self.contents(field);
        let variant = contents["tag"].as_str().and_then(|tag| value[tag].as_str());
        contents = variant.and_then(|it| named(&contents["variants"], it)).unwrap_or(contents);
        match value {
            Value::List(items) => {
                items.iter_mut().for_each(|item| self.sort_sets(&contents["items"], item));
                if field["constraints"].get("unique").is_some() {
                    items.sort_by_cached_key(Value::to_string);
                }
            }
            Value::Map(entries) => entries.iter_mut().for_each(|(key, entry)| {
                self.sort_sets(
                    named(&contents["fields"], key).unwrap_or(&contents["values"]),
                    entry,
                );
            }),
            _ => {}
        }
    }
}

/// Returns the items of a list, or an empty slice for any other value.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_list().unwrap_or_default()
}

pub(super) fn named<'a>(fields: &'a Value, name: &str) -> Option<&'a Value> {
    list(fields).iter().find(|field| field["name"].as_str() == Some(name))
}
