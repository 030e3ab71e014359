//! Checks the names, descriptions, types and constraints of a derived type.

use syn::Member;

use super::model::{Body, Field, Form};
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
            let names = variants.iter().flat_map(|it| [&it.name].into_iter().chain(&it.aliases));
            names::reject_duplicates(names, errors);
        }
        Body::Mixed { forms, .. } => forms.iter().for_each(|form| match form {
            Form::Value(_, value) => field(value, errors),
            Form::Record(variant) | Form::Null(variant) => fields(&variant.fields, None, errors),
        }),
        Body::Integers(_) | Body::Invalid => {}
    }
}

/// Checks the fields of a struct or a variant. A variant's fields are sent in the same object as
/// the enum's `tag`, so no field may have the tag's name.
fn fields(fields: &[Field<'_>], tag: Option<&Name>, errors: &mut Errors) {
    fields.iter().filter(|it| !it.is_rejected).for_each(|it| field(it, errors));
    let names = fields.iter().filter(|field| field.is_on_wire()).flat_map(Field::keys);
    names::reject_duplicates(tag.into_iter().chain(names), errors);
}

fn field(field: &Field<'_>, errors: &mut Errors) {
    field.options.constraints.validate(errors);
    if field.serde.skip {
        return;
    }
    if let (Member::Named(ident), false) = (&field.member, field.options.is_flattened) {
        field.keys().for_each(|key| key.validate(errors));
        if field.docs.lacks_description() && !field.options.mentions_description {
            let message =
                "this field has no description; add a doc comment above it: `/// What it is.`";
            errors.at(ident, message);
        }
    }
    types::reject_tuple(field.ty, errors);
}
