//! Finds the differences between two lists of tools, and decides which of them are breaking.
//!
//! Each tool is the canonical form of
//! [`ToolDefinition::to_value`](crate::ToolDefinition::to_value).

use std::cmp::Ordering;
use std::collections::HashMap;

use super::change::Change;
use crate::Value;

/// Compares the tools of a snapshot in the given format with the current tools.
pub(super) fn tools(old: &Value, new: &Value, format: u64) -> Vec<Change> {
    let mut comparison = Comparison { changes: Vec::new(), is_input: true, format };
    for (id, old, new) in match_items(old, new, "id") {
        match (old, new) {
            (Some(old), Some(new)) => comparison.tool(id, old, new),
            (_, new) => comparison.added_or_removed(&format!("tool {id}"), new.is_some(), false),
        }
    }
    comparison.changes
}

/// Matches the items of two lists by the value of their `key`. An item that is a string is matched
/// by that string.
fn match_items<'a>(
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
    /// Whether inputs or outputs are being compared. A change breaks an input if it accepts less,
    /// and an output if it guarantees less.
    is_input: bool,
    /// The format of the snapshot.
    format: u64,
}

impl Comparison {
    fn added_or_removed(&mut self, what: &str, is_added: bool, adding_breaks: bool) {
        let text = format!("{what} was {}", if is_added { "added" } else { "removed" });
        self.changes.push(Change { is_breaking: !is_added || adding_breaks, text });
    }

    /// Records a change if the value of `key` differs between `old` and `new`.
    fn compare(&mut self, path: &str, key: &str, old: &Value, new: &Value, is_breaking: bool) {
        let (old, new) = (&old[key], &new[key]);
        let text = match key {
            _ if old == new => return,
            "description" | "examples" => format!("{path}: {key} changed"),
            _ => format!("{path}: {key} changed from {old} to {new}"),
        };
        self.changes.push(Change { is_breaking, text });
    }

    fn tool(&mut self, id: &str, old: &Value, new: &Value) {
        let path = &format!("tool {id}");
        // Access to an entity is checked for the tool's operation, so a tool that starts to modify
        // data may be refused entities that it was allowed before.
        let modifies = |tool: &Value| !is_read_only(&tool["operation"]);
        self.compare(path, "operation", old, new, modifies(new) && !modifies(old));
        self.compare(path, "permission", old, new, !new["permission"].is_null());
        self.compare(path, "promises_outputs", old, new, is_set(old, "promises_outputs"));
        for key in ["label", "description", "destructive"] {
            self.compare(path, key, old, new, false);
        }
        for (family, key) in [("input", "inputs"), ("output", "outputs")] {
            self.is_input = key == "inputs";
            self.members(&format!("{path}: {family} "), &old[key], &new[key], true);
        }
    }

    /// Compares named members. `are_fields` is false for variants and forms, which are
    /// alternatives, so that a new one is never required.
    fn members(&mut self, prefix: &str, old: &Value, new: &Value, are_fields: bool) {
        for (name, old, new) in match_items(old, new, "name") {
            let path = &format!("{prefix}{name}");
            match (old, new) {
                (Some(old), Some(new)) => self.field(path, old, new),
                (None, Some(new)) if are_fields && self.is_input && is_set(new, "required") => {
                    self.added_or_removed(&format!("{path}, which is required,"), true, true);
                }
                (_, new) => self.added_or_removed(path, new.is_some(), false),
            }
        }
    }

