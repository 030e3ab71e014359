//! Writes the message for each violation: what was expected, what was sent, and what to do.

use std::sync::Arc;

use super::inspector::{Inspector, ViolationKind};
use super::validator::{Slot, Validation};
use crate::definition::constraints::{Unmet, one_of};
use crate::definition::{Field, Kind, Types, text};
use crate::value::document::push_key;
use crate::value::{Definition, Document, Invalid, ROOT, Token};
use crate::{Error, Violation};

pub(crate) const INEXACT: &str = "an integer this large may have been rounded; send it in quotes";

impl Document {
    /// Validates the whole document.
    #[inline]
    pub fn validate<'d>(&self, root: &'d Definition) -> Validation<'d> {
        self.inspect(&root.tables).validate(Slot::new(ROOT, &root.field, false))
    }
}

impl Invalid {
    /// Converts an error from `Input::read` into a call error. This is for values that the validator could
    /// not parse in advance.
    pub(crate) fn into_error(self, document: &Document, root: &Definition) -> Error {
        let (id, message) = *self.0;
        let disclosure = document.disclosure(id, root);
        if disclosure.is_hidden {
            return format!("the locked input `{}` cannot be read", document.path(id)).into();
        }
        let message = if disclosure.is_secret { "expected a valid value" } else { &message };
        Error::invalid(document.path(disclosure.shown), message)
    }
}

impl Definition {
    /// Validates a default or an example.
    pub fn violations_of(&self, sample: &serde_json::Value) -> Vec<Violation> {
        let document = Document::of(&sample.into());
        document.validate(self).violations(&document, self)
    }
}

impl Validation<'_> {
    pub fn violations(&self, document: &Document, root: &Definition) -> Vec<Violation> {
        let explain = |(slot, kind): &(Slot<'_>, ViolationKind)| {
            let mut path = if slot.secret {
                document.public_path(slot.id, root)
            } else {
                document.path(slot.id)
            };
            if *kind == ViolationKind::Missing {
                push_key(&mut path, &slot.field.name);
            }
            Violation { path, message: document.inspect(&root.tables).explain(*slot, *kind) }
        };
        self.violations.iter().map(explain).collect()
    }

    pub fn error(&self, document: &Document, root: &Definition) -> Error {
        Error::from_violations(self.violations(document, root), self.omitted)
    }
}

impl Inspector<'_, '_> {
    fn explain(self, Slot { id, field, secret }: Slot<'_>, kind: ViolationKind) -> String {
        let Self { document, tables } = self;
        // A string that should have been a map may hold that map's secrets.
        let (secret, token) = (secret || tables.has_secrets(field), document.token(id));
        let names = || tables.visible(field).map(|member| member.name.as_str());
        let mut got = document.describe(id, secret);
        let expected = match (kind, &field.kind, token) {
            (ViolationKind::Missing, ..) => {
                return format!("missing; expected {}", expectation(tables, field));
            }
            (ViolationKind::RepeatedKey, ..) => return "sent twice; send it once".into(),
            (ViolationKind::DuplicateItem, ..) => return "expected no item twice".into(),
            (ViolationKind::UnknownKey, ..) => {
                return match text::suggestion(document.key(id), names()) {
                    _ if names().next().is_none() => "unknown name; none is expected".into(),
                    none if none.is_empty() => {
                        format!("unknown name; expected {}", one_of(names()))
                    }
                    nearest => format!("unknown name{nearest}"),
                };
            }
            (ViolationKind::Unparsable, ..) if secret => "a valid value".into(),
            (ViolationKind::Unparsable, ..) => {
                return format!("{}, got {got}", self.parser_error(id, field).unwrap_or_default());
            }
            (ViolationKind::UnknownVariant, ..) => {
                let tag = &tables.tag(field).name;
                got = document.describe(document.entry(id, tag), secret);
                format!("{tag:?} to be {}", one_of(names()))
            }
            (ViolationKind::Constraint(Unmet::Pattern(_)), ..)
                if let Some(message) = &field.constraints.pattern_message =>
            {
                return format!("{message}, got {got}");
            }
            (ViolationKind::Constraint(unmet), ..) => {
                match (unmet, token) {
                    (Unmet::Items, Token::List(items)) => got = items.len.to_string(),
                    (Unmet::Length, Token::Text(span)) if !secret => {
                        got = document.str(span).chars().count().to_string();
                    }
                    _ => {}
                }
                field.constraints.expectation(unmet)
            }
            (_, Kind::Integer, Token::Float(float)) if float.fract() == 0.0 => {
                "an integer written without a fraction or exponent, at this size".into()
            }
            (_, Kind::String | Kind::Entity(_) | Kind::Any, _) if token.is_inexact_integer() => {
                return INEXACT.into();
            }
            _ => expectation(tables, field),
        };
        format!("expected {expected}, got {got}{}", advice(field, token, secret))
    }
}

fn advice(field: &Field, token: Token, secret: bool) -> &'static str {
    // Models often send `""`, `[]` or `0` for an optional input that they have no value for.
    let is_filler = match token {
        Token::Text(span) => span.len == 0,
        Token::List(items) => items.len == 0,
        _ => token.as_integer() == Some(0) && !secret,
    };
    match (&field.kind, token) {
        _ if is_filler && !field.required => {
            "; it is optional, so leave it out if you have no value"
        }
        (Kind::String, Token::Map(_)) => "; to send it as text, encode it as a JSON string",
        (Kind::List(_), Token::Text(_)) => r#"; send a JSON array, such as ["a", "b"]"#,
        _ => "",
    }
}

/// Describes the type of value that `field` takes.
fn expectation(types: &Types, field: &Field) -> String {
    let rules = &field.constraints;
    match &field.kind {
        _ if rules.values.is_some() => rules.expectation(Unmet::Value),
        Kind::Null => "null".into(),
        Kind::Any => "any JSON value".into(),
        Kind::Boolean => "true or false".into(),
        Kind::Integer => "an integer".into(),
        Kind::Float => "a number".into(),
        Kind::String if rules.choices.is_some() => rules.expectation(Unmet::Choice),
        Kind::String if rules.format.is_some() => rules.expectation(Unmet::Format),
        Kind::String => "a string".into(),
        Kind::Entity(entity) => format!("an entity of type {}", entity.noun()),
        Kind::Mixed(_) => {
            let forms: Vec<_> =
                types.visible(field).map(|form| describe_form(types, form)).collect();
            format!("one of these forms: {}", forms.join("; "))
        }
        Kind::List(_) => "a list".into(),
        Kind::Dictionary(_) | Kind::Record(_) | Kind::Tagged(_) => "a map".into(),
    }
}

/// Describes one form of a mixed value. The constraints are included, because the validator cannot tell which
/// form the caller meant.
fn describe_form(types: &Types, form: &Arc<Field>) -> String {
    let fields = types.fields(form).iter().filter(|field| !field.policy.locked);
    let fields = fields.map(|field| format!("{}: {}", field.name, field.data_type()));
    match form.constraints.summary().chain(fields).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => expectation(types, form),
        details => format!("{} ({details})", expectation(types, form)),
    }
}
