//! Combines an input's declared definition with the one that its refiner returned.
//!
//! The result allows only what both allow, so a refiner can never widen an input.

use std::sync::Arc;

use super::field::{Field, Kind, Members};
use super::types::Types;

/// The recursion limit. Without it, combining two different recursive types would never end.
const MAX_DEPTH: usize = 64;

/// Returns a definition of the values that both `declared` and `refined` allow. The label, description and
/// examples come from `refined`.
pub(crate) fn narrow(
    types: &Types,
    declared: &Field,
    refined: &Field,
    depth: usize,
) -> Result<Arc<Field>, String> {
    let mut field = Field {
        kind: narrow_kind(types, declared, refined, depth)?,
        label: refined.label.clone(),
        description: refined.description.clone(),
        examples: refined.examples.clone(),
        // `required` stays as declared. A new definition starts with `required: true`, so `refined.required`
        // can be true without the refiner having set it.
        ..declared.clone()
    };
    if matches!(declared.kind, Kind::Any) {
        field.nullable = refined.nullable;
        field.policy.raw_ids |= refined.policy.raw_ids;
        field.policy.access = refined.policy.access;
    }
    if declared.policy.sensitive || refined.policy.sensitive {
        field.change_policy(|policy| policy.sensitive = true);
    }
    field.hooks.parser = declared.hooks.parser.or(refined.hooks.parser);
    field.constraints.add_all(&refined.constraints);
    Ok(Arc::new(field))
}

fn narrow_kind(
    types: &Types,
    declared: &Field,
    refined: &Field,
    depth: usize,
) -> Result<Kind, String> {
    let inner = |declared: &Field, refined: &Field| narrow(types, declared, refined, depth + 1);
    let ids = |field| types.members(field).iter().map(|member| member.id);
    let key = |field| types.named(field).map(|(key, _)| key);
    let has_same_members = declared.kind.members().and(refined.kind.members()).is_some()
        && (ids(declared).eq(ids(refined))
            || (key(declared).is_some() && key(declared) == key(refined)));
    Ok(match (&declared.kind, &refined.kind) {
        _ if depth > MAX_DEPTH => return Err("it nests without end".to_owned()),
        (Kind::Any, _) | (Kind::Float, Kind::Integer) => refined.kind.clone(),
        (Kind::List(old), Kind::List(new)) => Kind::List(inner(old, new)?),
        (Kind::Dictionary(old), Kind::Dictionary(new)) => Kind::Dictionary(inner(old, new)?),
        (Kind::Dictionary(values), Kind::Record(_)) => {
            let entry = |new: &Arc<Field>| {
                let mut old = Field::clone(values);
                (old.name, old.default) = (new.name.clone(), new.default.clone());
                (old.required, old.policy.locked) = (new.required, new.policy.locked);
                old.hooks.computed_default = new.hooks.computed_default;
                inner(&old, new)
            };
            let fields = types.members(refined).iter().map(entry);
            Kind::Record(Members::Inline(fields.collect::<Result<_, _>>()?))
        }
        _ if has_same_members => declared.kind.clone(),
        (Kind::Mixed(_), Kind::Mixed(_)) if ids(declared).len() == ids(refined).len() => {
            let forms = types.members(declared).iter().zip(types.members(refined));
            Kind::Mixed(Members::Inline(
                forms.map(|(old, new)| inner(old, new)).collect::<Result<_, _>>()?,
            ))
        }
        (Kind::Record(_), Kind::Record(_)) => {
            let find = |record, name: &str| {
                types.find_visible(record, name).or(types.rest(record).filter(|_| name.is_empty()))
            };
            let is_added = |new: &&Arc<Field>| find(declared, &new.name).is_none();
            if let Some(added) = types.members(refined).iter().find(is_added) {
                return Err(format!("it adds the field `{}`", added.name));
            }
            let field = |old: &Arc<Field>| match find(refined, &old.name) {
                Some(new) => inner(old, new),
                None if old.required => Err(format!("it drops the field `{}`", old.name)),
                None => {
                    // Callers may no longer send the field, but the tool still gets its default.
                    let mut locked = Arc::clone(old);
                    Field::edit(&mut locked).policy.locked = true;
                    Ok(locked)
                }
            };
            // Other keys stay allowed only if the refined definition allows them too.
            let kept = |old: &&Arc<Field>| !old.name.is_empty() || types.rest(refined).is_some();
            let fields = types.members(declared).iter().filter(kept).map(field);
            Kind::Record(Members::Inline(fields.collect::<Result<_, _>>()?))
        }
        (Kind::Entity(old), Kind::Entity(new))
            if (old.name, old.bundle) == (new.name, new.bundle) =>
        {
            declared.kind.clone()
        }
        (old, new)
            if old.is_scalar() && std::mem::discriminant(old) == std::mem::discriminant(new) =>
        {
            old.clone()
        }
        _ => {
            return Err(format!(
                "it turns `{}` into `{}`",
                declared.data_type(),
                refined.data_type()
            ));
        }
    })
}
