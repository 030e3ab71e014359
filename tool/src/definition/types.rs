//! The table of named types. This is the one place that handles recursion.
//!
//! A field refers to a derived struct or enum by key, so a type can contain itself without a cycle of
//! pointers. Other modules use the methods here to get a field's members.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::Location;
use std::sync::Arc;

use super::field::{Field, Key, Kind, Members};

#[derive(Clone, Debug)]
pub(crate) struct NamedType {
    pub rust_type: &'static str,
    pub location: &'static Location<'static>,
    pub members: Arc<[Arc<Field>]>,
}

#[derive(Clone, Debug, Default)]
pub struct Types(pub(crate) BTreeMap<Key, NamedType>);

impl Types {
    /// The named type of `field` and its key, if it has one.
    pub(crate) fn named(&self, field: &Field) -> Option<(Key, &NamedType)> {
        let Members::Named(key) = field.kind.members()? else { return None };
        Some((*key, &self.0[key]))
    }

    /// The fields, variants or forms of `field`, including the locked ones.
    #[inline]
    pub(crate) fn members<'a>(&'a self, field: &'a Field) -> &'a [Arc<Field>] {
        match field.kind.members() {
            Some(Members::Inline(members)) => members,
            Some(Members::Named(key)) => &self.0[key].members,
            None => &[],
        }
    }

    /// The named fields of a record. Any other kind has none.
    pub(crate) fn fields<'a>(&'a self, field: &'a Field) -> &'a [Arc<Field>] {
        if matches!(field.kind, Kind::Record(_)) { self.split(field).0 } else { &[] }
    }

    /// The record's *rest* member, which defines the values of keys that match no named field. This is `None`
    /// if the record accepts no such keys.
    pub(crate) fn rest<'a>(&'a self, field: &'a Field) -> Option<&'a Arc<Field>> {
        self.split(field).1
    }

    /// Separates a record's [`rest`](Self::rest) from the other members.
    #[inline]
    pub(crate) fn split<'a>(
        &'a self,
        field: &'a Field,
    ) -> (&'a [Arc<Field>], Option<&'a Arc<Field>>) {
        match (self.members(field), &field.kind) {
            ([fields @ .., rest], Kind::Record(_)) if rest.name.is_empty() => (fields, Some(rest)),
            (members, _) => (members, None),
        }
    }

    /// The [`rest`](Self::rest), if it is published.
    pub(crate) fn visible_rest<'a>(&'a self, field: &'a Field) -> Option<&'a Arc<Field>> {
        self.rest(field).filter(|rest| !rest.policy.locked)
    }

    /// The fields, variants or forms that callers may know about, which are those that are not locked.
    pub(crate) fn visible<'a>(
        &'a self,
        field: &'a Field,
    ) -> impl Iterator<Item = &'a Arc<Field>> + Clone {
        self.split(field).0.iter().filter(|member| !member.policy.locked)
    }

    pub(crate) fn find_visible<'a>(
        &'a self,
        field: &'a Field,
        name: &str,
    ) -> Option<&'a Arc<Field>> {
        self.visible(field).find(|member| member.name == name)
    }

    /// The field that tells the variants of a tagged map apart.
    pub(crate) fn tag<'a>(&'a self, tagged: &'a Field) -> &'a Arc<Field> {
        &self.members(&self.members(tagged)[0])[0]
    }

    /// Visits `root` and every field within it, parents first. A named type is entered only once.
    ///
    /// `visit` also receives the named type that declares the field, and returns whether to visit the field's children.
    pub(crate) fn walk<'a>(
        &'a self,
        root: &'a Field,
        visit: &mut dyn FnMut(&'a Field, Option<&'a NamedType>) -> bool,
    ) {
        let (mut entered, mut pending) = (BTreeSet::new(), vec![(root, None)]);
        while let Some((field, owner)) = pending.pop() {
            if !visit(field, owner) {
                continue;
            }
            if let Kind::List(item) | Kind::Dictionary(item) = &field.kind {
                pending.push((item, owner));
            }
            let named = self.named(field);
            if named.is_none_or(|(key, _)| entered.insert(key)) {
                let owner = named.map(|(_, named)| named).or(owner);
                pending.extend(self.members(field).iter().rev().map(|member| (&**member, owner)));
            }
        }
    }

    /// Applies `change` to `root` and to every field within it. Fields outside `root` may use the
    /// same named types, so each named type is copied under a new key and the copy is changed.
    pub(crate) fn change_all(&mut self, root: &mut Field, change: &dyn Fn(&mut Field)) {
        self.change_once(root, change, &mut BTreeMap::new());
    }

    fn change_once(
        &mut self,
        field: &mut Field,
        change: &dyn Fn(&mut Field),
        copies: &mut BTreeMap<Key, Key>,
    ) {
        change(field);
        let mut copy = None;
        let inner = match &mut field.kind {
            Kind::List(item) | Kind::Dictionary(item) => std::slice::from_mut(item),
            Kind::Record(members) | Kind::Tagged(members) | Kind::Mixed(members) => match members {
                Members::Inline(members) => Arc::make_mut(members),
                Members::Named(key) if copies.contains_key(key) => return *key = copies[key],
                Members::Named(key) => {
                    let named = self.0[key].clone();
                    *key = *copies.entry(*key).or_insert_with(Key::generate);
                    Arc::make_mut(&mut copy.insert((*key, named)).1.members)
                }
            },
            _ => return,
        };
        inner.iter_mut().for_each(|it| self.change_once(Arc::make_mut(it), change, copies));
        self.0.extend(copy);
    }

    /// Whether `root` or any field within it passes `test`.
    pub(crate) fn contains(&self, root: &Field, test: impl Fn(&Field) -> bool) -> bool {
        if root.kind.is_scalar() {
            return test(root);
        }
        let mut found = false;
        self.walk(root, &mut |field, _| {
            found = found || test(field);
            !found
        });
        found
    }

    pub(crate) fn has_secrets(&self, root: &Field) -> bool {
        self.contains(root, |field| field.policy.sensitive)
    }

    /// The key of the field's type, if that type contains itself.
    pub(crate) fn recursive_key(&self, field: &Field) -> Option<Key> {
        let (key, _) = self.named(field)?;
        let is_same = |inner: &Field| self.named(inner).is_some_and(|(other, _)| other == key);
        let mut members = self.visible(field).chain(self.visible_rest(field));
        members.any(|member| self.contains(member, is_same)).then_some(key)
    }

    /// The default, unless it is computed or would reveal a secret.
    pub(crate) fn public_default<'a>(&self, field: &'a Field) -> Option<&'a serde_json::Value> {
        let constant = field.default.as_ref().filter(|_| field.hooks.computed_default.is_none());
        constant.filter(|_| !self.has_secrets(field))
    }

    /// The examples, unless they would reveal a secret.
    pub(crate) fn public_examples<'a>(&self, field: &'a Field) -> &'a [serde_json::Value] {
        if field.examples.is_empty() || self.has_secrets(field) { &[] } else { &field.examples }
    }
}
