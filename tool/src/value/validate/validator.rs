//! Walks a whole document, checks each value, and records the work that remains before the document can be
//! read, such as filling in defaults and loading entities.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::inspector::{Inspector, ViolationKind};
use crate::definition::constraints::Unmet;
use crate::definition::{Field, Kind};
use crate::value::{NONE, NodeId, ROOT, Token};

/// The most violations that one error lists.
pub(crate) const MAX_VIOLATIONS: usize = 20;

/// The result of validating a document.
#[derive(Default)]
pub(crate) struct Validation<'d> {
    pub(super) violations: Vec<(Slot<'d>, ViolationKind)>,
    /// The number of violations beyond [`MAX_VIOLATIONS`].
    pub(super) omitted: usize,
    /// The nulls that only mean "left out".
    pub(super) nulls: Vec<NodeId>,
    /// The fields that need their default. `Slot::id` is the enclosing map, because the field has
    /// no node yet.
    pub(super) missing_fields: Vec<Slot<'d>>,
    pub(super) findings: Vec<(NodeId, Finding<'d>)>,
    pub entities: Vec<EntitySlot<'d>>,
}

/// A fact about a valid value that must be written to the document.
pub(super) enum Finding<'d> {
    /// The value is mixed, and matched the form at this index.
    Form(usize),
    /// The entry was sent under an alias of this field.
    Alias(&'d Field),
    /// The entry matched no named field of a record that accepts other keys.
    Unlisted { is_unpublished: bool },
}

/// A value in the document, and its definition.
pub(crate) type Place<'d> = (NodeId, &'d Arc<Field>);

/// A [`Place`] that the validator has reached.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'d> {
    pub id: NodeId,
    pub field: &'d Arc<Field>,
    /// Whether the value is sensitive, or is within a value that is.
    pub secret: bool,
}

/// A value whose definition is an entity.
#[derive(Clone, Copy)]
pub(crate) struct EntitySlot<'d> {
    pub slot: Slot<'d>,
    /// Whether the value is a default or a locked value, and so did not come from the caller.
    pub trusted: bool,
    /// The forms of the mixed input that the value belongs to. If the value is not in a mixed
    /// input, this holds only its own definition.
    pub alternatives: &'d [Arc<Field>],
}

impl<'d> Slot<'d> {
    #[inline(always)]
    pub fn new(id: NodeId, field: &'d Arc<Field>, is_within_secret: bool) -> Self {
        Self { id, field, secret: is_within_secret || field.policy.sensitive }
    }
}

impl Validation<'_> {
    pub fn is_valid(&self) -> bool {
        self.violations.is_empty()
    }

    /// Whether a key was left for serde to accept or refuse. It may be a misspelt name.
    pub fn has_unpublished_keys(&self) -> bool {
        self.findings.iter().any(|(_, it)| matches!(it, Finding::Unlisted { is_unpublished: true }))
    }

    /// Counts the violations so far, and the defaults, forms, aliases, unlisted entries and entities
    /// that are not applied or loaded yet. A value cannot be read while it has any of them.
    #[inline]
    pub(super) fn unresolved(&self) -> usize {
        let Self { violations, omitted, missing_fields, findings, entities, .. } = self;
        violations.len() + omitted + missing_fields.len() + findings.len() + entities.len()
    }
}

