//! Values as a log or a confirmation may show them.

use std::collections::BTreeMap;

use super::Value;
use super::document::{Document, NodeId, ROOT, Token};
use crate::context::Context;
use crate::context::secrets::{MASK, Secrets};
use crate::definition::field::{Field, Kind};

impl Document {
    /// Adds the sensitive values in this document to the secrets of the call.
    #[inline]
    pub fn collect_secrets(&self, root: &Field, cx: &Context) {
        if let Some(secrets) = &cx.secrets {
            self.secrets_within(ROOT, self.refined.as_deref().unwrap_or(root), secrets);
        }
    }

    fn secrets_within(&self, id: NodeId, field: &Field, secrets: &Secrets) {
        let field = self.form(id, field).filter(|_| !field.sensitive).map_or(field, |form| form);
        if field.sensitive {
            match self.token(id) {
                Token::Text(span) => secrets.insert(self.str(span)),
                Token::List(_) | Token::Map(_) => {
                    self.children(id).for_each(|(id, _)| self.secrets_within(id, field, secrets));
                }
                _ => secrets.insert(self.value(id).to_string().trim_matches('"')),
            }
            return;
        }
        self.defined_children(id, field, &mut |id, field| self.secrets_within(id, field, secrets));
        let record = match &field.kind {
            Kind::Tagged(variants) => self.variant(id, variants).unwrap_or(field),
            _ => field,
        };
        for locked in record.fields().iter().filter(|field| field.locked) {
            self.secrets_within(self.entry(id, &locked.name), locked, secrets);
        }
    }

    /// The value at `id`, with what is sensitive masked and what is locked left out. It need not
    /// be valid: near a secret, whatever has no definition is masked too, since it may be that
    /// secret, misspelt.
    pub fn masked(&self, id: NodeId, field: &Field) -> Value {
        let field = self.refined.as_deref().filter(|_| id == ROOT).unwrap_or(field);
        if field.sensitive {
            return MASK.into();
        }
        if !field.contains(|field| field.sensitive || field.locked) {
            return self.value(id);
        }
        if let Some(form) = self.form(id, field) {
            return self.masked(id, form);
        }
        let has_secrets = field.contains(|field| field.sensitive);
        let undefined = |id| if has_secrets { MASK.into() } else { self.value(id) };
        let record = match (&field.kind, self.token(id)) {
            (Kind::Tagged(variants), Token::Map(_)) => self.variant(id, variants).unwrap_or(field),
            (Kind::Record(_) | Kind::Dictionary(_), Token::Map(_)) => field,
            (Kind::List(_), Token::List(_)) => field,
            _ => return undefined(id),
        };
        let mut defined = BTreeMap::new();
        self.defined_children(id, field, &mut |child, field| _ = defined.insert(child, field));
        let mut value = self.value_with(id, &|child| match defined.get(&child) {
            Some(field) => self.masked(child, field),
            None => undefined(child),
        });
        if let Value::Map(entries) = &mut value {
            entries.retain(|(key, _)| !record.fields().iter().any(|f| f.locked && f.name == *key));
        }
        value
    }
}

/// What may be told of a value's place.
pub(crate) struct Trace {
    /// The value, or else the sensitive map whose keys would be in its path.
    pub shown: NodeId,
    /// Whether it is, holds or lies within something sensitive.
    pub is_secret: bool,
    /// Whether it lies within a locked input, or one that is not defined.
    pub is_unknown: bool,
}

impl Document {
    pub fn trace(&self, id: NodeId, root: &Field) -> Trace {
        let root = self.refined.as_deref().unwrap_or(root);
        let mut trace = Trace { shown: ROOT, is_secret: root.sensitive, is_unknown: false };
        let mut field = root;
        for step in self.ancestry(id).collect::<Vec<_>>().into_iter().rev() {
            let mut inner = None;
            self.defined_children(trace.shown, field, &mut |child, field| {
                inner = inner.or((child == step).then_some(field));
            });
            let Some(inner) = inner.filter(|_| !trace.is_secret || !is_keyed(field)) else {
                trace.is_unknown = !trace.is_secret && !matches!(field.kind, Kind::Any);
                return Trace { shown: if trace.is_secret { trace.shown } else { id }, ..trace };
            };
            (trace.shown, field) = (step, self.form(step, inner).unwrap_or(inner));
            trace.is_secret |= inner.sensitive || field.sensitive;
        }
        Trace { is_secret: trace.is_secret || field.contains(|field| field.sensitive), ..trace }
    }
}

fn is_keyed(field: &Field) -> bool {
    matches!(field.kind, Kind::Dictionary(_))
}
