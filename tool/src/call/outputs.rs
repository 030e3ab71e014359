//! Checks what a tool returned, and transforms the outputs to match the definition that was published to the invoker.

use std::collections::HashSet;

use super::request::Target;
use crate::definition::Field;
use crate::diagnostics::log;
use crate::event::{AnyEvent, EventKind, OutputTransform, PostInvoke};
use crate::invoker::Capability;
use crate::registry::normalize::Published;
use crate::value::reply::Results;
use crate::value::{Definition, Document, EntitySlot, NodeId, ROOT, Returned, Token};
use crate::{Error, Operation, Outcome, Result};

/// Checks the outputs against the tool's declared definitions.
pub(super) fn check(
    target: Target<'_>,
    published: &Published,
    returned: Returned,
) -> Result<Outcome> {
    let (tool, cx, mut results) = (target.tool, &target.call.cx, returned.0);
    if !results.media.is_empty() && !tool.can_attach() {
        return Err("the tool declares `attaches = false`, but attached something".into());
    }
    if tool.0.info.flags.sensitive_attachments && cx.has(Capability::Redaction) {
        results.media.clear();
    }
    let outputs = &mut results.outputs;
    if target.declared.returns_struct {
        outputs.hoist();
    }
    outputs.collect_secrets(&tool.0.outputs, cx);
    let slots = validate(outputs, &tool.0.outputs, "its definition")?;
    if !slots.is_empty() || !outputs.entities.is_empty() {
        check_entities(target, outputs, &slots)?;
    }
    mask_secrets(target, &mut results);
    Ok(Outcome { results, published: published.definition.clone() })
}

/// Whether the invoker receives anything other than the outputs as the tool returned them.
#[inline]
pub(super) fn needs_transform(target: Target<'_>, published: &Published) -> bool {
    published.changes_outputs
        || !target.subscribers(EventKind::OutputTransform).is_empty()
        || !target.subscribers(EventKind::PostInvoke).is_empty()
}

/// Removes the outputs that are not published, runs the subscribers, and checks their result.
pub(super) async fn transform(
    target: Target<'_>,
    published: &Published,
    outcome: &mut Outcome,
) -> Result<()> {
    const PUBLISHED: &str = "the definition that is published to the invoker";
    let outputs = &mut outcome.results.outputs;
    redact(outputs, &target.tool.0.outputs, &published.removed_outputs);
    let mut is_unchecked = transform_values(target, outputs).await? || published.changes_outputs;
    // If no output schema is published, `PostInvoke` may reshape the outputs, so validate them first.
    let (expected, is_promised) =
        (&published.definition.0.outputs, published.definition.promises_outputs());
    if is_unchecked && !is_promised {
        validate(outputs, expected, PUBLISHED)?;
    }
    let mut event = PostInvoke::new(target.scope(), outcome);
    for subscriber in target.subscribers(EventKind::PostInvoke) {
        subscriber.notify(AnyEvent::PostInvoke(&mut event)).await?;
    }
    is_unchecked |= event.changed();
    mask_secrets(target, &mut outcome.results);
    require_ids(target, &outcome.results.outputs)?;
    if is_unchecked && is_promised {
        validate(&mut outcome.results.outputs, expected, PUBLISHED)?;
    }
    Ok(())
}

/// Fails if the call has an invoker and an output entity has neither an id nor a token to send.
#[inline]
pub(super) fn require_ids(target: Target<'_>, outputs: &Document) -> Result<()> {
    if outputs.entities.is_empty() || target.call.cx.invoker().is_none() {
        return Ok(());
    }
    outputs.reachable_entities().find(|entity| entity.wire().is_none()).map_or(Ok(()), |unsaved| {
        let noun = unsaved.noun();
        Err(Error::failed(format!("the tool returned an unsaved {noun}, which has no id to send")))
    })
}

/// Validates the outputs and fills in their defaults. Invalid outputs are a bug in the program, so the error
/// is internal.
fn validate<'d>(
    outputs: &mut Document,
    root: &'d Definition,
    what: &str,
) -> Result<Vec<EntitySlot<'d>>> {
    let validation = outputs.validate(root);
    if validation.is_valid() {
        return validation.apply_defaults(outputs, root);
    }
    let violations: Vec<_> =
        validation.violations(outputs, root).iter().map(ToString::to_string).collect();
    Err(format!("the tool's output does not fit {what}: {}", violations.join("; ")).into())
}