impl<'d> Inspector<'_, 'd> {
    /// Validates the value in `slot` and everything within it.
    pub fn validate(self, slot: Slot<'d>) -> Validation<'d> {
        let mut validator = Validator::new(self);
        validator.value(slot);
        validator.result
    }

    /// Validates the one input that `field` defines, and ignores the others.
    pub fn validate_input(self, field: &'d Arc<Field>) -> Validation<'d> {
        let mut validator = Validator::new(self);
        let slot = Slot::new(self.document.entry(ROOT, &field.name), field, false);
        match self.document.token(slot.id) {
            Token::Absent => validator.left_out(ROOT, slot),
            token => validator.entry(ROOT, slot, token),
        }
        validator.result
    }

    /// The form that the value at `id` takes, if `field` is mixed and a form fits.
    pub fn form(self, id: NodeId, field: &'d Field) -> Option<&'d Arc<Field>> {
        let Kind::Mixed(_) = field.kind else { return None };
        let known = self.document.marks().forms.get(&id).copied();
        self.tables
            .members(field)
            .get(known.or_else(|| Validator::new(self).choose_form(id, field))?)
    }

    /// Lists each child of `id` that has a definition, except for locked fields.
    pub fn children(self, id: NodeId, field: &'d Field) -> impl Iterator<Item = Place<'d>> {
        let field = self.form(id, field).map_or(field, |form| form);
        let field = self.variant(id, field).map_or(field, |variant| variant);
        let (document, (fields, rest)) = (self.document, self.tables.split(field));
        document.children(id).filter_map(move |(child, node)| {
            let inner = match (&field.kind, document.token(id)) {
                (Kind::List(item), Token::List(_)) | (Kind::Dictionary(item), Token::Map(_)) => {
                    item
                }
                (Kind::Record(_), Token::Map(_)) => {
                    self.position(fields, node).map(|at| &fields[at]).or(rest)?
                }
                _ => return None,
            };
            (!inner.policy.locked).then_some((child, inner))
        })
    }
}

struct Validator<'a, 'd> {
    inspector: Inspector<'a, 'd>,
    result: Validation<'d>,
    /// The form chosen for each value and definition so far. Without this cache, a type that
    /// contains itself in two forms would take twice as long for each level of nesting.
    chosen_forms: BTreeMap<(NodeId, u64), Option<usize>>,
    /// Whether the validator is only testing if a value matches a form. The details of the result are then discarded.
    is_trial: bool,
}

impl<'a, 'd> Validator<'a, 'd> {
    #[inline]
    fn new(inspector: Inspector<'a, 'd>) -> Self {
        let (result, chosen_forms) = Default::default();
        Self { inspector, result, chosen_forms, is_trial: false }
    }

    #[inline(always)]
    fn value(&mut self, slot: Slot<'d>) {
        if let Err(kind) = self.inspector.check(slot.id, slot.field) {
            self.report(slot, kind);
            // The items of a list that is merely too long can still be validated.
            if !matches!(
                kind,
                ViolationKind::Constraint(Unmet::Items) | ViolationKind::DuplicateItem
            ) {
                return;
            }
        }
        if !slot.field.kind.is_scalar() {
            self.contents(slot);
        }
    }

    #[inline(never)]
    fn contents(&mut self, slot @ Slot { id, field, secret }: Slot<'d>) {
        static ANY: LazyLock<Arc<Field>> = LazyLock::new(|| Arc::new(Field::new(Kind::Any)));
        let (inspector, unresolved) = (self.inspector, self.result.unresolved());
        let children = || inspector.document.children(id).map(|(child, _)| child);
        match (&field.kind, inspector.document.token(id)) {
            (_, Token::Null) if field.nullable => return,
            (Kind::Record(_), _) => self.record(slot, inspector.tables.split(field)),
            (Kind::List(item), _) => self.items(slot, item),
            (Kind::Dictionary(item), _) => self.entries(slot, children(), item),
            (Kind::Any, _) if field.deferred => return,
            (Kind::Any, Token::List(_)) => self.items(slot, &ANY),
            (Kind::Any, Token::Map(_)) => self.entries(slot, children(), &ANY),
            (Kind::Tagged(_), _) => {
                if let Some(variant) = inspector.variant(id, field) {
                    self.record(Slot::new(id, variant, secret), inspector.tables.split(variant));
                }
            }
            (Kind::Mixed(_), _) => self.mixed(slot),
            (Kind::Entity(_), _) => {
                let alternatives = std::slice::from_ref(field);
                self.result.entities.push(EntitySlot { slot, trusted: false, alternatives });
            }
            _ => {}
        }
        // A hand-written `Input::read` is skipped if the value has violations or unfinished work, such as
        // entities to load or defaults to fill in.
        if field.hooks.parser.is_some()
            && self.result.unresolved() == unresolved
            && let Err(kind) = inspector.check_parser(id, field)
        {
            self.report(slot, kind);
        }
    }

    fn mixed(&mut self, slot @ Slot { id, field, secret }: Slot<'d>) {
        let Some(position) = self.choose_form(id, field).or_else(|| self.intended_form(id, field))
        else {
            return self.report(slot, ViolationKind::Type);
        };
        self.result.findings.push((id, Finding::Form(position)));
        if !self.is_trial {
            let forms = self.inspector.tables.members(field);
            self.value(Slot::new(id, &forms[position], secret));
            let entity = self.result.entities.last_mut().filter(|entity| entity.slot.id == id);
            entity.into_iter().for_each(|entity| entity.alternatives = forms);
        }
    }

    /// For an imported value that fits no form, finds the only record whose required fields are all present.
    /// That record's validation errors are more helpful than a list of all the forms.
    fn intended_form(&self, id: NodeId, mixed: &Field) -> Option<usize> {
        let Inspector { document, tables } = self.inspector;
        let is_named = |form: &Field| {
            let mut required = tables.fields(form).iter().filter(|it| it.required).peekable();
            required.peek().is_some() && required.all(|it| document.entry(id, &it.name) != NONE)
        };
        let is_map = matches!(document.token(id), Token::Map(_));
        let forms = tables.members(mixed).iter().enumerate();
        let mut named = forms.filter(|(_, form)| is_map && form.imported && is_named(form));
        named.next().filter(|_| !self.is_trial && named.next().is_none()).map(|(at, _)| at)
    }

    /// Returns the position of the first form that the value fits, at every depth.
    fn choose_form(&mut self, id: NodeId, mixed: &'d Field) -> Option<usize> {
        if let Some(chosen) = self.chosen_forms.get(&(id, mixed.id)) {
            return *chosen;
        }
        let outer = (std::mem::take(&mut self.result), std::mem::replace(&mut self.is_trial, true));
        let chosen = self.inspector.tables.members(mixed).iter().position(|form| {
            self.value(Slot::new(id, form, false));
            std::mem::take(&mut self.result).is_valid()
        });
        (self.result, self.is_trial) = outer;
        self.chosen_forms.insert((id, mixed.id), chosen);
        chosen
    }

    fn items(&mut self, list: Slot<'d>, item: &'d Arc<Field>) {
        // Most long lists hold plain records, whose fields need to be looked up only once.
        let is_plain = item.hooks.parser.is_none() && !item.constraints.has_uncommon;
        let members = self.inspector.tables.split(item);
        for (child, node) in self.inspector.document.children(list.id) {
            let slot = Slot::new(child, item, list.secret);
            match (&item.kind, node.token) {
                (Kind::Record(_), Token::Map(_)) if is_plain => self.record(slot, members),
                _ => self.value(slot),
            }
        }
    }

    fn entries(
        &mut self,
        map: Slot<'d>,
        entries: impl Iterator<Item = NodeId>,
        item: &'d Arc<Field>,
    ) {
        let (document, mut keys) = (self.inspector.document, Vec::new());
        for id in entries {
            keys.push((document.key(id), id));
            self.value(Slot::new(id, item, map.secret));
        }
        keys.sort_unstable();
        for pair in keys.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.report(Slot::new(pair[1].1, item, map.secret), ViolationKind::RepeatedKey);
        }
    }

    fn record(
        &mut self,
        map: Slot<'d>,
        (fields, rest): (&'d [Arc<Field>], Option<&'d Arc<Field>>),
    ) {
        let (document, mut sent) = (self.inspector.document, PositionSet::default());
        // Entries usually arrive in the order of declaration, so the next field is tried first.
        let (mut next, mut unlisted) = (0, Vec::new());
        for (child, node) in document.children(map.id) {
            let is_next = fields.get(next).is_some_and(|field| document.has_key(node, &field.name));
            let found = if is_next { Some(next) } else { self.inspector.position(fields, node) };
            let Some(position) = found.filter(|position| !fields[*position].policy.locked) else {
                match rest.filter(|_| found.is_none()) {
                    Some(_) => unlisted.push(child),
                    None => self.report(Slot { id: child, ..map }, ViolationKind::UnknownKey),
                }
                continue;
            };
            let slot = Slot::new(child, &fields[position], map.secret);
            if !is_next && !document.has_key(node, &slot.field.name) {
                self.result.findings.push((child, Finding::Alias(slot.field)));
            }
            next = position + 1;
            if sent.insert(position) {
                self.entry(map.id, slot, node.token);
            } else {
                self.report(slot, ViolationKind::RepeatedKey);
            }
        }
        let may_have_aliases = !unlisted.is_empty() && self.unlisted(map, unlisted);
        if sent.len < fields.len() {
            for (_, field) in fields.iter().enumerate().filter(|(at, _)| sent.insert(*at)) {
                if !(may_have_aliases && field.imported) {
                    self.left_out(map.id, Slot::new(map.id, field, map.secret));
                }
            }
        }
    }

    /// Validates the entries that match no named field, in a record that accepts other keys. Returns whether
    /// any of those keys could be a serde alias for a field that seems to be missing.
    #[cold]
    fn unlisted(&mut self, map: Slot<'d>, entries: Vec<NodeId>) -> bool {
        let Some(rest) = self.inspector.tables.rest(map.field) else { return false };
        let finding = |id: &NodeId| (*id, Finding::Unlisted { is_unpublished: rest.policy.locked });
        self.result.findings.extend(entries.iter().map(finding));
        self.entries(map, entries.into_iter(), rest);
        // Possible aliases are ignored while a form is being chosen. Otherwise, a form that might match could
        // be chosen over a later form that does match.
        rest.policy.locked && !self.is_trial
    }

    #[inline(always)]
    fn entry(&mut self, map: NodeId, slot: Slot<'d>, token: Token) {
        if matches!(token, Token::Null) && slot.field.omits_null() {
            self.result.nulls.push(slot.id);
            self.left_out(map, slot);
        } else {
            self.value(slot);
        }
    }

    fn left_out(&mut self, map: NodeId, slot: Slot<'d>) {
        let slot = Slot { id: map, ..slot };
        if (slot.field.default.is_some() && !slot.field.imported)
            || slot.field.hooks.computed_default.is_some()
        {
            self.result.missing_fields.push(slot);
        } else if slot.field.required {
            self.report(slot, ViolationKind::Missing);
        }
    }

    #[cold]
    fn report(&mut self, slot: Slot<'d>, kind: ViolationKind) {
        if self.result.violations.len() < MAX_VIOLATIONS {
            self.result.violations.push((slot, kind));
        } else {
            self.result.omitted += 1;
        }
    }
}

/// A bit set of the fields that are present in a map. It allocates only for more than 64 fields.
#[derive(Default)]
struct PositionSet {
    first: u64,
    rest: Vec<u64>,
    len: usize,
}

impl PositionSet {
    /// Returns whether the position is new.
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
        self.len += usize::from(is_new);
        is_new
    }
}
