//! Checks a whole document against its definitions. Inputs and outputs, defaults and examples all
//! come through here.

use std::sync::{Arc, LazyLock};

use super::Value;
use super::document::{Document, NONE, NodeId, ROOT, Span, Token, push_key};
use super::fit::{Misfit, expectation, one_of};
use crate::context::{Error, Result, Violation};
use crate::definition::field::{Field, Kind};
use crate::definition::text;

/// The most problems that one error lists.
pub(crate) const MAX_VIOLATIONS: usize = 20;

/// What a check found. It changes nothing, so a document can be checked again after a transform.
#[derive(Default)]
pub(crate) struct Findings<'d> {
    root: Option<&'d Field>,
    problems: Vec<Problem<'d>>,
    unlisted: usize,
    /// Nulls that only say "left out".
    nulls: Vec<NodeId>,
    /// Maps that lack a field with a default.
    gaps: Vec<(NodeId, &'d Arc<Field>)>,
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
}

struct Problem<'d> {
    id: NodeId,
    field: &'d Field,
    fault: Fault,
    secret: bool,
}

enum Fault {
    Misfit(Misfit),
    /// The map at `id` lacks `field`.
    Missing,
    /// The record `field` has no place for the entry at `id`.
    Unknown,
    Repeated,
}

impl Document {
    pub fn check<'d>(&self, root: &'d Arc<Field>) -> Findings<'d> {
        let found = Findings { root: Some(root), ..Findings::default() };
        let mut checker = Checker { document: self, found };
        checker.value(ROOT, root, false);
        checker.found
    }

    /// Calls `visit` with each child of `id` that has a definition, and that definition.
    pub fn defined_children<'d>(
        &self,
        id: NodeId,
        field: &'d Field,
        visit: &mut dyn FnMut(NodeId, &'d Arc<Field>),
    ) {
        match (&field.kind, self.token(id)) {
            (Kind::List(item), Token::List(_)) | (Kind::Dictionary(item), Token::Map(_)) => {
                self.children(id).for_each(|(child, _)| visit(child, item));
            }
            (Kind::Record(record), Token::Map(_)) => {
                for (child, node) in self.children(id) {
                    let field = record.open_fields().find(|field| self.has_key(node, &field.name));
                    field.into_iter().for_each(|field| visit(child, field));
                }
            }
            (Kind::Tagged(variants), Token::Map(_)) => {
                if let Some(variant) = self.variant(id, variants) {
                    self.defined_children(id, variant, visit);
                }
            }
            _ => {}
        }
    }
}

impl<'d> Findings<'d> {
    pub fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    /// How much stands between the values so far and their being read.
    fn pending(&self) -> usize {
        self.problems.len() + self.unlisted + self.gaps.len() + self.entities.len()
    }

    pub fn violations(&self, document: &Document) -> Vec<Violation> {
        self.problems.iter().map(|problem| problem.violation(document, self.root)).collect()
    }

    /// Reports the problems, if any. Otherwise drops the nulls that stand for nothing, fills in
    /// defaults and locks, and gives every entity value, those of the defaults too.
    #[inline]
    pub fn settle(self, document: &mut Document) -> Result<Vec<EntitySlot<'d>>> {
        if !self.is_clean() {
            return Err(Error::from_violations(self.violations(document), self.unlisted));
        }
        let Self { nulls, gaps, mut entities, .. } = self;
        nulls.into_iter().for_each(|id| document.remove(id));
        for (map, field) in gaps {
            entities.extend(fill(document, map, field)?);
        }
        Ok(entities)
    }
}

fn fill<'d>(
    document: &mut Document,
    map: NodeId,
    field: &'d Arc<Field>,
) -> Result<Vec<EntitySlot<'d>>> {
    let id = document.push(map, &field.name, &Value::from(field.default.as_ref()));
    if matches!(field.kind, Kind::Boolean | Kind::Integer | Kind::Float | Kind::String) {
        return Ok(Vec::new());
    }
    let mut checker = Checker { document, found: Findings::default() };
    checker.value(id, field, field.locked);
    let mut entities = checker.found.settle(document)?;
    entities.iter_mut().for_each(|slot| slot.trusted = true);
    Ok(entities)
}

struct Checker<'a, 'd> {
    document: &'a Document,
    found: Findings<'d>,
}

