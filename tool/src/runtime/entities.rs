//! Loads a call's entities, one batch for each type, and checks that the caller may have them.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use super::Call;
use crate::context::invoker::Capability;
use crate::context::{Error, Result, Violation};
use crate::definition::ToolDefinition;
use crate::definition::field::{EntityType, Field, Kind};
use crate::value::document::Token;
use crate::value::entity::{Held, Loader};
use crate::value::findings::{EntitySlot, MAX_VIOLATIONS};
use crate::value::{AnyEntity, Document};

/// How an entity arrived.
enum Source {
    /// As an id that the caller or a default gave.
    Sent(String),
    /// As an id that a subscriber found, which the caller may not know.
    Resolved(String),
    Held(Arc<dyn Held>),
    /// Unsaved, and of another Rust type.
    Unusable,
}

impl Source {
    /// The ids to try, in order. With repair, a sent id is also tried without spaces around it.
    fn ids(&self, repairs: bool) -> [Option<&str>; 2] {
        match self {
            Self::Sent(id) => [Some(id), Some(id.trim()).filter(|id| repairs && !id.is_empty())],
            Self::Resolved(id) => [Some(id), None],
            Self::Held(_) | Self::Unusable => [None, None],
        }
    }
}

fn entity_type(field: &Field) -> &EntityType {
    match &field.kind {
        Kind::Entity(entity) => entity,
        _ => unreachable!("only entities have slots"),
    }
}

fn source(document: &Document, slot: &EntitySlot<'_>) -> Source {
    match document.token(slot.id) {
        Token::Text(span) => Source::Sent(document.str(span).to_owned()),
        Token::Entity(index) => {
            let entity = &document.entities[index as usize];
            let loader = Loader::of(entity_type(slot.field));
            match (entity.held.as_ref().filter(|held| loader.loads(&***held)), entity.id()) {
                (Some(held), _) => Source::Held(Arc::clone(held)),
                (None, Some(id)) => Source::Resolved(id.to_owned()),
                (None, None) => {
                    let draft = entity.draft.as_deref().and_then(loader.read_draft);
                    draft.map_or(Source::Unusable, Source::Held)
                }
            }
        }
        number => Source::Sent(number.as_integer().unwrap_or_default().to_string()),
    }
}

pub(super) async fn load(
    call: &Call,
    tool: &ToolDefinition,
    document: &mut Document,
    slots: Vec<EntitySlot<'_>>,
) -> Result<()> {
    let cx = &call.cx;
    let sources: Vec<_> = slots.iter().map(|slot| (slot, source(document, slot))).collect();
    let uses_handles =
        cx.invoker().is_some_and(|it| it.has(Capability::Handles)) && !call.by_person;
    let suppliers = LazyLock::new(|| call.registry.suppliers(call.view(), cx.caller()));
    if uses_handles {
        let guessed = sources.iter().filter(|(slot, source)| {
            matches!(source, Source::Sent(_)) && !slot.trusted && !slot.field.raw_ids
        });
        refuse(guessed.collect(), tool, document, |(slot, _)| {
            let (sent, wanted) = (document.describe(slot.id, slot.secret), entity_type(slot.field));
            let (noun, remedy) = (wanted.noun(), suppliers.remedy(wanted));
            format!(
                "{sent} is not a current {noun} handle of yours, and ids are not accepted; {remedy}"
            )
        })?;
    }

    let repairs = cx.has(Capability::Repair);
    let is_inexact = |(slot, _): &Entry<'_, '_>| {
        let integer = document.token(slot.id).as_integer();
        repairs && !slot.trusted && integer.is_some_and(|id| id.abs() >= 1 << 53)
    };
    let inexact = sources.iter().filter(is_inexact).collect();
    refuse(inexact, tool, document, |_| crate::value::fit::INEXACT.to_owned())?;

    let mut wanted = Vec::<(&Loader, Vec<String>)>::new();
    let mut seen = HashSet::new();
    for (slot, source) in &sources {
        let loader = Loader::of(entity_type(slot.field));
        for id in source
            .ids(repairs)
            .into_iter()
            .flatten()
            .filter(|id| seen.insert((loader.type_id, *id)))
        {
            match wanted.iter_mut().find(|(known, _)| known.type_id == loader.type_id) {
                Some((_, ids)) => ids.push(id.to_owned()),
                None => wanted.push((loader, vec![id.to_owned()])),
            }
        }
    }
    let mut loaded = BTreeMap::new();
    for (loader, ids) in wanted {
        loaded.insert(loader.type_id, (loader.load)(&ids, cx).await?);
    }

    let mut missing = Vec::new();
    for entry @ (slot, source) in &sources {
        let entity = entity_type(slot.field);
        let held = match source {
            Source::Sent(_) | Source::Resolved(_) => source
                .ids(repairs)
                .into_iter()
                .flatten()
                .find_map(|id| loaded[&Loader::of(entity).type_id].get(id)),
            Source::Held(held) => Some(held),
            Source::Unusable => None,
        };
        let operation = slot.field.access.unwrap_or(tool.operation());
        match held.filter(|held| held.allows(cx.caller(), operation)) {
            Some(held) => {
                let token = document.keep_entity(AnyEntity::holding(entity, Arc::clone(held)));
                document.nodes[slot.id as usize].token = token;
            }
            // Not even the name of a locked input is told.
            None if slot.trusted && slot.secret => {
                return Err(Error::denied(
                    "this tool needs a record that is missing or that you may not use",
                ));
            }
            None => missing.push(entry),
        }
    }
    refuse(missing, tool, document, |(slot, source)| {
        let wanted = entity_type(slot.field);
        let noun = wanted.noun();
        let fault = match source {
            Source::Sent(id) if !slot.secret => {
                let is_no_id =
                    id.trim().contains(' ') || crate::definition::Format::Uuid.allows(id);
                let advice = if is_no_id {
                    "; if that is a label or a UUID, send the id instead"
                } else {
                    ""
                };
                format!(
                    "found no {noun} with the id {} that you may use{advice}",
                    document.describe(slot.id, false)
                )
            }
            _ => format!("this {noun} does not exist, or you may not use it"),
        };
        if uses_handles { format!("{fault}; {}", suppliers.remedy(wanted)) } else { fault }
    })
}

