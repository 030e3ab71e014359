//! The methods of a derived `Input`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::model::{Body, Field, Variant, pattern};

pub fn methods(tool: &TokenStream, body: &Body<'_>) -> TokenStream {
    let value = Ident::new("__value", Span::mixed_site());
    let ok = quote!(::core::result::Result::Ok);
    let mut optional = None;
    let (read, to_value) = match body {
        Body::Struct(fields) => {
            let (read, arm) = (construct(tool, &value, fields), to_value(tool, None, fields));
            (quote!(#ok(Self #read)), quote!(match self { Self #arm }))
        }
        Body::Newtype(inner) => {
            let ty = inner.ty;
            optional = Some(
                quote!(const OPTIONAL: ::core::primitive::bool = <#ty as #tool::Input>::OPTIONAL;),
            );
            (
                quote!(#ok(Self(<#ty as #tool::Input>::read(#value)?))),
                quote!(<#ty as #tool::Input>::to_value(&self.0)),
            )
        }
        Body::Enum { tag, variants } => {
            let named =
                tag.as_ref().map_or_else(|| quote!(#value), |tag| quote!(#value.field(#tag)));
            let read = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let read = construct(tool, &value, fields);
                quote!(#name => #ok(Self::#ident #read))
            });
            let arms = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let text = quote!(<#tool::Value as ::core::convert::From<_>>::from(#name));
                let arm = match tag {
                    Some(tag) => {
                        to_value(tool, Some(quote!(#tool::__private::tag(#tag, #name),)), fields)
                    }
                    None => quote!({} => #text),
                };
                quote!(Self::#ident #arm)
            });
            let unknown = quote!(::core::result::Result::Err(#value.unknown_variant()));
            (
                quote!(match #named.text()? { #(#read,)* _ => #unknown }),
                quote!(match self { #(#arms,)* }),
            )
        }
        Body::Broken => (quote!(::core::unreachable!()), quote!(::core::unreachable!())),
    };
    quote! {
        #optional

        fn read(#value: #tool::value::Reader<'_>) -> ::core::result::Result<Self, #tool::value::Invalid> {
            #read
        }

        // Inline, so that no code is generated for the many types that are never a default.
        #[inline]
        fn to_value(&self) -> #tool::Value {
            #to_value
        }
    }
}

/// `{ a: read(..)?, .. }`
fn construct(tool: &TokenStream, value: &Ident, fields: &[Field<'_>]) -> TokenStream {
    let fields = fields.iter().map(|Field { member, ty, name, spec, filler, .. }| match spec {
        Some(_) => quote!(#member: <#ty as #tool::Input>::read(#value.field(#name))?),
        None => quote!(#member: #filler()),
    });
    quote!({ #(#fields),* })
}

/// `{ a: __field0, .. } => record(..)`, with the fields that a caller could send.
fn to_value(tool: &TokenStream, tag: Option<TokenStream>, fields: &[Field<'_>]) -> TokenStream {
    let is_sent = |field: &&Field<'_>| field.spec.is_some() && !field.locked;
    let pattern = pattern(fields, is_sent);
    let entries = fields.iter().filter(is_sent).map(
        |Field { binding, ty, name, .. }| quote!(<#ty as #tool::Input>::to_entry(#binding, #name)),
    );
    quote!(#pattern => #tool::__private::record(&[#tag #(#entries),*]))
}
