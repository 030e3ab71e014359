//! The steps that visit each value of a call with its definition.

use std::sync::Arc;

use super::event::{InputTransform, OutputTransform, Scope};
use super::normalize::Told;
use super::subscriber::{AnyEvent, Subscriber};
use crate::context::{Error, Result};
use crate::definition::field::Field;
use crate::value::document::{ROOT, Token};
use crate::value::{Document, NodeId};

type Place<'d> = (NodeId, &'d Arc<Field>);

/// Puts the children of `id` on the stack, so that the first comes off first.
fn push_children<'d>(document: &Document, (id, field): Place<'d>, stack: &mut Vec<Place<'d>>) {
    let start = stack.len();
    document.defined_children(id, field, &mut |child, field| stack.push((child, field)));
    stack[start..].reverse();
}

/// Whether there is nothing at `id`, or a null that says as much.
fn is_left_out(document: &Document, (id, field): Place<'_>) -> bool {
    match document.token(id) {
        Token::Absent => true,
        Token::Null => !field.required && !field.nullable,
        _ => false,
    }
}

/// Runs `InputTransform`, parents first, so that what a parent becomes is visited in its turn.
pub(super) async fn inputs(
    scope: Scope<'_>,
    subscribers: &[Subscriber],
    document: &mut Document,
    max_depth: usize,
) -> Result<()> {
    let mut stack = Vec::new();
    push_children(document, (ROOT, &scope.tool.0.inputs), &mut stack);
    while let Some(place @ (id, field)) = stack.pop() {
        for subscriber in subscribers.iter().filter(|subscriber| subscriber.watches(field)) {
            if is_left_out(document, place)
                || (subscriber.0.invalid_only && document.fit(id, field).is_ok())
            {
                continue;
            }
            let mut event = InputTransform::new(scope, document, id, field);
            subscriber.notify(AnyEvent::InputTransform(&mut event)).await?;
            let change = event.change;
            let depth = change.depth();
            if depth > 0 && document.ancestry(id).count() + depth > max_depth {
                return Err(Error::invalid(
                    document.path(id),
                    format!("nested more than {max_depth} deep"),
                ));
            }
            change.apply(document, id);
        }
        push_children(document, place, &mut stack);
    }
    Ok(())
}

/// Runs `OutputTransform`, children first, and says whether anything changed.
pub(super) async fn outputs(
    scope: Scope<'_>,
    subscribers: &[Subscriber],
    document: &mut Document,
) -> Result<bool> {
    fn collect<'d>(
        document: &Document,
        (id, field): Place<'d>,
        subscribers: &[Subscriber],
        places: &mut Vec<Place<'d>>,
    ) {
        document.defined_children(id, field, &mut |child, field| {
            collect(document, (child, field), subscribers, places);
            if subscribers.iter().any(|subscriber| subscriber.watches(field)) {
                places.push((child, field));
            }
        });
    }

    let mut places = Vec::new();
    collect(document, (ROOT, &scope.tool.0.outputs), subscribers, &mut places);
    let mut changed = false;
    for place @ (id, field) in places {
        for subscriber in subscribers.iter().filter(|subscriber| subscriber.watches(field)) {
            if !is_left_out(document, place) {
                let mut event = OutputTransform::new(scope, document, id, field);
                subscriber.notify(AnyEvent::OutputTransform(&mut event)).await?;
                let change = event.change;
                changed |= change.apply(document, id);
            }
        }
    }
    Ok(changed)
}

/// Removes the outputs that the invoker is not told of, before any subscriber can see them.
pub(super) fn redact(document: &mut Document, id: NodeId, field: &Arc<Field>, told: &Told) {
    let mut stack = vec![(id, field)];
    while let Some((id, field)) = stack.pop() {
        if told.hides(field) {
            document.remove(id);
        } else {
            push_children(document, (id, field), &mut stack);
        }
    }
}
