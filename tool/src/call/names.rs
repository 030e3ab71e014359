//! Renames the keys of a map to the declared names of their fields. A key may be an alias, or may be written
//! in another naming style, such as `depotName` for `depot_name`.

use std::sync::Arc;

use crate::definition::{Field, Kind};
use crate::value::{Definition, Document, NONE, NodeId, ROOT, Reader, Tables, Token};

/// Renames each unknown key of the map at `id` that matches exactly one field that was not sent.
pub(super) fn repair(document: &mut Document, tables: &Tables, id: NodeId, field: &Field) {
    let (fields, rest) = match (&field.kind, document.token(id)) {
        (Kind::Record(_), Token::Map(_)) => tables.split(field),
        // Until the variant is known, only the tag can be repaired.
        (Kind::Tagged(_), Token::Map(_)) => match document.inspect(tables).variant(id, field) {
            Some(variant) => tables.split(variant),
            None => (std::slice::from_ref(tables.tag(field)), None),
        },
        _ => return,
    };
    resolve_aliases(document, tables, id, fields);
    rename(document, id, fields, rest.is_some_and(|rest| !rest.policy.locked));
}

/// Renames the keys of the map at `id` that are aliases. Validation accepts aliases by itself, but
/// subscribers and refiners look up the inputs by name before that.
pub(super) fn resolve_aliases(
    document: &mut Document,
    tables: &Tables,
    id: NodeId,
    fields: &[Arc<Field>],
) {
    let aliased = document.children(id).filter_map(|(id, node)| {
        let field = &fields[document.inspect(tables).position(fields, node)?];
        (!field.policy.locked && !document.has_key(node, &field.name)).then_some((id, field))
    });
    for (id, field) in Vec::from_iter(aliased) {
        document.nodes[id as usize].key = document.add_text(&field.name);
    }
}

/// Renames the inputs that were sent under one of serde's aliases, so that locks, subscribers and questions
/// see them under their own names. Any key that is still unknown is refused later, when the inputs are
/// deserialized.
pub(super) fn resolve_serde_aliases(document: &mut Document, inputs: &Definition) {
    /// The most unknown keys that are checked. Each check deserializes all the inputs again.
    const MAX_KEYS: usize = 64;
    let (fields, inspector) = (inputs.fields(), document.inspect(&inputs.tables));
    let mut renames = Vec::new();
    for (key, resolve) in &inputs.tables.alias_resolvers {
        let own = || fields.iter().filter(|field| field.hooks.alias_resolver == Some(*key));
        // The table also lists the types of nested values, which have no aliases among the inputs.
        if own().next().is_none() {
            continue;
        }
        let unknown =
            document.children(ROOT).filter(|(_, node)| inspector.position(fields, node).is_none());
        for (id, _) in unknown.take(MAX_KEYS) {
            let name = resolve(Reader { document, id });
            let field = own().find(|field| Some(&*field.name) == name && !field.policy.locked);
            renames.extend(field.map(|field| (id, &field.name)));
        }
    }
    for (id, name) in renames {
        document.nodes[id as usize].key = document.add_text(name);
    }
}

fn rename(document: &mut Document, map: NodeId, fields: &[Arc<Field>], is_open: bool) {
    let is_unknown = |id: &NodeId| fields.iter().all(|field| field.name != document.key(*id));
    let unknown = document.children(map).map(|(id, _)| id).filter(is_unknown);
    let unknown: Vec<_> = unknown.map(|id| (id, simplify(document.key(id)))).collect();
    if unknown.is_empty() {
        return;
    }
    // In a map that accepts other keys, an unknown key is valid as it is, so it is renamed only to fill a
    // missing required field.
    let open = fields.iter().filter(|field| field.required || !is_open);
    let open = open.filter(|field| !field.policy.locked && !field.policy.asked);
    let names: Vec<_> = open.map(|field| (&field.name, simplify(&field.name))).collect();
    for (name, simple) in &names {
        let mut keys = unknown.iter().filter(|(_, key)| key == simple);
        if let (Some((id, _)), None) = (keys.next(), keys.next())
            && names.iter().filter(|(_, other)| other == simple).count() == 1
            && document.entry(map, name) == NONE
        {
            document.nodes[*id as usize].key = document.add_text(name);
        }
    }
}

/// Drops case and separators. A separator is kept at the start and between digits, because `_id`
/// is not `id` and `v1_2` is not `v12`.
fn simplify(name: &str) -> String {
    let is_digit = |char: Option<char>| char.is_some_and(|char| char.is_ascii_digit());
    tool_rules::names::fold(name, |before, after| {
        before.is_some() && !(is_digit(before) && is_digit(after))
    })
}
