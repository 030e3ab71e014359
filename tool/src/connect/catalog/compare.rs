//! Finds the differences between two lists of tools, and decides which of them are breaking.
//!
//! Each tool is the canonical form of
//! [`ToolDefinition::to_value`](crate::ToolDefinition::to_value).

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::change::Change;
use super::fields::{Anchors, list, named};
use crate::Value;

/// Compares the tools of a snapshot in the given format with the current tools.
pub(super) fn tools(old: &Value, new: &Value, format: u64) -> Vec<Change> {
    let mut comparison = Comparison { format, ..Comparison::default() };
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
    let named = |items: &'a Value| {
        let items = list(items).iter();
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

#[derive(Default)]
struct Comparison<'a> {
    changes: Vec<Change>,
    /// True while inputs are compared, and false for outputs. A change is breaking if an input
    /// accepts less than before, or if an output guarantees less.
    is_input: bool,
    /// The format of the snapshot.
    format: u64,
    /// The recursive types of the old and of the new fields.
    anchors: [Anchors<'a>; 2],
    /// The pairs of fields whose contents have already been compared. Skipping them keeps a
    /// recursive type from causing an endless loop.
    visited: HashSet<[*const Value; 2]>,
}

impl<'a> Comparison<'a> {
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

    fn tool(&mut self, id: &str, old: &'a Value, new: &'a Value) {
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
            self.anchors = [Anchors::new(&old[key]), Anchors::new(&new[key])];
            self.members(&format!("{path}: {family} "), &old[key], &new[key], true);
        }
    }

    /// Compares two lists of fields, variants or forms by name. `are_fields` is false for variants
    /// and forms. Those are alternatives, so adding one never adds a required input.
    fn members(&mut self, prefix: &str, old: &'a Value, new: &'a Value, are_fields: bool) {
        // An input that keeps its old name as an alias still accepts what callers send.
        let renamed: Vec<_> = list(old)
            .iter()
            .filter_map(|old| {
                let name =
                    old["name"].as_str().filter(|it| self.is_input && named(new, it).is_none())?;
                Some((name, list(new).iter().find(|new| accepts_name(new, &old["name"]))?))
            })
            .collect();
        for (name, old, new) in match_items(old, new, "name") {
            let path = &format!("{prefix}{name}");
            let successor = renamed.iter().find(|(old, _)| *old == name).map(|(_, new)| *new);
            match (old, new.or(successor)) {
                (Some(old), Some(new)) => self.field(path, old, new),
                (None, Some(new)) if renamed.iter().any(|(_, it)| *it == new) => {}
                (None, Some(new)) if are_fields && self.is_input && is_set(new, "required") => {
                    self.added_or_removed(&format!("{path}, which is required,"), true, true);
                }
                (_, new) => self.added_or_removed(path, new.is_some(), false),
            }
        }
    }

    fn field(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let is_text = |field: &Value| matches!(field["type"].as_str(), Some("string" | "text"));
        let needs_more =
            old["required"] != new["required"] && is_set(new, "required") == self.is_input;
        if old["type"] != new["type"] && !(is_text(old) && is_text(new)) {
            let (narrow, wide) = if self.is_input { (old, new) } else { (new, old) };
            let keeps_null = narrow["type"].as_str() == Some("null")
                && (is_set(wide, "nullable") || wide["type"].as_str() == Some("any"));
            return self.compare(path, "type", old, new, !keeps_null || needs_more);
        }
        self.compare(path, "required", old, new, needs_more);
        self.compare(path, "name", old, new, false);
        let loses_alias = list(&old["aliases"]).iter().any(|alias| !accepts_name(new, alias));
        self.compare(path, "aliases", old, new, self.is_input && loses_alias);
        // A saved workflow sends `""` or null for a drop-down that its author left untouched. A
        // change is breaking if those values no longer mean that the input was left out.
        let has_choices = |field: &Value| field["constraints"].get("choices").is_some();
        let was_drop_down = self.is_input
            && !is_set(old, "required")
            && !is_set(old, "nullable")
            && (has_choices(old) || old["type"].as_str() == Some("boolean"));
        let is_breaking = is_set(old, "nullable") == self.is_input || was_drop_down;
        self.compare(path, "nullable", old, new, is_breaking);
        self.default_value(path, old, new);
        self.compare(path, "depends_on", old, new, new.get("depends_on").is_some());
        self.compare(path, "access", old, new, !is_read_only(&new["access"]));
        for key in ["label", "description", "examples", "sensitive"] {
            self.compare(path, key, old, new, false);
        }
        self.constraints(path, &old["constraints"], &new["constraints"], was_drop_down);
        let (old, new) = (self.anchors[0].contents(old), self.anchors[1].contents(new));
        if self.visited.insert([old, new].map(std::ptr::from_ref)) {
            self.contents(path, old, new);
        }
    }

    fn contents(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let kind = |field: &Value| ["fields", "variants"].map(|part| field.get(part).is_some());
        if kind(old) != kind(new) {
            let text = format!("{path}: it is another kind of map");
            return self.changes.push(Change { is_breaking: true, text });
        }
        self.compare(path, "tag", old, new, true);
        for part in ["items", "values"] {
            match (old.get(part), new.get(part)) {
                (Some(old), Some(new)) => self.field(&format!("{path}[]"), old, new),
                (None, None) => {}
                (_, new) => self.added_or_removed(
                    &format!("{path}: support for other keys"),
                    new.is_some(),
                    false,
                ),
            }
        }
        self.members(&format!("{path}."), &old["fields"], &new["fields"], true);
        self.members(&format!("{path}: variant "), &old["variants"], &new["variants"], false);
        self.members(&format!("{path}: form "), &old["forms"], &new["forms"], false);
        // The order of forms matters, because a value is read as the first form that accepts it.
        let names = |field: &Value| {
            let forms = list(&field["forms"]).iter();
            forms.map(|form| form["name"].clone()).collect::<Vec<_>>()
        };
        if !names(new).starts_with(&names(old)) {
            let text = format!("{path}: its forms are tried in another order");
            self.changes.push(Change { is_breaking: true, text });
        }
    }

    fn default_value(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let sorted = |anchors: &Anchors<'a>, field: &'a Value| {
            let mut default = field["default"].clone();
            anchors.sort_sets(field, &mut default);
            default
        };
        let is_same = sorted(&self.anchors[0], old) == sorted(&self.anchors[1], new);
        let is_breaking = self.is_input && !is_set(old, "required");
        match (is_set(old, "computed_default"), is_set(new, "computed_default")) {
            (false, false) if is_same || old["default"] == new["default"] => {}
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
        let keys = [old, new].into_iter().flat_map(|it| it.as_map().unwrap_or_default());
        let keys: std::collections::BTreeSet<_> = keys.map(|(key, _)| key.as_str()).collect();
        for key in keys.into_iter().filter(|it| !["format", "patterns", "choices"].contains(it)) {
            let order = match (&old[key], &new[key]) {
                (Value::Integer(old), Value::Integer(new)) => Some(new.cmp(old)),
                (old, new) => new.as_f64().partial_cmp(&old.as_f64()),
            };
            let is_looser = match key {
                "min" | "exclusive_min" | "min_length" | "min_items" => {
                    order == Some(Ordering::Less)
                }
                "max" | "exclusive_max" | "max_length" | "max_items" => {
                    order == Some(Ordering::Greater)
                }
                "multiple_of" => match (&old[key], &new[key]) {
                    (Value::Integer(old), Value::Integer(new)) => old.checked_rem(*new) == Some(0),
                    (old, new) => old
                        .as_f64()
                        .zip(new.as_f64())
                        .is_some_and(|(old, new)| (old / new).fract() == 0.0),
                },
                "values" => list(&old[key]).iter().all(|value| list(&new[key]).contains(value)),
                // Any other constraint counts as tighter whenever it changes.
                _ => false,
            };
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

fn accepts_name(field: &Value, name: &Value) -> bool {
    field["name"] == *name || list(&field["aliases"]).contains(name)
}

fn is_set(value: &Value, flag: &str) -> bool {
    value[flag].as_bool() == Some(true)
}

fn is_read_only(operation: &Value) -> bool {
    matches!(operation.as_str(), Some("explain" | "read" | "transform"))
}
