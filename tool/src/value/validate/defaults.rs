//! Completes a valid document: replaces aliases, removes the nulls that mean "left out", and fills
//! in defaults.

use super::validator::{EntitySlot, Finding, Slot, Validation};
use crate::definition::Field;
use crate::value::pinned::Pin;
use crate::value::{Definition, Document, NodeId, ROOT, Token};
use crate::{Error, Result, Value};

impl<'d> Validation<'d> {
    /// Completes the document and returns its entity values, including those in defaults. Fails if
    /// there were violations.
    #[inline]
    pub fn apply_defaults(
        self,
        document: &mut Document,
        root: &'d Definition,
    ) -> Result<Vec<EntitySlot<'d>>> {
        if self.unresolved() == 0 && self.nulls.is_empty() {
            return Ok(Vec::new());
        }
        self.complete(document, root)
    }

    #[inline(never)]
    fn complete(
        self,
        document: &mut Document,
        root: &'d Definition,
    ) -> Result<Vec<EntitySlot<'d>>> {
        if !self.is_valid() {
            return Err(self.error(document, root));
        }
        let Self { nulls, missing_fields, findings, mut entities, .. } = self;
        for (id, finding) in findings {
            match finding {
                Finding::Form(at) => {
                    _ = document.marks.get_or_insert_default().forms.insert(id, at)
                }
                Finding::Alias(field) => {
                    document.nodes[id as usize].key = document.add_text(&field.name)
                }
                Finding::Unlisted { is_unpublished } => {
                    document.marks.get_or_insert_default().unlisted.insert(id, is_unpublished);
                }
            }
        }
        nulls.into_iter().for_each(|id| document.remove(id));
        for missing_field in missing_fields {
            entities.extend(fill(document, root, missing_field)?);
        }
        Ok(entities)
    }
}

fn fill<'d>(
    document: &mut Document,
    root: &'d Definition,
    missing_field: Slot<'d>,
) -> Result<Vec<EntitySlot<'d>>> {
    let Some(default) = default_value(document, root, missing_field)? else {
        return Ok(Vec::new());
    };
    let id = document.push(missing_field.id, &missing_field.field.name, &default);
    // The default is validated too, because it may be computed, or a refiner may no longer allow it.
    let inspector = document.inspect(&root.tables);
    if missing_field.field.kind.is_scalar() && inspector.check(id, missing_field.field).is_ok() {
        return Ok(Vec::new());
    }
    let validation = inspector.validate(Slot::new(
        id,
        missing_field.field,
        missing_field.secret || missing_field.field.policy.locked,
    ));
    let mut entities = validation.apply_defaults(document, root)?;
    entities.iter_mut().for_each(|entity| entity.trusted = true);
    Ok(entities)
}

/// Returns the default of a field that the map at `missing_field.id` leaves out.
pub(crate) fn default_value(
    document: &mut Document,
    root: &Definition,
    missing_field: Slot<'_>,
) -> Result<Option<Value>> {
    let Some(key) = missing_field.field.hooks.computed_default else {
        return Ok(missing_field
            .field
            .default
            .as_ref()
            .filter(|_| !missing_field.field.imported)
            .map(Value::from));
    };
    let compute = root.tables.defaults[&key];
    let location = document
        .pinned
        .is_some()
        .then(|| location(document, missing_field.id, missing_field.field));
    let value = match document.pinned.as_mut().zip(location) {
        Some((pinned, location)) => {
            let pin =
                pinned.0.entry(location).or_insert_with(|| pin(compute(), root, missing_field));
            let changed = "a default has changed since the call was confirmed; call the tool again";
            Value::from(pin.restore(compute).ok_or_else(|| Error::failed(changed))?)
        }
        None => compute().into(),
    };
    // A computed null means "left out", unless `field.default` (computed once, when the runtime was
    // built) is also null.
    let keeps_null = missing_field.field.default.as_ref().is_some_and(|it| it.is_null());
    Ok((!value.is_null() || keeps_null).then_some(value))
}

/// Pairs the default of `slot` with the locations of its sensitive parts.
fn pin(value: serde_json::Value, root: &Definition, slot: Slot<'_>) -> Pin {
    let (document, mut secrets) = (Document::of(&Value::from(&value)), Vec::new());
    let prepend = |pointer: String, id: NodeId| {
        let node = document.nodes[id as usize];
        match document.token(node.parent) {
            Token::List(_) => format!("/{}{pointer}", node.key.start),
            _ => format!("/{}{pointer}", document.key(id).replace('~', "~0").replace('/', "~1")),
        }
    };
    document.inspect(&root.tables).find_secrets((ROOT, slot.field), &mut |(id, _)| {
        if !matches!(document.token(id), Token::Absent | Token::Null) {
            secrets.push(document.ancestry(id).fold(String::new(), prepend));
        }
    });
    // The empty pointer stands for the whole value.
    secrets.extend(slot.secret.then(String::new));
    Pin { value, secrets, is_redacted: false }
}

/// Returns a string that identifies `field` in the map at `map`. Unlike `Document::path`, this does not
/// shorten long keys.
fn location(document: &Document, map: NodeId, field: &Field) -> String {
    let step = |id| match document.nodes[id as usize].key {
        position if position.len == 0 => position.start.to_string(),
        key => format!("{:?}", document.str(key)),
    };
    document.ancestry(map).map(step).fold(field.name.clone(), |inner, outer| outer + "/" + &inner)
}
