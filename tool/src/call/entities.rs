//! Loads the entities among a call's inputs, and checks that the caller may use them.
//!
//! There is one call to `Entity::load_many` for each Rust type, however many ids the call has.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use super::request::Target;
use crate::definition::{EntityType, Format, Kind, Role};
use crate::invoker::Capability;
use crate::registry::suppliers::Suppliers;
use crate::value::entity::any::Loaded;
use crate::value::validate::explain::INEXACT;
use crate::value::validate::validator::MAX_VIOLATIONS;
use crate::value::{AnyEntity, Definition, Document, EntitySlot, Slot, Token};
use crate::{Error, Result, Violation};

/// One entity value among the inputs.
struct Reference<'d> {
    slot: Slot<'d>,
    trusted: bool,
    wanted: &'d EntityType,
    source: Source,
}

/// How an entity arrived.
enum Source {
    /// As an id from the caller or from a default.
    Sent(String),
    /// As an id that a subscriber found. The caller may not know it, so errors do not quote it.
    Resolved(String),
    Loaded(Arc<dyn Loaded>),
    /// As an unsaved entity that is not of the wanted Rust type.
    Unusable,
}

impl<'d> Reference<'d> {
    fn new(
        document: &Document,
        root: &Definition,
        EntitySlot { slot, trusted, .. }: EntitySlot<'d>,
    ) -> Self {
        let Kind::Entity(wanted) = &slot.field.kind else {
            unreachable!("the slot is an entity's")
        };
        let source = match document.token(slot.id) {
            Token::Text(span) => Source::Sent(document.str(span).to_owned()),
            Token::Entity(index) => {
                let (entity, loader) =
                    (&document.entities[index as usize], root.tables.loaders[&wanted.loader]);
                match (entity.loaded.as_ref().filter(|it| (loader.is_own)(&***it)), entity.id()) {
                    (Some(loaded), _) => Source::Loaded(Arc::clone(loaded)),
                    (None, Some(id)) => Source::Resolved(id.to_owned()),
                    (None, None) => (entity.draft.as_deref().and_then(loader.read_draft))
                        .map_or(Source::Unusable, Source::Loaded),
                }
            }
            number => Source::Sent(number.as_integer().unwrap_or_default().to_string()),
        };
        Self { slot, trusted, wanted, source }
    }

    /// The ids to try, in order. With `repair`, an id that the caller sent is also tried with whitespace trimmed.
    fn ids(&self, repair: bool) -> impl Iterator<Item = &str> {
        let ids = match &self.source {
            Source::Sent(id) => [
                Some(&**id),
                Some(id.trim()).filter(|it| repair && (1..id.len()).contains(&it.len())),
            ],
            Source::Resolved(id) => [Some(&**id), None],
            Source::Loaded(_) | Source::Unusable => [None, None],
        };
        ids.into_iter().flatten()
    }

    /// The message for an entity that is missing or forbidden. Both cases must have the same message, so that
    /// a caller cannot learn whether a forbidden entity exists.
    fn not_found(&self, document: &Document) -> String {
        let noun = self.wanted.noun();
        match &self.source {
            Source::Sent(id) if !self.slot.secret => {
                let is_no_id = id.trim().contains(' ') || Format::Uuid.allows(id);
                let advice = if is_no_id {
                    "; if that is a label or a UUID, send the id instead"
                } else {
                    ""
                };
                let id = document.describe(self.slot.id, false);
                format!("found no {noun} with the id {id} that you may use{advice}")
            }
            _ => format!("this {noun} does not exist, or you may not use it"),
        }
    }
}

/// Replaces the value in each slot with its loaded entity.
pub(super) async fn load(
    Target { call, tool, .. }: Target<'_>,
    root: &Definition,
    document: &mut Document,
    slots: Vec<EntitySlot<'_>>,
) -> Result<()> {
    let (cx, repair) = (&call.cx, call.cx.has(Capability::Repair));
    // Only tools use handles. A prompt's arguments are typed by a person, and a resource's URI must
    // stay valid after a handle would have expired.
    let uses_handles = cx.has(Capability::Handles) && !call.by_person && call.role == Role::Tool;
    let suppliers = LazyLock::new(|| Suppliers::new(&call.registry, call.invoker(), cx.caller()));
    let references: Vec<_> =
        slots.into_iter().map(|slot| Reference::new(document, root, slot)).collect();

    let sent = references.iter().filter(|it| matches!(it.source, Source::Sent(_)) && !it.trusted);
    let guessed = sent.clone().filter(|it| uses_handles && !it.slot.field.policy.raw_ids);
    refuse(document, root, guessed, |Reference { slot, wanted, .. }| {
        let (sent, noun) = (document.describe(slot.id, slot.secret), wanted.noun());
        let advice = suppliers.advice(wanted);
        format!(
            "{sent} is not a current {noun} handle of yours, and ids are not accepted; {advice}"
        )
    })?;
    let inexact = sent.filter(|it| repair && document.token(it.slot.id).is_inexact_integer());
    refuse(document, root, inexact, |_| INEXACT.to_owned())?;

    let mut found = BTreeMap::new();
    for Reference { wanted, .. } in &references {
        if let Entry::Vacant(entry) = found.entry(wanted.loader) {
            let same_type = references.iter().filter(|it| it.wanted.loader == wanted.loader);
            let mut seen = HashSet::new();
            let ids = same_type.flat_map(|it| it.ids(repair)).filter(|id| seen.insert(*id));
            let ids: Vec<_> = ids.map(str::to_owned).collect();
            let load = root.tables.loaders[&wanted.loader].load;
            entry.insert(if ids.is_empty() { HashMap::new() } else { load(&ids, cx).await? });
        }
    }

    let mut missing = Vec::new();
    for reference @ Reference { slot, wanted, source, .. } in &references {
        let entity = match source {
            Source::Loaded(entity) => Some(entity),
            _ => reference.ids(repair).find_map(|id| found[&wanted.loader].get(id)),
        };
        let operation = slot.field.policy.access.unwrap_or(tool.operation());
        match entity.filter(|entity| entity.allows(cx.caller(), operation)) {
            Some(entity) => {
                let token = document.add_entity(AnyEntity::from_loaded(wanted, Arc::clone(entity)));
                document.nodes[slot.id as usize].token = token;
            }
            // A violation would name the input, which may be locked and so unknown to the caller.
            None if reference.trusted && slot.secret => {
                return Err(Error::denied(
                    "this tool needs a record that is missing or that you may not use",
                ));
            }
            None => missing.push(reference),
        }
    }
    refuse(document, root, missing.into_iter(), |reference| match reference.not_found(document) {
        message if uses_handles => format!("{message}; {}", suppliers.advice(reference.wanted)),
        message => message,
    })
}

/// Fails with a violation for each of `references`, if there are any.
fn refuse<'a, 'd: 'a>(
    document: &Document,
    root: &Definition,
    mut references: impl Iterator<Item = &'a Reference<'d>>,
    message: impl Fn(&'a Reference<'d>) -> String,
) -> Result<()> {
    let violation = |it: &'a Reference<'d>| Violation {
        path: document.public_path(it.slot.id, root),
        message: message(it),
    };
    let violations: Vec<_> = references.by_ref().take(MAX_VIOLATIONS).map(violation).collect();
    if violations.is_empty() {
        Ok(())
    } else {
        Err(Error::from_violations(violations, references.count()))
    }
}
