//! Expands the constant data that describes a derived type, and the parts that both derives share.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::model::{Body, Field, Form, Variant};
use crate::field::{Family, ValueType};
use crate::serde::SerdeDefault;
use crate::types::{self, Qualified};

/// What every part of an expansion needs to know.
#[derive(Clone, Copy)]
pub struct Expander<'a> {
    /// The path of the `tool` crate.
    pub tool: &'a TokenStream,
    pub family: Family,
}

impl<'a> Expander<'a> {
    /// Expands to `<FieldType as Input>::name`, or the same for `Output`.
    pub fn item(self, field: &Field<'_>, name: &str) -> TokenStream {
        self.qualified(field).item(name)
    }

    fn qualified(self, field: &Field<'_>) -> Qualified<'a> {
        let family_trait = format_ident!("{}", self.family.trait_name());
        Qualified::new(field.ty.to_token_stream(), self.tool, family_trait.into_token_stream())
    }

    /// Expands to a variant of `BodySpec`.
    pub fn body_spec(self, body: &Body<'_>) -> TokenStream {
        let tool = self.tool;
        let field_specs = |fields: &[Field<'_>]| {
            let specs = fields.iter().filter(|it| it.is_on_wire()).map(|it| self.field_spec(it));
            quote!(&[#(#specs),*])
        };
        let variant_spec = |Variant { name, aliases, docs, fields, .. }: &Variant<'_>| {
            let fields = field_specs(fields);
            quote! {
                #tool::__private::VariantSpec {
                    name: #name, doc: #docs, aliases: &[#(#aliases),*], fields: #fields
                }
            }
        };
        match body {
            Body::Struct(fields) => {
                let fields = field_specs(fields);
                quote!(Struct(#fields))
            }
            Body::Newtype(inner) => {
                let spec = self.field_spec(inner);
                quote!(Newtype(&#spec))
            }
            Body::Enum { tag, variants } => {
                let variants = variants.iter().map(variant_spec);
                match tag {
                    Some(tag) => quote!(Tagged(#tag, &[#(#variants),*])),
                    None => quote!(Choices(&[#(#variants),*])),
                }
            }
            Body::Mixed { forms, .. } => {
                let specs = forms.iter().map(|form| {
                    let (kind, spec) = match form {
                        Form::Value(_, value) => (quote!(Value), self.field_spec(value)),
                        Form::Record(variant) => (quote!(Record), variant_spec(variant)),
                        Form::Null(variant) => (quote!(Null), variant_spec(variant)),
                    };
                    quote!(#tool::__private::FormSpec::#kind(#spec))
                });
                quote!(Mixed(&[#(#specs),*]))
            }
            Body::Integers(variants) => {
                let values = variants.iter().map(|variant| discriminant(variant));
                quote!(Integers(&[#(#values),*]))
            }
            Body::Invalid => quote!(Struct(&[])),
        }
    }

    fn field_spec(self, field: &Field<'_>) -> TokenStream {
        let (tool, written) = (self.tool, &self.qualified(field));
        let value = ValueType { family: self.family, written, sample_type: &written.ty };
        let mut options = value.options(&field.options);
        if let Some(default) = field.serde_default() {
            let variant = match default {
                SerdeDefault::OfType => "TypeDefault",
                SerdeDefault::Function(_) => "ComputedDefault",
            };
            let (ty, function) = (field.ty, default_function(field));
            options.push(
                value.sample(variant, &quote!(::core::convert::identity::<#ty>(#function()))),
            );
        }
        options
            .extend(field.serde.aliases.iter().map(|it| quote!(#tool::__private::Opt::Alias(#it))));
        if field.serde.skip_serializing_if.is_some() {
            options.push(quote!(#tool::__private::Opt::Omissible));
        }
        value.spec(&field.name.text, &field.docs, &options)
    }
}

/// Expands to the number of a unit variant.
pub fn discriminant(variant: &Ident) -> TokenStream {
    quote!(Self::#variant as ::core::primitive::i128)
}

/// Expands to the function that serde would call for a missing or skipped field.
pub fn default_function(field: &Field<'_>) -> TokenStream {
    let ty = field.ty;
    match &field.serde.default {
        Some(SerdeDefault::Function(path)) => path.to_token_stream(),
        _ => quote!(<#ty as ::core::default::Default>::default),
    }
}

/// The variable to which a generated pattern binds the field.
pub fn binding(field: &Field<'_>) -> Ident {
    types::local(&format!("__field{}", field.index))
}

/// Expands to the pattern `{ a: __field0, .. }`, which binds the given fields.
pub fn pattern(fields: &[&Field<'_>]) -> TokenStream {
    let members = fields.iter().map(|field| &field.member);
    let bindings = fields.iter().map(|field| binding(field));
    quote!({ #(#members: #bindings,)* .. })
}
