//! Checks the names, descriptions, types and constraints of a derived type.

use syn::Member;

use super::model::{Body, Field};
use crate::errors::Errors;
use crate::names::{self, Name};
use crate::types;

pub fn body(body: &Body<'_>, errors: &mut Errors) {
    match body {
        Body::Struct(own) => fields(own, None, errors),
        Body::Newtype(inner) => field(inner, errors),
        Body::Enum { tag, variants } => {
            tag.iter().for_each(|tag| tag.validate(errors));
            variants.iter().for_each(|variant| fields(&variant.fields, tag.as_ref(), errors));
            names::reject_duplicates(variants.iter().map(|variant| &variant.name), errors);
        }
        Body::Mixed { forms, .. } => forms.iter().for_each(|(_, form)| field(form, errors)),
        Body::Invalid => {}
    }
}

/// Checks the fields of a struct or a variant. A variant's fields share an object with `tag`.
fn fields(fields: &[Field<'_>], tag: Option<&Name>, errors: &mut Errors) {
    fields.iter().filter(|it| !it.is_rejected).for_each(|it| field(it, errors));
    let names = fields.iter().filter(|field| field.is_on_wire()).map(|field| &field.name);
    names::reject_duplicates(tag.into_iter().chain(names), errors);
}

fn field(field: &Field<'_>, errors: &mut Errors) {
    field.options.constraints.validate(errors);
    if field.serde.skip {
        return;
    }
    if let Member::Named(ident) = &field.member {
        match field.renamed_by {
            // Every field reports this at the rule, so the compiler shows it once.
            Some(rule) if field.name.text.contains('-') => {
                let message = "model providers refuse a hyphen in a field's name; write `snake_case` or `camelCase`";
                errors.push(syn::Error::new(rule.span, message));
            }
            _ => field.name.validate(errors),
        }
        let is_reported = field.options.mentions_description || field.serde.flatten;
        if field.docs.lacks_description() && !is_reported {
            let message =
                "this field has no description; add a doc comment above it: `/// What it is.`";
            errors.at(ident, message);
        }
    }
    types::reject_tuple(field.ty, errors);
}
