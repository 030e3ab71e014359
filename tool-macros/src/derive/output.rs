//! Expands the `write` method of a derived `Output`.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Body, Field, Form, Variant};
use super::spec::{Expander, binding, discriminant, pattern};
use crate::types::local;

pub fn methods(expander: Expander<'_>, body: &Body<'_>) -> TokenStream {
    let (tool, out, map) = (expander.tool, local("__out"), local("__map"));
    let arm = |tag: Option<TokenStream>, fields: &[Field<'_>]| {
        let fields: Vec<_> = fields.iter().filter(|field| field.is_on_wire()).collect();
        let pattern = pattern(&fields);
        let entries = fields.iter().map(|field| {
            let (binding, name) = (binding(field), &field.name);
            let write = if field.options.is_flattened {
                let write = expander.item(field, "write");
                quote!(#map.flatten(|#out| #write(#binding, #out));)
            } else {
                let write_entry = expander.item(field, "write_entry");
                quote!(#write_entry(#binding, #name, #map);)
            };
            match &field.serde.skip_serializing_if {
                Some(is_skipped) => quote!(if !#is_skipped(#binding) { #write }),
                None => write,
            }
        });
        quote!(#pattern => { let #map = &mut #out.map(); #tag #(#entries)* })
    };
    let write = match body {
        Body::Struct(fields) => {
            let arm = arm(None, fields);
            quote!(match self { Self #arm })
        }
        Body::Newtype(inner) => {
            let write = expander.item(inner, "write");
            quote!(#write(&self.0, #out);)
        }
        Body::Enum { tag, variants } => {
            let arms = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let arm = match tag {
                    Some(tag) => arm(Some(quote!(#map.entry(#tag).text(#name);)), fields),
                    None => quote!({} => #out.text(#name),),
                };
                quote!(Self::#ident #arm)
            });
            quote!(match self { #(#arms)* })
        }
        Body::Integers(variants) => {
            let values = variants.iter().map(|variant| discriminant(variant));
            quote!(#out.integer(match self { #(Self::#variants => #values),* });)
        }
        Body::Mixed { forms, .. } => {
            let arms = forms.iter().map(|form| match form {
                Form::Value(ident, field) => {
                    let (binding, write) = (binding(field), expander.item(field, "write"));
                    quote!(Self::#ident(#binding) => #write(#binding, #out),)
                }
                Form::Record(Variant { ident, fields, .. }) => {
                    let arm = arm(None, fields);
                    quote!(Self::#ident #arm)
                }
                Form::Null(Variant { ident, .. }) => quote!(Self::#ident => #out.null(),),
            });
            quote!(match self { #(#arms)* })
        }
        Body::Invalid => quote!(::core::unreachable!()),
    };
    quote! {
        fn write(&self, #out: #tool::value::Writer<'_>) {
            #write
        }
    }
}
