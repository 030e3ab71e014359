//! Whether one value fits its definition, what is within it aside, and how to say that it does not.

use std::collections::HashSet;

use super::Reader;
use super::document::{Document, NodeId, Token};
use super::input::Verify;
use crate::definition::field::{Field, Kind, Record};
use crate::definition::{Constraints, Number, text};

/// The first rule that a value breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    Type,
    Range,
    Length,
    Items,
    Duplicate,
    Choice,
    Format,
    Pattern,
    Variant,
    Unreadable,
}

pub(crate) const INEXACT: &str = "an integer this large may have been rounded; send it in quotes";

fn counted(min: Option<usize>, max: Option<usize>, unit: &str) -> String {
    let is_one = max.or(min) == Some(1) && min != Some(0);
    format!("{} {unit}{}", between(min, max), if is_one { "" } else { "s" })
}

fn require(holds: bool, misfit: Misfit) -> Result<(), Misfit> {
    if holds { Ok(()) } else { Err(misfit) }
}

#[inline(always)]
fn within<T: PartialOrd>(value: T, min: &Option<T>, max: &Option<T>) -> bool {
    min.as_ref().is_none_or(|min| value >= *min) && max.as_ref().is_none_or(|max| value <= *max)
}

impl Document {
    #[inline(always)]
    pub fn fit(&self, id: NodeId, field: &Field) -> Result<(), Misfit> {
        let rules = &field.constraints;
        match (self.token(id), &field.kind) {
            (Token::Text(span), Kind::String) => fit_text(self.str(span), rules)?,
            (Token::Unsigned(n), Kind::Integer | Kind::Float) => fit_number(n.into(), rules)?,
            (Token::Signed(n), Kind::Integer | Kind::Float) => fit_number(n.into(), rules)?,
            (Token::Float(n), Kind::Float) if n.is_finite() => fit_number(n.into(), rules)?,
            (Token::Bool(_), Kind::Boolean) => {}
            (Token::Map(_), Kind::Record(_) | Kind::Dictionary(_)) => return Ok(()),
            (token, _) => return self.fit_rare(id, token, field),
        }
        if field.verify.is_some() { self.fit_verified(id, field) } else { Ok(()) }
    }

    /// The cases that are too rare or too large to repeat wherever `fit` is inlined.
    fn fit_rare(&self, id: NodeId, token: Token, field: &Field) -> Result<(), Misfit> {
        let rules = &field.constraints;
        match (&field.kind, token) {
            (_, Token::Null) if field.nullable => Ok(()),
            (Kind::Any, Token::Float(float)) => require(float.is_finite(), Misfit::Type),
            (Kind::Float | Kind::Integer, Token::Rounded(float)) => {
                fit_number(float.into(), rules)?;
                require(matches!(field.kind, Kind::Float), Misfit::Range)
            }
            (Kind::Any, Token::Rounded(_)) => Err(Misfit::Type),
            (Kind::Any | Kind::Mixed(_), _) => Ok(()),
            (Kind::Integer, Token::Float(float)) if float.fract() == 0.0 => {
                fit_number(float.into(), rules)?;
                require(token.as_integer().is_some(), Misfit::Type)?;
                self.fit_verified(id, field)
            }
            (Kind::String, Token::Entity(index)) if self.outgoing => {
                fit_text(self.entities[index as usize].wire().unwrap_or_default(), rules)
            }
            (Kind::Entity(_), Token::Text(span)) => require(span.len > 0, Misfit::Type),
            (Kind::Entity(wanted), Token::Entity(index)) => {
                let entity = &self.entities[index as usize];
                require(wanted.admits(entity.entity_type(), entity.bundle()), Misfit::Type)
            }
            (Kind::Entity(_), _) => {
                require(!self.outgoing && token.as_integer().is_some(), Misfit::Type)
            }
            (Kind::List(_), Token::List(items)) => {
                require(
                    within(items.len as usize, &rules.min_items, &rules.max_items),
                    Misfit::Items,
                )?;
                if !rules.unique {
                    return Ok(());
                }
                let mut seen = HashSet::new();
                let mut is_new = |id| seen.insert(self.value(id).canonical());
                require(self.children(id).all(|(id, _)| is_new(id)), Misfit::Duplicate)
            }
            (Kind::Tagged(variants), Token::Map(_)) => {
                require(self.variant(id, variants).is_some(), Misfit::Variant)
            }
            _ => Err(Misfit::Type),
        }
    }

