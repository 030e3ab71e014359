//! Checks one value against its definition, without looking at the values within it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::definition::constraints::Unmet;
use crate::definition::{Field, Kind};
use crate::value::document::Node;
use crate::value::{Document, NodeId, Reader, Tables, Token};

/// A document, and the tables of the definitions that describe it.
#[derive(Clone, Copy)]
pub(crate) struct Inspector<'a, 'd> {
    pub document: &'a Document,
    pub tables: &'d Tables,
}

/// Why a value is not valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ViolationKind {
    Type,
    Constraint(Unmet),
    DuplicateItem,
    UnknownVariant,
    /// A hand-written `Input::read` refused the value.
    Unparsable,
    /// A map lacks a required field.
    Missing,
    /// A map has a key that its definition does not list.
    UnknownKey,
    RepeatedKey,
}

impl From<Unmet> for ViolationKind {
    fn from(unmet: Unmet) -> Self {
        Self::Constraint(unmet)
    }
}

impl Document {
    #[inline]
    pub fn inspect<'d>(&self, tables: &'d Tables) -> Inspector<'_, 'd> {
        Inspector { document: self, tables }
    }

    /// Whether the value is missing, or is a null that counts as omitting the field.
    pub fn is_left_out(&self, (id, field): (NodeId, &Arc<Field>)) -> bool {
        match self.token(id) {
            Token::Null => field.omits_null(),
            token => matches!(token, Token::Absent),
        }
    }
}

impl<'d> Inspector<'_, 'd> {
    #[inline(always)]
    pub fn check(self, id: NodeId, field: &Field) -> Result<(), ViolationKind> {
        self.check_common(id, field)?;
        if field.constraints.has_uncommon {
            self.check_uncommon_constraints(id, field)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn check_uncommon_constraints(self, id: NodeId, field: &Field) -> Result<(), ViolationKind> {
        match self.document.token(id) {
            Token::Null if field.nullable && !matches!(field.kind, Kind::Any) => Ok(()),
            _ => Ok(field.constraints.check_uncommon(&self.document.value(id).to_json())?),
        }
    }

    #[inline(always)]
    fn check_common(self, id: NodeId, field: &Field) -> Result<(), ViolationKind> {
        let rules = &field.constraints;
        match (self.document.token(id), &field.kind) {
            (Token::Text(span), Kind::String) => rules.check_text(self.document.str(span))?,
            (Token::Unsigned(n), Kind::Integer | Kind::Float) => rules.check_number(n.into())?,
            (Token::Signed(n), Kind::Integer | Kind::Float) => rules.check_number(n.into())?,
            (Token::Float(n), Kind::Float) if n.is_finite() => rules.check_number(n.into())?,
            (Token::Bool(_), Kind::Boolean) => {}
            (Token::Map(_), Kind::Record(_) | Kind::Dictionary(_)) => return Ok(()),
            (token, _) => return self.check_uncommon_type(id, token, field),
        }
        if field.hooks.parser.is_some() { self.check_parser(id, field) } else { Ok(()) }
    }

    /// Handles the cases that are too rare or too long to repeat wherever `check` is inlined.
    fn check_uncommon_type(
        self,
        id: NodeId,
        token: Token,
        field: &Field,
    ) -> Result<(), ViolationKind> {
        let (document, rules) = (self.document, &field.constraints);
        let require = |holds: bool, kind| if holds { Ok(()) } else { Err(kind) };
        let has_type = match (&field.kind, token) {
            (_, Token::Null) if field.nullable => true,
            (Kind::Null, Token::Null) => true,
            (Kind::Any, _) if field.deferred => true,
            (Kind::Any, Token::Float(float)) => float.is_finite(),
            (Kind::Any, token) => !matches!(token, Token::Rounded(_)),
            (Kind::Mixed(_), _) => true,
            (Kind::Float, Token::Rounded(float)) => return Ok(rules.check_number(float.into())?),
            (Kind::Integer, Token::Float(float) | Token::Rounded(float))
                if float.fract() == 0.0 =>
            {
                rules.check_number(float.into())?;
                require(token.as_integer().is_some(), ViolationKind::Type)?;
                return self.check_parser(id, field);
            }
            (Kind::String, Token::Entity(index)) if document.is_output => {
                let wire = document.entities[index as usize].wire().unwrap_or_default();
                return Ok(rules.check_text(wire)?);
            }
            (Kind::Entity(_), Token::Text(span)) if span.len > 0 => {
                return Ok(rules.check_text(document.str(span))?);
            }
            (Kind::Entity(wanted), Token::Entity(index)) => {
                let entity = &document.entities[index as usize];
                require(wanted.admits(entity.entity_type(), entity.bundle()), ViolationKind::Type)?;
                return Ok(rules.check_text(entity.id().unwrap_or_default())?);
            }
            (Kind::Entity(_), _)
                if !document.is_output
                    && let Some(id) = token.as_integer() =>
            {
                return Ok(rules.check_text(&id.to_string())?);
            }
            (Kind::List(_), Token::List(items)) => {
                rules.check_items(items.len as usize)?;
                return require(
                    !rules.unique || self.has_unique_items(id),
                    ViolationKind::DuplicateItem,
                );
            }
            (Kind::Tagged(_), Token::Map(_)) => {
                return require(self.variant(id, field).is_some(), ViolationKind::UnknownVariant);
            }
            _ => false,
        };
        require(has_type, ViolationKind::Type)
    }

    fn has_unique_items(self, list: NodeId) -> bool {
        let mut seen = HashSet::new();
        self.document.children(list).all(|(id, _)| seen.insert(self.document.value(id).canonical()))
    }

    pub(super) fn check_parser(self, id: NodeId, field: &Field) -> Result<(), ViolationKind> {
        self.parser_error(id, field).map_or(Ok(()), |_| Err(ViolationKind::Unparsable))
    }

    /// The message with which a hand-written `Input::read` refuses the value, if it does.
    pub(super) fn parser_error(self, id: NodeId, field: &Field) -> Option<String> {
        let parser = self.tables.parsers[&field.hooks.parser?];
        parser(Reader { document: self.document, id }, None).err().map(|invalid| invalid.0.1)
    }

    /// The variant that the map at `id` names, if `field` is a tagged map.
    pub fn variant(self, id: NodeId, field: &'d Field) -> Option<&'d Arc<Field>> {
        let Kind::Tagged(_) = field.kind else { return None };
        let (document, tag) = (self.document, std::slice::from_ref(self.tables.tag(field)));
        let (_, entry) =
            document.children(id).find(|(_, node)| self.position(tag, node).is_some())?;
        let Token::Text(name) = entry.token else { return None };
        let (name, mut variants) = (document.str(name), self.tables.visible(field));
        variants.find(|variant| variant.name == name || variant.has_alias(name, false))
    }

    /// Finds the field that an entry of a map names, by its name or else by an alias.
    pub fn position(self, fields: &[Arc<Field>], entry: &Node) -> Option<usize> {
        let document = self.document;
        let is_alias =
            |it: &Arc<Field>| it.has_alias(document.str(entry.key), document.is_from_model);
        let named = fields.iter().position(|field| document.has_key(entry, &field.name));
        named.or_else(|| fields.iter().position(is_alias))
    }
}
