//! Runs the `InputTransform` subscribers over each input value, including the built-in repair.

use std::sync::Arc;

use super::names;
use super::request::Target;
use crate::definition::field::{Field, Kind};
use crate::event::subscriber::{AnyEvent, EventKind};
use crate::event::{InputTransform, Subscriber};
use crate::invoker::Capability;
use crate::value::describe::tables::Definition;
use crate::value::document::{Document, NodeId, Token};
use crate::value::entity::loader::BoxFuture;
use crate::{Error, Result};

/// A value in the document, and its definition.
pub(super) type Place<'d> = (NodeId, &'d Arc<Field>);

/// Each trial of a form multiplies the work, so trials nest only this deep.
const MAX_TRIALS: u8 = 2;

/// Whether the value is missing, or is a null that means the same.
pub(super) fn is_left_out(document: &Document, (id, field): Place<'_>) -> bool {
    match document.token(id) {
        Token::Absent => true,
        Token::Null => !field.required && !field.nullable,
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Transformer<'a> {
    target: Target<'a>,
    /// The definition that the visited fields are part of.
    root: &'a Definition,
    /// The number of enclosing mixed values that are being tried in a form that they do not fit yet.
    trials: u8,
}

impl<'a> Transformer<'a> {
    pub fn new(target: Target<'a>, root: &'a Definition) -> Self {
        Self { target, root, trials: 0 }
    }

    /// Transforms these values and everything within them. Parents come first, so that the
    /// children of a replacement are visited too.
    pub fn run<'s>(
        self,
        document: &'s mut Document,
        mut stack: Vec<Place<'a>>,
    ) -> BoxFuture<'s, Result<()>>
    where
        'a: 's,
    {
        stack.reverse();
        Box::pin(async move {
            let (subscribers, tables) =
                (self.target.subscribers(EventKind::InputTransform), &self.root.tables);
            while let Some(place @ (id, field)) = stack.pop() {
                if let Kind::Tagged(_) = field.kind {
                    self.repair_names(document, id, field);
                }
                for subscriber in subscribers.iter().filter(|it| it.watches(field)) {
                    let is_wanted = match subscriber.0.invalid_only {
                        true => !self.fits(document, place),
                        false => self.trials == 0,
                    };
                    if is_wanted && !is_left_out(document, place) {
                        self.notify(*subscriber, document, place).await?;
                    }
                }
                if let Kind::Mixed(_) = field.kind {
                    if self.trials < MAX_TRIALS
                        && !is_left_out(document, place)
                        && !self.fits(document, place)
                    {
                        self.try_forms(document, place).await?;
                    }
                    stack.extend(document.inspect(tables).form(id, field).map(|form| (id, form)));
                } else if !field.kind.is_scalar() {
                    self.repair_names(document, id, field);
                    let start = stack.len();
                    document
                        .inspect(tables)
                        .defined_children(id, field, &mut |id, it| stack.push((id, it)));
                    stack[start..].reverse();
                }
            }
            Ok(())
        })
    }

    pub fn repair_names(self, document: &mut Document, id: NodeId, field: &Field) {
        if self.target.call.cx.has(Capability::Repair) {
            names::repair(document, &self.root.tables, id, field);
        }
    }

    async fn notify(
        self,
        subscriber: Subscriber,
        document: &mut Document,
        (id, field): Place<'a>,
    ) -> Result<()> {
        let mut event =
            InputTransform::new(self.target.scope(), document, id, self.root.inner(field));
        subscriber.notify(AnyEvent::InputTransform(&mut event)).await?;
        let (change, max_depth) = (event.change, self.target.call.registry.settings.max_depth);
        let depth = change.depth();
        if depth > 0 && document.ancestry(id).count() + depth > max_depth {
            let path = document.public_path(id, &self.target.tool.0.inputs);
            return Err(Error::invalid(path, format!("nested more than {max_depth} deep")));
        }
        change.apply(document, id);
        Ok(())
    }

    /// Lets the `invalid_only` subscribers repair a mixed value as each form in turn, until it fits.
    async fn try_forms(
        self,
        document: &mut Document,
        place @ (id, mixed): Place<'a>,
    ) -> Result<()> {
        let (trial, sent) = (Self { trials: self.trials + 1, ..self }, document.value(id));
        for form in self.root.tables.members(mixed) {
            trial.run(document, vec![(id, form)]).await?;
            if is_left_out(document, place) || self.fits(document, place) {
                break;
            }
            document.set(id, &sent);
        }
        Ok(())
    }

    fn fits(self, document: &Document, (id, field): Place<'a>) -> bool {
        let inspector = document.inspect(&self.root.tables);
        let is_null = || field.nullable && matches!(document.token(id), Token::Null);
        match field.kind {
            Kind::Mixed(_) => is_null() || inspector.form(id, field).is_some(),
            _ => inspector.check(id, field).is_ok(),
        }
    }
}
