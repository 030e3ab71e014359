//! Parses a derived type into its model, reporting shapes that the model cannot represent.

use proc_macro2::Span;
use syn::{Data, DataEnum, DataStruct, DeriveInput, Fields, Member};

use super::model::{Body, Container, Field, Form, Variant};
use crate::docs::Docs;
use crate::errors::Errors;
use crate::field::{Family, FieldOptions, Position};
use crate::names::{self, Aliases, Case, Name};
use crate::options::{self, Declaration, OptionList, declare_options};
use crate::serde::{Place, Serde};
use crate::values::{CratePath, Flag};

declare_options! {
    struct ContainerOptions {
        mixed: Flag,
        integer: Flag,
    }
}

declare_options! {
    struct VariantOptions {
        rename: Name = r#""wire_name""#,
        alias: Aliases = r#""other_name""#,
    }
}

pub fn container<'a>(item: &'a DeriveInput, family: Family, errors: &mut Errors) -> Container<'a> {
    let reject = |name: &str| match name {
        "mixed" if family == Family::Output => {
            Some("`mixed` applies to inputs only; write `#[serde(untagged)]`".into())
        }
        _ => Declaration::find(&FieldOptions::declared(), name)
            .map(|_| format!("`{name}` goes on a field, not on the type")),
    };
    let tokens = options::attribute_tokens(&item.attrs, family.attribute(), errors);
    let declared = [CratePath::DECLARED, ContainerOptions::DECLARED].concat();
    let list = OptionList::parse(tokens, &declared, &reject, errors);
    let crate_path = CratePath::parse(&list, errors);
    let ContainerOptions { mixed, integer } = ContainerOptions::parse(&list, errors);

    let mut parser = Parser { item, family, errors };
    let body = match &item.data {
        Data::Struct(data) => {
            if let Some(mixed) = mixed {
                parser
                    .errors
                    .at(mixed.key, "`mixed` goes on an enum, with a variant for each form");
            }
            if let Some(integer) = integer {
                parser
                    .errors
                    .at(integer.key, "`integer` goes on an enum, with a variant for each value");
            }
            parser.struct_body(data)
        }
        Data::Enum(data) if data.variants.is_empty() => {
            errors.at(&item.ident, "an enum without variants has no value to send; add a variant");
            Body::Invalid
        }
        Data::Enum(data) if mixed.is_some() => {
            if let Some(integer) = integer {
                parser.errors.at(
                    integer.key,
                    "a mixed input is not an integer; remove `mixed` or `integer`",
                );
            }
            let serde = parser.serde(&item.attrs, Place::Mixed);
            parser.mixed_body(data, &serde)
        }
        Data::Enum(data) if integer.is_some() => parser.integer_body(data),
        Data::Enum(data) => parser.enum_body(data),
        Data::Union(data) => {
            errors
                .at(data.union_token, "a union does not know which field it holds; write an enum");
            Body::Invalid
        }
    };
    Container { ident: &item.ident, generics: &item.generics, family, crate_path, body }
}

struct Parser<'a, 'e> {
    item: &'a DeriveInput,
    family: Family,
    errors: &'e mut Errors,
}

