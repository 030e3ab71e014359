//! Compares definitions in the form of [`ToolDefinition::to_value`](crate::ToolDefinition::to_value).

use std::cmp::Ordering;
use std::collections::HashMap;

use super::Change;
use crate::Value;
use crate::definition::text::quote;

pub(super) fn tools(old: &Value, new: &Value) -> Vec<Change> {
    let mut comparison = Comparison { changes: Vec::new(), is_input: true };
    for (id, old, new) in pair(old, new, "id") {
        match (old, new) {
            (Some(old), Some(new)) => comparison.tool(id, old, new),
            (_, new) => comparison.came_or_went(&format!("tool {id}"), new.is_some(), false),
        }
    }
    comparison.changes
}

/// The items of two lists, matched by their `key`.
fn pair<'a>(
    old: &'a Value,
    new: &'a Value,
    key: &str,
) -> Vec<(&'a str, Option<&'a Value>, Option<&'a Value>)> {
    let named = |list: &'a Value| {
        let items = list.as_list().unwrap_or_default().iter();
        items.map(|item| (item.get(key).unwrap_or(item).as_str().unwrap_or_default(), item))
    };
    let mut unmatched: HashMap<_, _> = named(new).collect();
    let mut pairs: Vec<_> =
        named(old).map(|(name, old)| (name, Some(old), unmatched.remove(name))).collect();
    pairs.extend(
        named(new)
            .filter(|(name, _)| unmatched.contains_key(name))
            .map(|(name, new)| (name, None, Some(new))),
    );
    pairs
}

struct Comparison {
    changes: Vec<Change>,
    /// An input breaks by asking for more, and an output by giving less.
    is_input: bool,
}

impl Comparison {
    fn came_or_went(&mut self, what: &str, came: bool, breaks_by_coming: bool) {
        let text = format!("{what} was {}", if came { "added" } else { "removed" });
        self.changes.push(Change { is_breaking: !came || breaks_by_coming, text });
    }

    /// Notes a change to `key`, if there is one.
    fn compare(&mut self, place: &str, key: &str, old: &Value, new: &Value, is_breaking: bool) {
        let (old, new) = (&old[key], &new[key]);
        let text = match key {
            _ if old.to_json() == new.to_json() => return,
            "description" | "examples" => format!("{place}: {key} changed"),
            _ => format!("{place}: {key} changed from {old} to {new}"),
        };
        self.changes.push(Change { is_breaking, text });
    }

    fn tool(&mut self, id: &str, old: &Value, new: &Value) {
        let place = &format!("tool {id}");
        // Entities are checked for the operation, and allow less to a tool that modifies.
        let modifies = |tool: &Value| !is_read_only(&tool["operation"]);
        self.compare(place, "operation", old, new, modifies(new) && !modifies(old));
        self.compare(place, "permission", old, new, !new["permission"].is_null());
        self.compare(place, "promises_outputs", old, new, is_set(old, "promises_outputs"));
        for key in ["label", "description", "destructive"] {
            self.compare(place, key, old, new, false);
        }
        for (family, key) in [("input", "inputs"), ("output", "outputs")] {
            self.is_input = key == "inputs";
            self.fields(&format!("{place}: {family} "), &old[key], &new[key], true);
        }
    }

    fn fields(&mut self, prefix: &str, old: &Value, new: &Value, are_fields: bool) {
        for (name, old, new) in pair(old, new, "name") {
            let place = &format!("{prefix}{name}");
            match (old, new) {
                (Some(old), Some(new)) => self.field(place, old, new),
                (None, Some(new)) if are_fields && self.is_input && is_set(new, "required") => {
                    self.came_or_went(&format!("{place}, which is required,"), true, true);
                }
                (_, new) => self.came_or_went(place, new.is_some(), false),
            }
        }
    }