    pub fn fit_verified(&self, id: NodeId, field: &Field) -> Result<(), Misfit> {
        require(self.complaint(id, field).is_none(), Misfit::Unreadable)
    }

    /// What a hand-written type has against the value.
    fn complaint(&self, id: NodeId, field: &Field) -> Option<String> {
        let Verify(verify) = field.verify?.downcast_ref()?;
        verify(Reader { document: self, id }).err().map(|invalid| invalid.0.1)
    }

    /// The variant that the map at `id` names.
    pub fn variant<'d>(&self, id: NodeId, variants: &'d Record) -> Option<&'d Field> {
        let Token::Text(tag) = self.token(self.entry(id, variants.tag())) else { return None };
        variants.open_field(self.str(tag)).map(|variant| &**variant)
    }

    /// What was expected and what came. With `secret`, only what sort of thing came.
    pub fn explain(&self, id: NodeId, field: &Field, misfit: Misfit, secret: bool) -> String {
        let rules = &field.constraints;
        // A text that should have been a map may hold that map's secrets.
        let secret = secret || field.contains(|field| field.sensitive);
        let token = self.token(id);
        let text = if let Token::Text(span) = token { self.str(span) } else { "" };
        let mut got = self.describe(id, secret);
        let is_inexact = matches!(token, Token::Rounded(_))
            || token.as_integer().is_some_and(|integer| integer.abs() >= 1 << 53);
        let is_filler = matches!(got.as_str(), r#""""# | "0")
            || matches!(token, Token::List(items) if items.len == 0);
        let advice = match (misfit, &field.kind, token) {
            _ if is_filler && !field.required => {
                "; it is optional, so leave it out if you have no value"
            }
            (Misfit::Type, Kind::String | Kind::Entity(_) | Kind::Any, _) if is_inexact => {
                return INEXACT.to_owned();
            }
            (Misfit::Type, Kind::String, Token::Map(_)) => {
                "; to send it as text, encode it as a JSON string"
            }
            (Misfit::Type, Kind::List(_), Token::Text(_)) => {
                r#"; send a JSON array, such as ["a", "b"]"#
            }
            _ => "",
        };
        let expected = match (misfit, &field.kind, token) {
            (Misfit::Type, Kind::Integer, Token::Float(float)) if float.fract() == 0.0 => {
                "an integer written without a fraction or exponent, at this size".to_owned()
            }
            (Misfit::Range, ..) => {
                let integer = token.as_integer().map(Number::Integer);
                let sent = integer.unwrap_or(self.value(id).as_f64().unwrap_or(0.0).into());
                // A machine's limit is named only when it is the one that was passed.
                let min = rules.min.filter(|min| !min.is_machine_limit() || sent < *min);
                let max = rules.max.filter(|max| !max.is_machine_limit() || sent > *max);
                between(min, max)
            }
            (Misfit::Length, ..) => {
                got = if secret { got } else { text.chars().count().to_string() };
                counted(rules.min_length, rules.max_length, "character")
            }
            (Misfit::Items, ..) => {
                got = self.children(id).count().to_string();
                counted(rules.min_items, rules.max_items, "item")
            }
            (Misfit::Duplicate, ..) => return "expected no item twice".to_owned(),
            (Misfit::Pattern, ..) => {
                let broken = rules.patterns.iter().find(|pattern| !pattern.allows(text));
                format!("a match for the pattern {}", broken.map_or("", |pattern| pattern.as_str()))
            }
            (Misfit::Variant, Kind::Tagged(variants), _) => {
                got = self.describe(self.entry(id, variants.tag()), secret);
                let names = variants.fields().iter().map(|variant| variant.name.as_str());
                format!("{:?} to be {}", variants.tag(), one_of(names))
            }
            (Misfit::Unreadable, ..) if secret => "a valid value".to_owned(),
            (Misfit::Unreadable, ..) => {
                return format!("{}, got {got}", self.complaint(id, field).unwrap_or_default());
            }
            _ => expectation(field),
        };
        format!("expected {expected}, got {got}{advice}")
    }

    pub fn describe(&self, id: NodeId, secret: bool) -> String {
        let sort = match self.token(id) {
            Token::Absent => "nothing",
            Token::Null => "null",
            Token::List(_) => "a list",
            Token::Map(_) => "a map",
            Token::Entity(index) => {
                return format!("an entity of type {}", self.entities[index as usize].noun());
            }
            Token::Text(_) if secret => "a string (not shown)",
            _ if secret => "another value (not shown)",
            Token::Text(span) => return text::excerpt(self.str(span)),
            Token::Float(float) | Token::Rounded(float) => return format!("{float:?}"),
            _ => return self.json(id),
        };
        sort.to_owned()
    }
}