type Entry<'a, 'd> = &'a (&'a EntitySlot<'d>, Source);

fn refuse<'a, 'd>(
    entries: Vec<Entry<'a, 'd>>,
    tool: &ToolDefinition,
    document: &Document,
    message: impl Fn(Entry<'a, 'd>) -> String,
) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let violation = |entry: &Entry<'a, 'd>| Violation {
        path: document.path(document.trace(entry.0.id, &tool.0.inputs).shown),
        message: message(entry),
    };
    let violations = entries.iter().take(MAX_VIOLATIONS).map(violation).collect();
    Err(Error::from_violations(violations, entries.len().saturating_sub(MAX_VIOLATIONS)))
}

/// An unsaved entity has nothing to be written as, unless a subscriber gave it a token.
pub(super) fn require_saved(outputs: &Document) -> Result<()> {
    let mut entities = outputs.live_entities().into_iter().map(|index| &outputs.entities[index]);
    match entities.find(|entity| entity.wire().is_none()) {
        Some(unsaved) => Err(Error::failed(format!(
            "the tool returned an unsaved {}, which has no id to travel by",
            unsaved.noun()
        ))),
        None => Ok(()),
    }
}

/// Asks each entity among the outputs whether the caller may read it.
pub(super) fn check_outputs(
    outputs: &mut Document,
    slots: &[EntitySlot<'_>],
    super::event::Scope { tool, cx }: super::event::Scope<'_>,
) -> Result<()> {
    let exempt = slots.iter().filter(|slot| slot.field.skip_access_check);
    let exempt: HashSet<_> = exempt.map(|slot| slot.id).collect();
    let mut forbidden = outputs.entities_within(crate::value::document::ROOT);
    forbidden.retain(|(id, index)| {
        let held = outputs.entities[*index].held.as_ref().filter(|_| !exempt.contains(id));
        held.is_some_and(|held| !held.allows(cx.caller(), crate::Operation::Read))
    });
    let Some((first, _)) = forbidden.first() else { return Ok(()) };
    let problem = format!(
        "the output `{}` of `{}` is an entity that the caller may not read; leave it out, or mark the output `#[output(skip_access_check)]`",
        outputs.path(outputs.trace(*first, &tool.0.outputs).shown),
        tool.id(),
    );
    if tool.operation().is_read_only() {
        return Err(problem.into());
    }
    // The write has been committed, so failing now would invite a retry.
    crate::diagnostics::log(format_args!("warning: {problem}"));
    for (_, index) in forbidden {
        let entity = &mut outputs.entities[index];
        entity.draft = entity.draft().filter(|_| entity.id().is_none()).map(Into::into);
        entity.held = None;
    }
    Ok(())
}
