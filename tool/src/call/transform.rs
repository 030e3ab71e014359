//! Runs the `InputTransform` subscribers over each input value, including the built-in repair.

use super::names;
use super::request::Target;
use crate::definition::{Field, Kind};
use crate::event::{AnyEvent, EventKind, InputTransform, Subscriber};
use crate::invoker::Capability;
use crate::value::{BoxFuture, Definition, Document, NodeId, Place, Token};
use crate::{Error, Result};

/// The limit on nested attempts to repair mixed values. Repair tries each form of a mixed value, so each
/// level of nesting multiplies the work.
const MAX_ATTEMPT_DEPTH: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Transformer<'a> {
    target: Target<'a>,
    /// The definition that the visited fields are part of.
    root: &'a Definition,
    /// Repairing a mixed value tries each form. This counts how deeply those attempts are nested.
    attempt_depth: u8,
}

impl<'a> Transformer<'a> {
    pub fn new(target: Target<'a>, root: &'a Definition) -> Self {
        Self { target, root, attempt_depth: 0 }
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
                        true => !self.needs_no_repair(document, place),
                        false => self.attempt_depth == 0 && !document.is_left_out(place),
                    };
                    if is_wanted {
                        self.notify(*subscriber, document, place).await?;
                    }
                }
                if let Kind::Mixed(_) = field.kind {
                    if self.attempt_depth < MAX_ATTEMPT_DEPTH
                        && !self.needs_no_repair(document, place)
                    {
                        self.try_forms(document, place).await?;
                    }
                    stack.extend(document.inspect(tables).form(id, field).map(|form| (id, form)));
                } else if !field.kind.is_scalar() {
                    self.repair_names(document, id, field);
                    let start = stack.len();
                    stack.extend(document.inspect(tables).children(id, field));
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

    /// Runs the `invalid_only` subscribers on a mixed value with each of its forms in turn, until the
    /// repaired value is valid.
    async fn try_forms(
        self,
        document: &mut Document,
        place @ (id, mixed): Place<'a>,
    ) -> Result<()> {
        let (attempt, sent) =
            (Self { attempt_depth: self.attempt_depth + 1, ..self }, document.value(id));
        for form in self.root.tables.members(mixed) {
            attempt.run(document, vec![(id, form)]).await?;
            if self.needs_no_repair(document, place) {
                break;
            }
            document.set(id, &sent);
        }
        Ok(())
    }

    /// Whether the value is left out or fits its definition.
    fn needs_no_repair(self, document: &Document, place @ (id, field): Place<'a>) -> bool {
        let inspector = document.inspect(&self.root.tables);
        let is_null = || field.nullable && matches!(document.token(id), Token::Null);
        match field.kind {
            _ if document.is_left_out(place) => true,
            Kind::Mixed(_) => is_null() || inspector.form(id, field).is_some(),
            _ => inspector.check(id, field).is_ok(),
        }
    }
}