    fn field(&mut self, path: &str, old: &Value, new: &Value) {
        const PARTS: [&str; 6] = ["items", "values", "fields", "variants", "forms", "repeats"];
        let is_text = |field: &Value| matches!(field["type"].as_str(), Some("string" | "text"));
        let parts = |field: &Value| PARTS.map(|part| field.get(part).is_some());
        if old["type"] != new["type"] && !(is_text(old) && is_text(new)) {
            return self.compare(path, "type", old, new, true);
        }
        if parts(old) != parts(new) || old["repeats"] != new["repeats"] {
            let text = format!("{path}: it is another kind of map");
            return self.changes.push(Change { is_breaking: true, text });
        }
        self.compare(path, "tag", old, new, true);
        self.compare(path, "required", old, new, is_set(new, "required") == self.is_input);
        // A saved flow sends `""` or null for an untouched drop-down. A change is breaking if that
        // no longer means "left out".
        let has_choices = |field: &Value| field["constraints"].get("choices").is_some();
        let was_drop_down = self.is_input
            && !is_set(old, "required")
            && !is_set(old, "nullable")
            && (has_choices(old) || old["type"].as_str() == Some("boolean"));
        let is_breaking = is_set(old, "nullable") == self.is_input || was_drop_down;
        self.compare(path, "nullable", old, new, is_breaking);
        self.default(path, old, new);
        self.compare(path, "depends_on", old, new, new.get("depends_on").is_some());
        self.compare(path, "access", old, new, !is_read_only(&new["access"]));
        for key in ["label", "description", "examples", "sensitive"] {
            self.compare(path, key, old, new, false);
        }
        self.constraints(path, &old["constraints"], &new["constraints"], was_drop_down);
        for part in ["items", "values"].into_iter().filter(|part| old.get(part).is_some()) {
            self.field(&format!("{path}[]"), &old[part], &new[part]);
        }
        self.members(&format!("{path}."), &old["fields"], &new["fields"], true);
        self.members(&format!("{path}: variant "), &old["variants"], &new["variants"], false);
        self.members(&format!("{path}: form "), &old["forms"], &new["forms"], false);
        // The order of forms matters, because a value is read as the first form that accepts it.
        let names = |field: &Value| {
            let forms = field["forms"].as_list().unwrap_or_default().iter();
            forms.map(|form| form["name"].clone()).collect::<Vec<_>>()
        };
        if !names(new).starts_with(&names(old)) {
            let text = format!("{path}: its forms are tried in another order");
            self.changes.push(Change { is_breaking: true, text });
        }
    }

    fn default(&mut self, path: &str, old: &Value, new: &Value) {
        let is_breaking = self.is_input && !is_set(old, "required");
        match (is_set(old, "computed_default"), is_set(new, "computed_default")) {
            (false, false) => self.compare(path, "default", old, new, is_breaking),
            (true, true) => {}
            (false, true) => {
                let text = format!("{path}: its default is now computed");
                // Format 1 does not say whether the default was already computed.
                self.changes.push(Change { is_breaking: is_breaking && self.format > 1, text });
            }
            (true, false) => {
                let text = format!("{path}: its default is no longer computed");
                self.changes.push(Change { is_breaking, text });
            }
        }
    }

    fn constraints(&mut self, path: &str, old: &Value, new: &Value, was_drop_down: bool) {
        let is_input = self.is_input;
        // Every constraint without a rule of its own below is compared as a bound. One that is
        // neither a minimum nor a maximum counts as tighter whenever it changes.
        let keys = [old, new].into_iter().flat_map(|it| it.as_map().unwrap_or_default());
        let keys: std::collections::BTreeSet<_> = keys.map(|(key, _)| key.as_str()).collect();
        for key in keys.into_iter().filter(|it| !["format", "patterns", "choices"].contains(it)) {
            let order = match (&old[key], &new[key]) {
                (Value::Integer(old), Value::Integer(new)) => Some(new.cmp(old)),
                (old, new) => new.as_f64().partial_cmp(&old.as_f64()),
            };
            let is_looser = (key.contains("min") && order == Some(Ordering::Less))
                || (key.contains("max") && order == Some(Ordering::Greater));
            let is_tighter = !new[key].is_null() && (old[key].is_null() || !is_looser);
            self.compare(path, key, old, new, is_input && is_tighter);
        }
        let is_strict =
            |rules: &Value| rules["format"].as_str().is_some_and(|format| format != "text");
        self.compare(path, "format", old, new, is_strict(if is_input { new } else { old }));
        let has_new_pattern = match_items(&old["patterns"], &new["patterns"], "")
            .iter()
            .any(|(_, old, _)| old.is_none());
        self.compare(path, "patterns", old, new, is_input && has_new_pattern);

        match (old.get("choices"), new.get("choices")) {
            (Some(old), Some(new)) => {
                for (value, old, new) in match_items(old, new, "value") {
                    if old.is_none() || new.is_none() {
                        self.added_or_removed(
                            &format!("{path}: choice {}", Value::from(value)),
                            new.is_some(),
                            false,
                        );
                    }
                }
            }
            (None, None) => {}
            (_, new) => {
                let text = format!(
                    "{path}: it {} limited to choices",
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
