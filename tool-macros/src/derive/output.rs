//! The method of a derived `Output`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::model::{Body, Field, Variant, pattern};

pub fn methods(tool: &TokenStream, body: &Body<'_>) -> TokenStream {
    let out = Ident::new("__out", Span::mixed_site());
    let map = Ident::new("__map", Span::mixed_site());
    let arm = |tag: Option<TokenStream>, fields: &[Field]| {
        let is_written = |field: &&Field| field.spec.is_some();
        let pattern = pattern(fields, is_written);
        let entries =
            fields.iter().filter(is_written).map(|Field { binding, ty, name, omit_if, .. }| {
                let write_entry = ty.item("write_entry");
                let write = quote!(#write_entry(#binding, #name, #map););
                omit_if
                    .as_ref()
                    .map_or(write.clone(), |omit_if| quote!(if !#omit_if(#binding) { #write }))
            });
        quote!(#pattern => { let #map = &mut #out.map(); #tag #(#entries)* })
    };
    let write = match body {
        Body::Struct(fields) => {
            let arm = arm(None, fields);
            quote!(match self { Self #arm })
        }
        Body::Newtype(inner) => {
            let write = inner.ty.item("write");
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
        Body::Mixed(_) | Body::Broken => quote!(::core::unreachable!()),
    };
    quote! {
        fn write(&self, #out: #tool::value::Writer<'_>) {
            #write
        }
    }
}