    fn field(&mut self, place: &str, old: &Value, new: &Value) {
        const PARTS: [&str; 6] = ["items", "values", "fields", "variants", "forms", "repeats"];
        let is_text = |field: &Value| matches!(field["type"].as_str(), Some("string" | "text"));
        let parts = |field: &Value| PARTS.map(|part| field.get(part).is_some());
        if old["type"] != new["type"] && !(is_text(old) && is_text(new)) {
            return self.compare(place, "type", old, new, true);
        }
        if parts(old) != parts(new) || old["repeats"] != new["repeats"] {
            let text = format!("{place}: it is another kind of map");
            return self.changes.push(Change { is_breaking: true, text });
        }
        self.compare(place, "tag", old, new, true);
        self.compare(place, "required", old, new, is_set(new, "required") == self.is_input);
        // An untouched drop-down sends `""` or null, which must go on meaning "left out".
        let has_choices = |field: &Value| field["constraints"].get("choices").is_some();
        let was_drop_down = self.is_input
            && !is_set(old, "required")
            && !is_set(old, "nullable")
            && (has_choices(old) || old["type"].as_str() == Some("boolean"));
        let breaks = is_set(old, "nullable") == self.is_input || was_drop_down;
        self.compare(place, "nullable", old, new, breaks);
        self.compare(place, "default", old, new, self.is_input && !is_set(old, "required"));
        self.compare(place, "depends_on", old, new, new.get("depends_on").is_some());
        self.compare(place, "access", old, new, !is_read_only(&new["access"]));
        for key in ["label", "description", "examples", "sensitive"] {
            self.compare(place, key, old, new, false);
        }
        self.constraints(place, &old["constraints"], &new["constraints"], was_drop_down);
        for part in ["items", "values"].into_iter().filter(|part| old.get(part).is_some()) {
            self.field(&format!("{place}[]"), &old[part], &new[part]);
        }
        self.fields(&format!("{place}."), &old["fields"], &new["fields"], true);
        self.fields(&format!("{place}: variant "), &old["variants"], &new["variants"], false);
        self.fields(&format!("{place}: form "), &old["forms"], &new["forms"], false);
        // A value takes the first form that it fits.
        let names = |field: &Value| {
            let forms = field["forms"].as_list().unwrap_or_default().iter();
            forms.map(|form| form["name"].clone()).collect::<Vec<_>>()
        };
        if !names(new).starts_with(&names(old)) {
            let text = format!("{place}: its forms are tried in another order");
            self.changes.push(Change { is_breaking: true, text });
        }
    }

    fn constraints(&mut self, place: &str, old: &Value, new: &Value, was_drop_down: bool) {
        let is_input = self.is_input;
        for key in ["min", "min_length", "min_items", "max", "max_length", "max_items"] {
            let order = match (&old[key], &new[key]) {
                (Value::Integer(old), Value::Integer(new)) => Some(new.cmp(old)),
                (old, new) => new.as_f64().partial_cmp(&old.as_f64()),
            };
            let tighter = if key.starts_with("min") { Ordering::Greater } else { Ordering::Less };
            let is_tighter = !new[key].is_null() && (old[key].is_null() || order == Some(tighter));
            self.compare(place, key, old, new, is_input && is_tighter);
        }
        self.compare(place, "unique", old, new, is_input && is_set(new, "unique"));
        let is_strict =
            |rules: &Value| rules["format"].as_str().is_some_and(|format| format != "text");
        self.compare(place, "format", old, new, is_strict(if is_input { new } else { old }));
        let has_new_pattern =
            pair(&old["patterns"], &new["patterns"], "").iter().any(|(_, old, _)| old.is_none());
        self.compare(place, "patterns", old, new, is_input && has_new_pattern);

        match (old.get("choices"), new.get("choices")) {
            (Some(old), Some(new)) => {
                for (value, old, new) in pair(old, new, "value") {
                    if old.is_none() || new.is_none() {
                        self.came_or_went(
                            &format!("{place}: choice {}", quote(value)),
                            new.is_some(),
                            false,
                        );
                    }
                }
            }
            (None, None) => {}
            (_, new) => {
                let text = format!(
                    "{place}: it {} limited to choices",
                    if new.is_some() { "is now" } else { "is no longer" }
                );
                let is_breaking = was_drop_down || (is_input && new.is_some());
                self.changes.push(Change { is_breaking, text });
            }
        }
    }
}

fn is_set(value: &Value, flag: &str) -> bool {
    value[flag].as_bool() == Some(true)
}

fn is_read_only(operation: &Value) -> bool {
    matches!(operation.as_str(), Some("explain" | "read" | "transform"))
}
