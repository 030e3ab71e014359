//! Finds the sensitive values in a document, and hides them from logs, errors and questions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::inspector::Inspector;
use super::validator::Place;
use crate::context::secrets::{MASK, Secrets};
use crate::definition::{Field, Format, Kind};
use crate::value::{Definition, Document, NodeId, ROOT, Reader, Token};
use crate::{Context, Value};

/// What an error may say about the location of a value.
pub(crate) struct Disclosure {
    /// The deepest node whose path is safe to show. The keys of a sensitive dictionary are secret,
    /// so the path stops there.
    pub shown: NodeId,
    /// Whether the value, any part of it, or any value that encloses it is sensitive.
    pub is_secret: bool,
    /// Whether the value is within an input that is locked or not defined.
    pub is_hidden: bool,
}

impl Document {
    /// Returns the whole document, with sensitive values masked and locked ones left out.
    ///
    /// The document need not be valid. In a map that has a sensitive field, entries without a
    /// definition are masked too, because they may be that field with a misspelt name.
    pub fn masked(&self, root: &Definition) -> Value {
        self.inspect(&root.tables).masked(ROOT, &root.field)
    }

    /// Adds the sensitive values in this document to the secrets of the call.
    #[inline]
    pub fn collect_secrets(&self, root: &Definition, cx: &Context) {
        if let Some(secrets) = &cx.secrets {
            let inspector = self.inspect(&root.tables);
            inspector.find_secrets((ROOT, &root.field), &mut |(id, field)| {
                inspector.collect(id, Some(field), secrets);
            });
        }
    }

    /// Follows the definitions from `root` down to the value at `id`.
    pub fn disclosure(&self, id: NodeId, root: &Definition) -> Disclosure {
        let (inspector, mut field) = (self.inspect(&root.tables), &*root.field);
        let mut disclosure =
            Disclosure { shown: ROOT, is_secret: field.policy.sensitive, is_hidden: false };
        for step in self.ancestry(id).collect::<Vec<_>>().into_iter().rev() {
            let inner =
                inspector.children(disclosure.shown, field).find(|(child, _)| *child == step);
            let has_free_keys =
                matches!(field.kind, Kind::Dictionary(_)) || root.tables.rest(field).is_some();
            // An unpublished key may be an alias of any field, including a sensitive one.
            disclosure.is_secret |=
                self.marks().unlisted.get(&step) == Some(&true) && root.tables.has_secrets(field);
            let has_secret_keys = disclosure.is_secret && has_free_keys;
            let Some((_, inner)) = inner.filter(|_| !has_secret_keys) else {
                let is_open =
                    matches!(field.kind, Kind::Any) || self.marks().unlisted.contains_key(&step);
                disclosure.is_hidden = !disclosure.is_secret && !is_open;
                return Disclosure {
                    shown: if disclosure.is_secret { disclosure.shown } else { id },
                    ..disclosure
                };
            };
            (disclosure.shown, field) = (step, inspector.form(step, inner).unwrap_or(inner));
            disclosure.is_secret |= inner.policy.sensitive || field.policy.sensitive;
        }
        Disclosure {
            is_secret: disclosure.is_secret || root.tables.has_secrets(field),
            ..disclosure
        }
    }

    /// The path of the value at `id`, cut off before any key that is sensitive.
    pub fn public_path(&self, id: NodeId, root: &Definition) -> String {
        self.path(self.disclosure(id, root).shown)
    }
}

