//! The steps that visit each value of a call with its definition.

use std::sync::Arc;

use super::event::{InputTransform, OutputTransform, Scope};
use super::normalize::Told;
use super::subscriber::{AnyEvent, Subscriber};
use crate::context::{Error, Result};
use crate::definition::field::{Field, Kind, Record};
use crate::value::document::{ROOT, Token};
use crate::value::{BoxFuture, Document, NodeId};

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

/// Runs `InputTransform`.
#[derive(Clone, Copy)]
pub(super) struct Transformer<'a> {
    pub scope: Scope<'a>,
    pub subscribers: &'a [Subscriber],
    pub max_depth: usize,
    /// How many mixed values around this one are being tried in a form that they do not fit yet.
    pub trials: u8,
}

impl Transformer<'_> {
    /// Parents first, so that what a parent becomes is visited in its turn.
    pub fn run<'s>(
        &'s self,
        document: &'s mut Document,
        mut stack: Vec<Place<'s>>,
    ) -> BoxFuture<'s, Result<()>> {
        stack.reverse();
        Box::pin(async move {
            while let Some(place @ (id, field)) = stack.pop() {
                self.repair_names(document, id, field);
                for subscriber in self.subscribers.iter().filter(|it| it.watches(field)) {
                    let is_wanted = match subscriber.0.invalid_only {
                        true => !fits(document, place),
                        false => self.trials == 0,
                    };
                    if is_wanted && !is_left_out(document, place) {
                        self.notify(*subscriber, document, place).await?;
                    }
                }
                if let Kind::Mixed(forms) = &field.kind {
                    // Each trial multiplies the work, so they nest only so far.
                    if !is_left_out(document, place) && !fits(document, place) && self.trials < 2 {
                        self.try_forms(document, place, forms).await?;
                    }
                    stack.extend(document.form(id, field).map(|form| (id, form)));
                } else {
                    // The value may have become a map, or have been given its variant, only now.
                    self.repair_names(document, id, field);
                    push_children(document, place, &mut stack);
                }
            }
            Ok(())
        })
    }

    pub fn repair_names(&self, document: &mut Document, id: NodeId, field: &Field) {
        if self.scope.cx.has(crate::invoker::Capability::Repair) {
            super::names::repair(document, id, field);
        }
    }

    async fn notify(
        &self,
        subscriber: Subscriber,
        document: &mut Document,
        (id, field): Place<'_>,
    ) -> Result<()> {
        let mut event = InputTransform::new(self.scope, document, id, field);
        subscriber.notify(AnyEvent::InputTransform(&mut event)).await?;
        let (change, max_depth) = (event.change, self.max_depth);
        let depth = change.depth();
        if depth > 0 && document.ancestry(id).count() + depth > max_depth {
            return Err(Error::invalid(
                document.path(id),
                format!("nested more than {max_depth} deep"),
            ));
        }
        change.apply(document, id);
        Ok(())
    }

    /// Lets the subscribers for invalid values mend it as each form in turn, until one fits.
    async fn try_forms(
        &self,
        document: &mut Document,
        place: Place<'_>,
        forms: &Record,
    ) -> Result<()> {
        let (trial, sent) = (Self { trials: self.trials + 1, ..*self }, document.value(place.0));
        for form in forms.fields() {
            trial.run(document, vec![(place.0, form)]).await?;
            if is_left_out(document, place) || fits(document, place) {
                break;
            }
            document.set(place.0, &sent);
        }
        Ok(())
    }
}

fn fits(document: &Document, (id, field): Place<'_>) -> bool {
    let is_null = || field.nullable && matches!(document.token(id), Token::Null);
    match field.kind {
        Kind::Mixed(_) => is_null() || document.form(id, field).is_some(),
        _ => document.fit(id, field).is_ok(),
    }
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
