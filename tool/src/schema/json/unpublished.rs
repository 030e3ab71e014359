//! Finds out what serde does with each key that the schema does not list.
//!
//! schemars publishes no aliases, and serde buffers the entries of a flattened struct and of most enums, so
//! neither library reveals which field such a key belongs to. The value is therefore deserialized again with
//! one entry [changed](Probe). An alias is then validated as the field that it stands for, and a key that
//! serde ignores is refused.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::deserializer::{Error, Probe};
use crate::definition::Field;
use crate::value::{Definition, Invalid, ROOT, Reader, Slot};

/// Checks the keys that the schema does not list, at any depth of `value`. `deserialize` reads all of `value`.
pub(super) fn check(
    value: Reader<'_>,
    definition: &Definition,
    deserialize: &dyn Fn(Probe) -> Result<(), Error>,
) -> Result<(), Invalid> {
    let mut checker = Checker { root: value, definition, deserialize, aliases: BTreeMap::new() };
    checker.visit(value, &definition.field)
}

struct Checker<'a> {
    root: Reader<'a>,
    definition: &'a Definition,
    deserialize: &'a dyn Fn(Probe) -> Result<(), Error>,
    /// For each record id and key, the field that the key is an alias of, if serde named that field. With
    /// this cache, the number of probes depends on the type and not on the size of the value.
    aliases: BTreeMap<(u64, &'a str), Option<&'static str>>,
}

impl<'a> Checker<'a> {
    fn visit(&mut self, value: Reader<'a>, field: &'a Arc<Field>) -> Result<(), Invalid> {
        let (document, tables) = (value.document, &self.definition.tables);
        let inspector = document.inspect(tables);
        for (id, inner) in inspector.children(value.id, field) {
            self.visit(Reader { id, ..value }, inner)?;
        }
        let form = inspector.form(value.id, field).unwrap_or(field);
        let record = inspector.variant(value.id, form).unwrap_or(form);
        let (fields, rest) = tables.split(record);
        if !rest.is_some_and(|rest| rest.policy.locked) {
            return Ok(());
        }
        let named = |name: &str| fields.iter().find(|field| field.name == name);
        for entry in value.children().filter(|entry| named(document.key(entry.id)).is_none()) {
            // A flattened value shares its map with other fields.
            if value.id == self.root.id && document.marks().unlisted.get(&entry.id) != Some(&true) {
                continue;
            }
            // Known top-level aliases have already been replaced. Refuse any other key, because it
            // could bypass locks and subscribers.
            if value.id == ROOT {
                return Err(entry.invalid("unknown name"));
            }
            if let Some(field) = self.identify(entry, record)?.and_then(named) {
                self.validate(entry, field)?;
                self.visit(entry, field)?;
            }
        }
        Ok(())
    }

    /// Returns the name of the field that `entry` is for. Returns `None` if serde uses the entry but does not
    /// name the field, as happens within an untagged enum.
    fn identify(
        &mut self,
        entry: Reader<'a>,
        record: &Field,
    ) -> Result<Option<&'static str>, Invalid> {
        let key = (record.id, entry.document.key(entry.id));
        if let Some(known) = self.aliases.get(&key) {
            return Ok(*known);
        }
        let name = (self.deserialize)(Probe::Repeated(entry.id)).err().and_then(|it| it.repeated);
        if name.is_none() && (self.deserialize)(Probe::Unreadable(entry.id)).is_ok() {
            return Err(entry.invalid("unknown name"));
        }
        self.aliases.insert(key, name);
        Ok(name)
    }

    fn validate(&self, entry: Reader<'_>, field: &Arc<Field>) -> Result<(), Invalid> {
        let inspector = entry.document.inspect(&self.definition.tables);
        // The type's own definition does not say whether the tool marked the value as sensitive, so the
        // message must not quote the value.
        let validation = inspector.validate(Slot::new(entry.id, field, true));
        let Some(mut first) =
            validation.violations(entry.document, self.definition).into_iter().next()
        else {
            return Ok(());
        };
        // The error is reported at the entry, so only the rest of the path is kept.
        let within = first.path.strip_prefix(&entry.document.path(entry.id)).unwrap_or_default();
        first.path = within.trim_start_matches('.').to_owned();
        Err(entry.invalid(first))
    }
}
