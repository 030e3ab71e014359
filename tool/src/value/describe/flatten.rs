//! Flattening, which makes the members of a struct or a map members of the record that holds it.

use std::sync::Arc;

use super::tables::Tables;
use crate::definition::{Field, Kind};

/// How many times [`describe_with_members`] may recurse to describe a type again. Only a type that is
/// flattened into itself reaches the limit.
const MAX_REENTRIES: u8 = 32;

/// Describes a type that is to be flattened, so that its members are known.
///
/// If the type is recursive, an outer call may still be describing it, so its table entry has no members yet.
/// In that case, the type is described a second time.
pub(super) fn describe_with_members(
    describe: fn(&mut Tables) -> Field,
    tables: &mut Tables,
) -> Field {
    let mut field = describe(tables);
    let Some((key, _)) = tables.named(&field).filter(|(_, it)| it.members.is_empty()) else {
        return field;
    };
    if tables.reentries == MAX_REENTRIES {
        field.constraints.rejected.push("a type cannot be flattened into itself".to_owned());
    } else if let Some(placeholder) = tables.types.0.remove(&key) {
        tables.reentries += 1;
        field = describe(tables);
        tables.reentries -= 1;
        tables.types.0.entry(key).or_insert(placeholder);
    }
    field
}

/// Returns the members that take the place of `field`. If `field` cannot be flattened, returns one member
/// that holds the error message, which `Builder::build` reports.
pub(super) fn members(field: &Field, tables: &Tables) -> Vec<Arc<Field>> {
    // A hand-written `read` could not tell a map's entries from the other fields.
    let has_parser = field.hooks.parser.is_some();
    let mut rejected = field.constraints.rejected.clone();
    let mut members = match &field.kind {
        Kind::Record(_) => tables.members(field).to_vec(),
        Kind::Dictionary(item) if !has_parser => vec![Arc::clone(item)],
        Kind::Any if !has_parser => vec![Field::new(Kind::Any).optional().into_item()],
        _ => {
            rejected.push("only a struct or a map can be flattened; remove `flatten`".to_owned());
            Vec::new()
        }
    };
    if !rejected.is_empty() {
        let mut invalid = Field::new(Kind::Any).named(&field.name, "Flattened.".to_owned());
        invalid.constraints.rejected = rejected;
        return vec![Arc::new(invalid)];
    }
    // Callers cannot send entries for a locked map, so the member that would accept its keys is dropped.
    members.retain(|member| !(field.policy.locked && member.name.is_empty()));
    for member in members.iter_mut().map(Field::edit) {
        if field.policy.sensitive {
            member.change_policy(|policy| policy.sensitive = true);
        }
        member.policy.locked |= field.policy.locked;
        member.required &= field.required || member.name.is_empty();
    }
    members
}

/// Moves the rest member, which defines the values of unlisted keys, to the end of `members`. A
/// record expects its rest member to be last.
pub(super) fn put_rest_last(members: &mut Vec<Arc<Field>>) {
    members.sort_by_key(|member| member.name.is_empty().then_some(member.policy.locked));
    // A locked rest member only passes unlisted keys on to serde, so it is dropped if there is
    // another rest member.
    members.dedup_by(|later, earlier| earlier.name.is_empty() && later.policy.locked);
}