impl<'d> Checker<'_, 'd> {
    #[inline(always)]
    fn value(&mut self, id: NodeId, field: &'d Arc<Field>, secret: bool) {
        let secret = secret || field.sensitive;
        if let Err(misfit) = self.document.fit(id, field) {
            self.report(id, field, Fault::Misfit(misfit), secret);
            if !matches!(misfit, Misfit::Items | Misfit::Duplicate) {
                return;
            }
        }
        if !matches!(field.kind, Kind::Boolean | Kind::Integer | Kind::Float | Kind::String) {
            self.within(id, field, secret);
        }
    }

    #[inline(never)]
    fn within(&mut self, id: NodeId, field: &'d Arc<Field>, secret: bool) {
        static ANY: LazyLock<Arc<Field>> = LazyLock::new(|| Arc::new(Field::new(Kind::Any)));
        let (document, pending) = (self.document, self.found.pending());
        match (&field.kind, document.token(id)) {
            (_, Token::Null) if field.nullable => return,
            (Kind::Record(_), _) => self.record(id, field, secret),
            (Kind::List(item), _) => self.items(id, item, secret),
            (Kind::Dictionary(item), _) => self.entries(id, item, secret),
            (Kind::Any, Token::List(_)) => self.items(id, &ANY, secret),
            (Kind::Any, Token::Map(_)) => self.entries(id, &ANY, secret),
            (Kind::Tagged(variants), _) => {
                if let Some(variant) = document.variant(id, variants) {
                    self.record(id, variant, secret);
                }
            }
            (Kind::Entity(_), _) => {
                self.found.entities.push(EntitySlot { id, field, secret, trusted: false });
            }
            _ => {}
        }
        // A hand-written type cannot read a value whose entities and defaults are not there yet.
        if field.verify.is_some()
            && self.found.pending() == pending
            && let Err(misfit) = document.fit_verified(id, field)
        {
            self.report(id, field, Fault::Misfit(misfit), secret);
        }
    }

    fn items(&mut self, id: NodeId, item: &'d Arc<Field>, secret: bool) {
        for (child, _) in self.document.children(id) {
            self.value(child, item, secret);
        }
    }

    fn entries(&mut self, id: NodeId, item: &'d Arc<Field>, secret: bool) {
        let document = self.document;
        let mut keys: Vec<_> =
            document.children(id).map(|(id, _)| (document.key(id), id)).collect();
        keys.sort_unstable();
        for pair in keys.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.report(pair[1].1, item, Fault::Repeated, secret);
        }
        self.items(id, item, secret);
    }

    fn record(&mut self, id: NodeId, record: &'d Field, secret: bool) {
        let (document, fields) = (self.document, record.fields());
        let mut sent = Sent::default();
        // Entries mostly come in the order of declaration, so the search starts at the next one.
        let mut next = 0;
        for (child, node) in document.children(id) {
            let named = |field: &Arc<Field>| !field.locked && document.has_key(node, &field.name);
            let guess = fields.get(next).is_some_and(named).then_some(next);
            let Some(position) = guess.or_else(|| fields.iter().position(named)) else {
                self.report(child, record, Fault::Unknown, secret);
                continue;
            };
            let field = &fields[position];
            next = position + 1;
            if !sent.insert(position) {
                self.report(child, field, Fault::Repeated, secret);
            } else if matches!(node.token, Token::Null) && !field.required && !field.nullable {
                self.found.nulls.push(child);
                self.left_out(id, field, secret);
            } else {
                self.value(child, field, secret);
            }
        }
        if sent.count < fields.len() {
            for (position, field) in fields.iter().enumerate() {
                if sent.insert(position) {
                    self.left_out(id, field, secret);
                }
            }
        }
    }

    fn left_out(&mut self, map: NodeId, field: &'d Arc<Field>, secret: bool) {
        if field.default.is_some() {
            self.found.gaps.push((map, field));
        } else if field.required {
            self.report(map, field, Fault::Missing, secret);
        }
    }

    #[cold]
    fn report(&mut self, id: NodeId, field: &'d Field, fault: Fault, secret: bool) {
        if self.found.problems.len() < MAX_VIOLATIONS {
            self.found.problems.push(Problem { id, field, fault, secret });
        } else {
            self.found.unlisted += 1;
        }
    }
}

/// The positions of the fields that a map has had. Only a record of over 64 fields allocates.
#[derive(Default)]
struct Sent {
    first: u64,
    rest: Vec<u64>,
    count: usize,
}

impl Sent {
    #[inline]
    fn insert(&mut self, position: usize) -> bool {
        let word = match position / 64 {
            0 => &mut self.first,
            word => {
                self.rest.resize(self.rest.len().max(word), 0);
                &mut self.rest[word - 1]
            }
        };
        let is_new = *word & (1 << (position % 64)) == 0;
        *word |= 1 << (position % 64);
        self.count += usize::from(is_new);
        is_new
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

/// Why `value` could not be given for `field`, if there is a reason.
pub(crate) fn objections(field: &Arc<Field>, value: &Value) -> Vec<Violation> {
    let mut document = Document::default();
    let id = document.append(NONE, Span::default(), Token::Null);
    document.set(id, value);
    document.check(field).violations(&document)
}