impl<'a> Parser<'a, '_> {
    fn struct_body(&mut self, data: &'a DataStruct) -> Body<'a> {
        if let Some(inner) = only_unnamed_field(&data.fields) {
            self.serde(&self.item.attrs, Place::Newtype);
            return Body::Newtype(Box::new(self.field(inner, 0, None)));
        }
        let serde = self.serde(&self.item.attrs, Place::Struct);
        Body::Struct(self.fields(&data.fields, serde.rename_all))
    }

    fn enum_body(&mut self, data: &'a DataEnum) -> Body<'a> {
        let serde = self.serde(&self.item.attrs, Place::Enum);
        if serde.untagged {
            if let Some(tag) = &serde.tag {
                self.errors.at(tag, "an untagged enum has no tag; remove `tag` or `untagged`");
            }
            return self.mixed_body(data, &serde);
        }
        let variants = data.variants.iter().map(|it| self.variant(it, &serde)).collect();
        let has_fields = data.variants.iter().any(|variant| !variant.fields.is_empty());
        let default_tag = || Name { text: "type".to_owned(), span: Span::call_site() };
        Body::Enum { tag: serde.tag.or_else(|| has_fields.then(default_tag)), variants }
    }

    fn variant(&mut self, variant: &'a syn::Variant, container: &Serde) -> Variant<'a> {
        let syn::Variant { ident, attrs, .. } = variant;
        let serde = self.serde(attrs, Place::Variant);
        let tokens = options::attribute_tokens(attrs, self.family.attribute(), self.errors);
        let is_output = self.family == Family::Output;
        let reject = |name: &str| {
            (name == "alias" && is_output)
                .then(|| "`alias` applies to inputs only; remove it".into())
        };
        let list = OptionList::parse(tokens, VariantOptions::DECLARED, &reject, self.errors);
        let VariantOptions { rename, alias } = VariantOptions::parse(&list, self.errors);
        let aliases = alias.into_iter().flat_map(|it| it.value.0).chain(serde.aliases).collect();
        let name = rename.map(|rename| rename.value).or(serde.rename).unwrap_or_else(|| {
            Name::from(ident).map(|name| match container.rename_all {
                Some(rule) => rule.apply_to_variant(name),
                None => names::snake_case(name),
            })
        });
        let fields = self.fields(&variant.fields, serde.rename_all.or(container.rename_all_fields));
        Variant { ident, name, aliases, docs: Docs::parse(attrs), fields }
    }

    fn integer_body(&mut self, data: &'a DataEnum) -> Body<'a> {
        let at_start = self.errors.count();
        self.serde(&self.item.attrs, Place::Unnamed);
        for variant in &data.variants {
            self.serde(&variant.attrs, Place::Unnamed);
            self.reject_options(
                variant,
                "this variant is sent as its number, so it takes no options",
            );
            if !variant.fields.is_empty() {
                self.errors.at(
                    &variant.fields,
                    "an integer cannot hold fields; remove them, or remove `integer`",
                );
            }
        }
        if self.errors.count() > at_start {
            return Body::Invalid;
        }
        Body::Integers(data.variants.iter().map(|variant| &variant.ident).collect())
    }

    fn mixed_body(&mut self, data: &'a DataEnum, serde: &Serde) -> Body<'a> {
        let forms: Vec<_> = data.variants.iter().filter_map(|it| self.form(it, serde)).collect();
        Body::Mixed { is_complete: forms.len() == data.variants.len(), forms }
    }

    /// Parses a variant of a mixed or untagged enum.
    fn form(&mut self, variant: &'a syn::Variant, container: &Serde) -> Option<Form<'a>> {
        let syn::Variant { ident, attrs, fields, .. } = variant;
        match fields {
            Fields::Named(_) => return Some(Form::Record(self.variant(variant, container))),
            Fields::Unit if container.untagged => {
                return Some(Form::Null(self.variant(variant, container)));
            }
            _ => {}
        }
        self.serde(attrs, Place::Unnamed);
        let attribute = self.family.attribute();
        self.reject_options(
            variant,
            &format!("a form's options go on its value: `Name(#[{attribute}(..)] Type)`"),
        );
        let Some(field) = only_unnamed_field(fields) else {
            let message = "a form holds one value or named fields; write it as `Name(Type)` or `Name { field: Type }`";
            self.errors.at(ident, message);
            return None;
        };
        // The value takes the variant's name and doc comment.
        let (name, docs) = (Name::from(ident).map(names::snake_case), Docs::parse(attrs));
        Some(Form::Value(ident, Box::new(Field { name, docs, ..self.field(field, 0, None) })))
    }

    fn reject_options(&mut self, variant: &syn::Variant, message: &str) {
        for attr in variant.attrs.iter().filter(|it| it.path().is_ident(self.family.attribute())) {
            self.errors.at(attr, message);
        }
    }

    fn fields(&mut self, fields: &'a Fields, rule: Option<Case>) -> Vec<Field<'a>> {
        let fields_with_index = fields.iter().enumerate();
        let Fields::Unnamed(unnamed) = fields else {
            return fields_with_index.map(|(index, it)| self.field(it, index, rule)).collect();
        };
        self.errors.at(
            unnamed,
            "these fields have no names or descriptions; use named fields: `{ name: Type }`",
        );
        // The fields' options may become valid once the fields have names, so errors in the options
        // are discarded.
        let mut parser = Parser { errors: &mut Errors::default(), ..*self };
        let reject = |(index, it)| Field { is_rejected: true, ..parser.field(it, index, None) };
        fields_with_index.map(reject).collect()
    }

    fn field(&mut self, field: &'a syn::Field, index: usize, rule: Option<Case>) -> Field<'a> {
        let syn::Field { ident, attrs, ty, .. } = field;
        let (member, place, position) = match ident {
            Some(ident) => (Member::Named(ident.clone()), Place::Field, Position::NamedField),
            None => (index.into(), Place::Unnamed, Position::Unnamed),
        };
        let serde = self.serde(attrs, place);
        let position = if serde.flatten { Position::Flattened } else { position };
        let options = FieldOptions::parse(attrs, self.family, position, self.errors);
        let rename = options.rename().or_else(|| serde.rename.clone());
        let name = rename.unwrap_or_else(|| match (ident, rule) {
            (Some(ident), Some(rule)) => Name::from(ident).map(|it| rule.apply_to_field(it)),
            (Some(ident), None) => Name::from(ident),
            (None, _) => Name { text: String::new(), span: Span::call_site() },
        });
        let docs = Docs::parse(attrs);
        Field { member, index, ty, name, docs, options, serde, is_rejected: false }
    }

    fn serde(&mut self, attrs: &[syn::Attribute], place: Place) -> Serde {
        Serde::parse(attrs, place, self.family, self.errors)
    }
}

fn only_unnamed_field(fields: &Fields) -> Option<&syn::Field> {
    match fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => fields.unnamed.first(),
        _ => None,
    }
}
