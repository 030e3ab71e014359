//! Reads the inputs or outputs of one tool in a snapshot, whatever the order they were written in.

use std::collections::HashMap;

use crate::Value;

/// The keys under which a field holds other fields.
const PARTS: [&str; 5] = ["items", "values", "fields", "variants", "forms"];

/// The field at which each recursive type is written out, by its anchor.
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

    /// The field that holds the contents of `field`. It is another one if `field` repeats a type.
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

/// The items of a list. Any other value has none.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_list().unwrap_or_default()
}

pub(super) fn named<'a>(fields: &'a Value, name: &str) -> Option<&'a Value> {
    list(fields).iter().find(|field| field["name"].as_str() == Some(name))
}