#[inline(always)]
fn fit_number(number: Number, rules: &Constraints) -> Result<(), Misfit> {
    require(within(number, &rules.min, &rules.max), Misfit::Range)
}

#[inline(always)]
fn fit_text(text: &str, rules: &Constraints) -> Result<(), Misfit> {
    // A character takes one to four bytes, which mostly settles it without counting.
    let surely = rules.min_length.is_none_or(|min| text.len().div_ceil(4) >= min)
        && rules.max_length.is_none_or(|max| text.len() <= max);
    require(
        surely || within(text.chars().count(), &rules.min_length, &rules.max_length),
        Misfit::Length,
    )?;
    let is_free = rules.choices.is_none() && rules.format.is_none() && rules.patterns.is_empty();
    if is_free { Ok(()) } else { fit_wording(text, rules) }
}

#[inline(never)]
fn fit_wording(text: &str, rules: &Constraints) -> Result<(), Misfit> {
    if let Some(choices) = &rules.choices {
        require(choices.iter().any(|choice| choice.value == text), Misfit::Choice)?;
    }
    require(rules.format.is_none_or(|format| format.allows(text)), Misfit::Format)?;
    require(rules.patterns.iter().all(|pattern| pattern.allows(text)), Misfit::Pattern)
}

/// The sort of value that `field` takes, in words.
pub(super) fn expectation(field: &Field) -> String {
    let sort = match &field.kind {
        Kind::Any => "any JSON value",
        Kind::Boolean => "true or false",
        Kind::Integer => "an integer",
        Kind::Float => "a number",
        Kind::String => match (&field.constraints.choices, field.constraints.format) {
            (Some(choices), _) => {
                return one_of(choices.iter().map(|choice| choice.value.as_str()));
            }
            (_, Some(format)) => format.expectation(),
            _ => "a string",
        },
        Kind::Entity(entity) => return format!("an entity of type {}", entity.noun()),
        Kind::Mixed(forms) => {
            let forms: Vec<_> = forms.fields().iter().map(|form| form_in_words(form)).collect();
            return format!("one of these forms: {}", forms.join("; "));
        }
        Kind::List(_) => "a list",
        Kind::Dictionary(_) | Kind::Record(_) | Kind::Tagged(_) => "a map",
    };
    sort.to_owned()
}

/// A form's sort and its own rules, since the error cannot know which form was meant.
fn form_in_words(form: &Field) -> String {
    let rules = &form.constraints;
    let [min, max] = [rules.min, rules.max].map(|bound| bound.filter(|it| !it.is_machine_limit()));
    let counted = |min: Option<usize>, max, unit| min.or(max).map(|_| counted(min, max, unit));
    let fields = form
        .fields()
        .iter()
        .filter(|it| !it.locked)
        .map(|it| format!("{}: {}", it.name, it.data_type()));
    let details: Vec<_> = [
        min.or(max).map(|_| between(min, max)),
        counted(rules.min_length, rules.max_length, "character"),
        counted(rules.min_items, rules.max_items, "item"),
    ]
    .into_iter()
    .flatten()
    .chain(rules.patterns.iter().map(|pattern| format!("matching {}", pattern.as_str())))
    .chain(fields)
    .collect();
    match details.join(", ") {
        none if none.is_empty() => expectation(form),
        details => format!("{} ({details})", expectation(form)),
    }
}

pub(super) fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 50;
    let names: Vec<_> = names.map(text::quote).collect();
    match names.len() {
        0 => "one of its choices, of which there are none".to_owned(),
        1 => names.concat(),
        2..=LISTED => format!("one of {}", names.join(", ")),
        all => format!("one of {} or {} more", names[..LISTED].join(", "), all - LISTED),
    }
}

pub(crate) fn between<T: std::fmt::Display + PartialEq>(min: Option<T>, max: Option<T>) -> String {
    match (min, max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any number of".to_owned(),
    }
}