impl<'d> Inspector<'_, 'd> {
    fn masked(self, id: NodeId, field: &'d Field) -> Value {
        let Self { document, tables } = self;
        if field.policy.sensitive {
            return MASK.into();
        }
        if !tables.contains(field, |field| field.policy.sensitive || field.policy.locked) {
            return document.value(id);
        }
        if let Some(form) = self.form(id, field) {
            return self.masked(id, form);
        }
        let has_secrets = tables.has_secrets(field);
        let undefined = |id| if has_secrets { MASK.into() } else { document.value(id) };
        match (&field.kind, document.token(id)) {
            (Kind::Record(_) | Kind::Dictionary(_) | Kind::Tagged(_), Token::Map(_)) => {}
            (Kind::List(_), Token::List(_)) => {}
            _ => return undefined(id),
        }
        let defined: BTreeMap<_, _> = self.children(id, field).collect();
        let mut value = document.value_with(id, &|child| match defined.get(&child) {
            Some(field) => self.masked(child, field),
            None => undefined(child),
        });
        if let Value::Map(entries) = &mut value {
            let is_locked = |key: &str| self.locked_fields(id, field).any(|it| it.name == key);
            entries.retain(|(key, _)| !is_locked(key));
        }
        value
    }

    /// Visits the outermost sensitive values at or within `place`, including the locked ones.
    pub(super) fn find_secrets(
        self,
        place @ (id, field): Place<'d>,
        visit: &mut dyn FnMut(Place<'d>),
    ) {
        if field.policy.sensitive {
            return visit(place);
        }
        if let Some(form) = self.form(id, field) {
            return self.find_secrets((id, form), visit);
        }
        let locked =
            self.locked_fields(id, field).map(|it| (self.document.entry(id, &it.name), it));
        self.children(id, field).chain(locked).for_each(|child| self.find_secrets(child, visit));
    }

    /// Adds everything in a sensitive value to `secrets`. The value need not fit `field`.
    fn collect(self, id: NodeId, field: Option<&'d Arc<Field>>, secrets: &Secrets) {
        let document = self.document;
        let field = field.map(|field| self.form(id, field).unwrap_or(field));
        if let Token::List(_) | Token::Map(_) = document.token(id) {
            let defined: BTreeMap<_, _> =
                field.iter().flat_map(|it| self.children(id, it)).collect();
            let is_map = matches!(document.token(id), Token::Map(_));
            for (child, _) in document.children(id) {
                let inner = defined.get(&child).copied();
                // The name of a field is public, but any other key is part of the value.
                if is_map && inner.is_none_or(|inner| inner.name.is_empty()) {
                    secrets.insert(document.key(child));
                }
                self.collect(child, inner, secrets);
            }
            return;
        }
        let field = field.filter(|_| !document.is_output);
        let is_uri = field.is_some_and(|field| field.constraints.format == Some(Format::Uri));
        for value in
            [document.value(id)].into_iter().chain(field.and_then(|it| self.parsed(id, it)))
        {
            match value.as_str() {
                Some(uri) if is_uri => uri_parts(uri).for_each(|part| secrets.insert(part)),
                Some(text) => secrets.insert(text),
                // A number, or an entity's id.
                None => secrets.insert(value.to_string().trim_matches('"')),
            }
        }
    }

    /// Returns a scalar value as the tool receives it, if the value's type has its own parser. Parsers such
    /// as those of `Url` and `Uuid` may normalize the text.
    fn parsed(self, id: NodeId, field: &Field) -> Option<Value> {
        let (parser, mut parsed) = (self.tables.parsers[&field.hooks.parser?], Value::Null);
        self.check(id, field).ok().filter(|()| field.kind.is_scalar())?;
        parser(Reader { document: self.document, id }, Some(&mut parsed)).ok()?;
        Some(parsed)
    }

    /// The locked fields of the map at `id`, if there is a map.
    fn locked_fields(self, id: NodeId, field: &'d Field) -> impl Iterator<Item = &'d Arc<Field>> {
        let is_map = matches!(self.document.token(id), Token::Map(_));
        let fields = self.tables.fields(self.variant(id, field).map_or(field, |variant| variant));
        fields.iter().filter(move |field| is_map && field.policy.locked)
    }
}

/// Lists a URI and its password, path, query and fragment, because `Url`'s `Debug` prints those parts separately.
fn uri_parts(uri: &str) -> impl Iterator<Item = &str> {
    let rest = uri.split_once("://").map_or("", |(_, rest)| rest);
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let password = authority.rsplit_once('@').and_then(|(user, _)| user.splitn(2, ':').last());
    [uri].into_iter().chain(password).chain(rest.split(['?', '#']))
}
