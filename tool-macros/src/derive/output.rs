//! Expands the `write` method of a derived `Output`.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Body, Field, Variant};
use super::spec::{Expander, binding, pattern};
use crate::types::local;

pub fn methods(expander: Expander<'_>, body: &Body<'_>) -> TokenStream {
    let (tool, out, map) = (expander.tool, local("__out"), local("__map"));
    let arm = |tag: Option<TokenStream>, fields: &[Field<'_>]| {
        let fields: Vec<_> = fields.iter().filter(|field| field.is_on_wire()).collect();
        let pattern = pattern(&fields);
        let entries = fields.iter().map(|field| {
            let (binding, name) = (binding(field), &field.name);
            let write_entry = expander.item(field, "write_entry");
            let write = quote!(#write_entry(#binding, #name, #map););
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
        Body::Mixed { .. } | Body::Invalid => quote!(::core::unreachable!()),
    };
    quote! {
        fn write(&self, #out: #tool::value::Writer<'_>) {
            #write
        }
    }
}
