//! Checks a whole document against its definitions. Inputs and outputs, defaults and examples all
//! come through here.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::Value;
use super::document::{Document, NONE, NodeId, ROOT, Span, Token};
use super::findings::{EntitySlot, Fault, Findings, MAX_VIOLATIONS, Problem};
use super::fit::Misfit;
use crate::context::{Result, Violation};
use crate::definition::field::{Field, Kind, Record};

impl Document {
    pub fn check<'d>(&self, root: &'d Arc<Field>) -> Findings<'d> {
        let mut checker = Checker::new(self, Some(root));
        checker.value(ROOT, root, false);
        checker.found
    }

    /// Checks one of the root's entries, by a definition that need not be the root's own.
    pub fn check_entry<'d>(&self, root: &'d Field, field: &'d Arc<Field>) -> Findings<'d> {
        let (mut checker, id) = (Checker::new(self, Some(root)), self.entry(ROOT, &field.name));
        match self.token(id) {
            Token::Absent => checker.left_out(ROOT, field, false),
            token => checker.entry(ROOT, id, token, field, false),
        }
        checker.found
    }

    /// The value that `field` takes when the map at `map` leaves it out.
    pub fn default_for(&mut self, map: NodeId, field: &Field, secret: bool) -> Option<Value> {
        if field.compute_default.is_none() || self.pinned.is_none() {
            return field.default_now().map(|default| Value::from(&*default));
        }
        let step = |id| {
            let key = self.nodes[id as usize].key;
            if key.len == 0 { key.start.to_string() } else { format!("{:?}", self.str(key)) }
        };
        let location = self.ancestry(map).map(step).fold(field.name.clone(), |a, b| b + "/" + &a);
        let secret = secret || field.contains(|field| field.sensitive);
        let compute = || (field.default_now().unwrap_or_default().into_owned(), secret);
        let (value, _) = self.pinned.as_mut()?.0.entry(location).or_insert_with(compute);
        (!value.is_null()).then(|| Value::from(&*value))
    }

    /// The form that the value at `id` takes, if `field` is mixed and one fits.
    pub fn form<'d>(&self, id: NodeId, field: &'d Field) -> Option<&'d Arc<Field>> {
        let Kind::Mixed(forms) = &field.kind else { return None };
        let settled = self.forms.get(&id).copied();
        forms.fields().get(settled.or_else(|| Checker::new(self, None).choose(id, forms))?)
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
            (Kind::Mixed(_), _) => {
                if let Some(form) = self.form(id, field) {
                    self.defined_children(id, form, visit);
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
    /// Reports the problems, if any. Otherwise drops the nulls that stand for nothing, fills in
    /// defaults and locks, and gives every entity value, those of the defaults too.
    #[inline]
    pub fn settle(self, document: &mut Document) -> Result<Vec<EntitySlot<'d>>> {
        if !self.is_clean() {
            return Err(self.error(document));
        }
        let Self { nulls, gaps, forms, mut entities, .. } = self;
        document.forms.extend(forms);
        nulls.into_iter().for_each(|id| document.remove(id));
        for (map, field, secret) in gaps {
            entities.extend(fill(document, map, field, secret)?);
        }
        Ok(entities)
    }
}

fn fill<'d>(
    document: &mut Document,
    map: NodeId,
    field: &'d Arc<Field>,
    secret: bool,
) -> Result<Vec<EntitySlot<'d>>> {
    let Some(default) = document.default_for(map, field, secret) else { return Ok(Vec::new()) };
    let id = document.push(map, &field.name, &default);
    // A refiner may have narrowed the field past its default.
    if matches!(field.kind, Kind::Boolean | Kind::Integer | Kind::Float | Kind::String)
        && document.fit(id, field).is_ok()
    {
        return Ok(Vec::new());
    }
    let mut checker = Checker::new(document, None);
    checker.value(id, field, field.locked || secret);
    let mut entities = checker.found.settle(document)?;
    entities.iter_mut().for_each(|slot| slot.trusted = true);
    Ok(entities)
}

struct Checker<'a, 'd> {
    document: &'a Document,
    found: Findings<'d>,
    /// The forms chosen so far, by value and definition. Without it, a type that contains itself
    /// in two forms would take twice as long for each level.
    chosen: BTreeMap<(NodeId, usize), Option<usize>>,
    /// Whether all that matters is if a form fits.
    is_trial: bool,
}

impl<'a, 'd> Checker<'a, 'd> {
    #[inline]
    fn new(document: &'a Document, root: Option<&'d Field>) -> Self {
        let found = Findings { root, ..Findings::default() };
        Self { document, found, chosen: BTreeMap::new(), is_trial: false }
    }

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
            (Kind::Mixed(forms), _) => self.mixed(id, field, forms, secret),
            (Kind::Entity(_), _) => {
                self.found.entities.push(EntitySlot {
                    id,
                    field,
                    secret,
                    trusted: false,
                    among: None,
                });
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

    fn mixed(&mut self, id: NodeId, field: &'d Field, forms: &'d Record, secret: bool) {
        let Some(position) = self.choose(id, forms) else {
            return self.report(id, field, Fault::Misfit(Misfit::Type), secret);
        };
        self.found.forms.push((id, position));
        if !self.is_trial {
            self.value(id, &forms.fields()[position], secret);
            let own = self.found.entities.last_mut().filter(|slot| slot.id == id);
            own.into_iter().for_each(|slot| slot.among = Some(forms));
        }
    }

    /// The position of the first form that the value fits, at every depth.
    fn choose(&mut self, id: NodeId, forms: &'d Record) -> Option<usize> {
        let key = (id, std::ptr::from_ref(forms).addr());
        if let Some(chosen) = self.chosen.get(&key) {
            return *chosen;
        }
        let outer = (std::mem::take(&mut self.found), std::mem::replace(&mut self.is_trial, true));
        let chosen = forms.fields().iter().position(|form| {
            self.value(id, form, false);
            std::mem::take(&mut self.found).is_clean()
        });
        (self.found, self.is_trial) = outer;
        self.chosen.insert(key, chosen);
        chosen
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
            if sent.insert(position) {
                self.entry(id, child, node.token, field, secret);
            } else {
                self.report(child, field, Fault::Repeated, secret);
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

    #[inline(always)]
    fn entry(
        &mut self,
        map: NodeId,
        id: NodeId,
        token: Token,
        field: &'d Arc<Field>,
        secret: bool,
    ) {
        if matches!(token, Token::Null) && !field.required && !field.nullable {
            self.found.nulls.push(id);
            self.left_out(map, field, secret);
        } else {
            self.value(id, field, secret);
        }
    }

    fn left_out(&mut self, map: NodeId, field: &'d Arc<Field>, secret: bool) {
        if field.default.is_some() || field.compute_default.is_some() {
            self.found.gaps.push((map, field, secret));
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

/// Why `value` could not be given for `field`, if there is a reason.
pub(crate) fn objections(field: &Arc<Field>, value: &Value) -> Vec<Violation> {
    let mut document = Document::default();
    let id = document.append(NONE, Span::default(), Token::Null);
    document.set(id, value);
    document.check(field).violations(&document)
}
