//! Finds the sensitive values in a document, and hides them from logs, errors and questions.

use std::collections::BTreeMap;

use super::inspector::Inspector;
use crate::context::secrets::{MASK, Secrets};
use crate::definition::{Field, Kind};
use crate::value::{Definition, Document, NodeId, ROOT, Token};
use crate::{Context, Value};

/// What an error may say about the location of a value.
pub(crate) struct Trace {
    /// The node whose path may be shown. It is the value itself, unless the value is within a
    /// sensitive dictionary, whose keys would appear in the path.
    pub shown: NodeId,
    /// Whether the value is sensitive, contains something sensitive, or is within something that is.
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
            self.inspect(&root.tables).collect_secrets(ROOT, &root.field, secrets);
        }
    }

    /// Follows the definitions from `root` down to the value at `id`.
    pub fn trace(&self, id: NodeId, root: &Definition) -> Trace {
        let (inspector, mut field) = (self.inspect(&root.tables), &*root.field);
        let mut trace = Trace { shown: ROOT, is_secret: field.policy.sensitive, is_hidden: false };
        for step in self.ancestry(id).collect::<Vec<_>>().into_iter().rev() {
            let inner = inspector.children(trace.shown, field).find(|(child, _)| *child == step);
            let has_free_keys =
                matches!(field.kind, Kind::Dictionary(_)) || root.tables.rest(field).is_some();
            let has_secret_keys = trace.is_secret && has_free_keys;
            let Some((_, inner)) = inner.filter(|_| !has_secret_keys) else {
                let is_open = matches!(field.kind, Kind::Any) || self.unlisted.contains_key(&step);
                trace.is_hidden = !trace.is_secret && !is_open;
                return Trace { shown: if trace.is_secret { trace.shown } else { id }, ..trace };
            };
            (trace.shown, field) = (step, inspector.form(step, inner).unwrap_or(inner));
            trace.is_secret |= inner.policy.sensitive || field.policy.sensitive;
        }
        Trace { is_secret: trace.is_secret || root.tables.has_secrets(field), ..trace }
    }

    /// The path of the value at `id`, as far as it reveals nothing sensitive.
    pub fn public_path(&self, id: NodeId, root: &Definition) -> String {
        self.path(self.trace(id, root).shown)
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

    fn collect_secrets(self, id: NodeId, field: &'d Field, secrets: &Secrets) {
        let document = self.document;
        if field.policy.sensitive {
            return match document.token(id) {
                Token::Text(span) => secrets.insert(document.str(span)),
                Token::List(_) | Token::Map(_) => {
                    document
                        .children(id)
                        .for_each(|(id, _)| self.collect_secrets(id, field, secrets));
                }
                // A number, or an entity's id.
                _ => secrets.insert(document.value(id).to_string().trim_matches('"')),
            };
        }
        if let Some(form) = self.form(id, field) {
            return self.collect_secrets(id, form, secrets);
        }
        self.children(id, field).for_each(|(id, field)| self.collect_secrets(id, field, secrets));
        for locked in self.locked_fields(id, field) {
            self.collect_secrets(document.entry(id, &locked.name), locked, secrets);
        }
    }

    /// The locked fields of the map at `id`, if there is a map.
    fn locked_fields(self, id: NodeId, field: &'d Field) -> impl Iterator<Item = &'d Field> {
        let is_map = matches!(self.document.token(id), Token::Map(_));
        let fields = self.tables.fields(self.variant(id, field).map_or(field, |variant| variant));
        fields.iter().map(|field| &**field).filter(move |field| is_map && field.policy.locked)
    }
}