/// Checks that each entity output holds a real entity, and that the caller may read it.
fn check_entities(
    target: Target<'_>,
    outputs: &mut Document,
    slots: &[EntitySlot<'_>],
) -> Result<()> {
    let (tool, caller) = (target.tool, target.call.cx.caller());
    let path = |id| outputs.public_path(id, &tool.0.outputs);
    // Refuse a bare id: checking access and issuing a handle both need the entity.
    let is_id = |it: &&EntitySlot<'_>| {
        !it.trusted && !matches!(outputs.token(it.slot.id), Token::Entity(_))
    };
    if let Some(plain) = slots.iter().find(is_id) {
        return Err(format!("the tool's output `{}` is not an entity", path(plain.slot.id)).into());
    }
    let exempt = outermost(outputs, &tool.0.outputs, |field| field.policy.skip_access_check);
    let exempt: HashSet<_> =
        exempt.into_iter().flat_map(|id| outputs.entities_within(id)).collect();
    let mut forbidden = outputs.entities_within(ROOT);
    forbidden.retain(|found @ (_, index)| {
        let entity = outputs.entities[*index].loaded.as_ref().filter(|_| !exempt.contains(found));
        entity.is_some_and(|entity| !entity.allows(caller, Operation::Read))
    });
    let Some((first, _)) = forbidden.first() else { return Ok(()) };
    let mut problem = format!(
        "the output `{}` of `{}` is an entity that the caller may not read; leave it out, or mark the output `#[output(skip_access_check)]`",
        path(*first),
        tool.id(),
    );
    if tool.operation().is_read_only() {
        return Err(problem.into());
    }
    // The write is committed, so failing now would invite a retry. Unload the entity, so that
    // subscribers see only its id.
    target.call.cx.secrets.iter().for_each(|secrets| _ = secrets.mask(&mut problem));
    log(format_args!("warning: {problem}"));
    forbidden.into_iter().for_each(|(_, index)| outputs.entities[index].unload());
    Ok(())
}

#[inline]
fn mask_secrets(target: Target<'_>, Results { message, hints, media, .. }: &mut Results) {
    if let Some(secrets) = &target.call.cx.secrets {
        message.iter_mut().chain(hints).for_each(|text| _ = secrets.mask(text));
        // A masked URI would not be valid, so the attachment is sent without one.
        media.iter_mut().for_each(|media| _ = media.uri.take_if(|uri| secrets.mask(uri)));
    }
}

/// Removes the values whose definitions are in `removed`, before any subscriber can see them.
fn redact(outputs: &mut Document, root: &Definition, removed: &HashSet<u64>) {
    if !removed.is_empty() {
        let found = outermost(outputs, root, |field| removed.contains(&field.id));
        found.into_iter().for_each(|id| outputs.remove(id));
    }
}

/// Lists the outermost values whose definitions pass `test`.
fn outermost(outputs: &Document, root: &Definition, test: impl Fn(&Field) -> bool) -> Vec<NodeId> {
    let (inspector, mut found) = (outputs.inspect(&root.tables), Vec::new());
    let mut pending = Vec::from_iter(root.contains(&test).then_some((ROOT, &root.field)));
    while let Some((id, field)) = pending.pop() {
        if test(field) || inspector.form(id, field).is_some_and(|form| test(form)) {
            found.push(id);
        } else {
            pending.extend(inspector.children(id, field));
        }
    }
    found
}

/// Runs the `OutputTransform` subscribers, children first. Returns whether anything changed.
async fn transform_values(target: Target<'_>, outputs: &mut Document) -> Result<bool> {
    let subscribers = target.subscribers(EventKind::OutputTransform);
    let root = &target.tool.0.outputs;
    let (mut places, mut changed) = (Vec::new(), false);
    // This loop visits each parent before its children, and siblings from last to first. Reversing the list
    // then puts children first, and siblings in order.
    let mut pending = Vec::from_iter((!subscribers.is_empty()).then_some((ROOT, &root.field)));
    while let Some(place @ (id, field)) = pending.pop() {
        pending.extend(outputs.inspect(&root.tables).children(id, field));
        places.extend(
            (id != ROOT && subscribers.iter().any(|it| it.watches(field))).then_some(place),
        );
    }
    for place @ (id, field) in places.into_iter().rev() {
        for subscriber in subscribers.iter().filter(|subscriber| subscriber.watches(field)) {
            if !outputs.is_left_out(place) {
                let mut event =
                    OutputTransform::new(target.scope(), outputs, id, root.inner(field));
                subscriber.notify(AnyEvent::OutputTransform(&mut event)).await?;
                let change = event.change;
                changed |= change.apply(outputs, id);
            }
        }
    }
    Ok(changed)
}
