//! What a check found, and how to say it.

use std::sync::Arc;

use super::document::{Document, NodeId, push_key};
use super::fit::{Misfit, expectation, one_of};
use crate::context::{Error, Violation};
use crate::definition::field::{Field, Record};
use crate::definition::text;

/// The most problems that one error lists.
pub(crate) const MAX_VIOLATIONS: usize = 20;

/// What a check found. It changes nothing, so a document can be checked again after a transform.
#[derive(Default)]
pub(crate) struct Findings<'d> {
    pub(super) root: Option<&'d Field>,
    pub(super) problems: Vec<Problem<'d>>,
    pub(super) unlisted: usize,
    /// Nulls that only say "left out".
    pub(super) nulls: Vec<NodeId>,
    /// Maps that lack a field with a default.
    pub(super) gaps: Vec<(NodeId, &'d Arc<Field>, bool)>,
    /// Mixed values, each with the position of its form.
    pub(super) forms: Vec<(NodeId, usize)>,
    pub entities: Vec<EntitySlot<'d>>,
}

/// A value whose definition is an entity.
#[derive(Clone, Copy)]
pub(crate) struct EntitySlot<'d> {
    pub id: NodeId,
    pub field: &'d Arc<Field>,
    pub secret: bool,
    /// A default or a lock, and so not a caller's guess.
    pub trusted: bool,
    /// The mixed input that it is a form of.
    pub among: Option<&'d Record>,
}

pub(super) struct Problem<'d> {
    pub id: NodeId,
    pub field: &'d Field,
    pub fault: Fault,
    pub secret: bool,
}

pub(super) enum Fault {
    Misfit(Misfit),
    /// The map at `id` lacks `field`.
    Missing,
    /// The record `field` has no place for the entry at `id`.
    Unknown,
    Repeated,
}

impl<'d> Findings<'d> {
    pub fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    /// How much stands between the values so far and their being read.
    pub(super) fn pending(&self) -> usize {
        self.problems.len()
            + self.unlisted
            + self.gaps.len()
            + self.forms.len()
            + self.entities.len()
    }

    pub fn violations(&self, document: &Document) -> Vec<Violation> {
        self.problems.iter().map(|problem| problem.violation(document, self.root)).collect()
    }

    pub fn error(&self, document: &Document) -> Error {
        Error::from_violations(self.violations(document), self.unlisted)
    }
}

impl Problem<'_> {
    fn violation(&self, document: &Document, root: Option<&Field>) -> Violation {
        let Self { id, field, secret, .. } = *self;
        let shown = root.filter(|_| secret).map_or(id, |root| document.trace(id, root).shown);
        let mut path = document.path(shown);
        let message = match self.fault {
            Fault::Misfit(misfit) => document.explain(id, field, misfit, secret),
            Fault::Missing => {
                push_key(&mut path, &field.name);
                format!("missing; expected {}", expectation(field))
            }
            Fault::Repeated => "sent twice; send it once".to_owned(),
            Fault::Unknown => {
                let open = field.fields().iter().filter(|field| !field.locked);
                let names = open.map(|field| field.name.as_str());
                match text::suggestion(document.key(id), names.clone()) {
                    _ if names.clone().next().is_none() => "unknown name; none is expected".into(),
                    none if none.is_empty() => format!("unknown name; expected {}", one_of(names)),
                    nearest => format!("unknown name{nearest}"),
                }
            }
        };
        Violation { path, message }
    }
}
