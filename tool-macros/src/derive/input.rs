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
            let (read, arm) = (construct(&value, fields), to_value(tool, None, fields));
            (quote!(#ok(Self #read)), quote!(match self { Self #arm }))
        }
        Body::Newtype(inner) => {
            let [is_optional, read, to_value, to_entry] =
                ["OPTIONAL", "read", "to_value", "to_entry"].map(|name| inner.ty.item(name));
            let name = Ident::new("__name", Span::mixed_site());
            optional = Some(quote! {
                const OPTIONAL: ::core::primitive::bool = #is_optional;

                #[inline]
                fn to_entry(&self, #name: &::core::primitive::str) -> ::core::option::Option<(::std::string::String, #tool::Value)> {
                    #to_entry(&self.0, #name)
                }
            });
            (quote!(#ok(Self(#read(#value)?))), quote!(#to_value(&self.0)))
        }
        Body::Enum { tag, variants } => {
            let named =
                tag.as_ref().map_or_else(|| quote!(#value), |tag| quote!(#value.field(#tag)));
            let read = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let read = construct(&value, fields);
                // Not the user's token, or a repeated name would be an unreachable pattern too.
                let name = &name.text;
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
        Body::Mixed(forms) => {
            let read = forms.iter().enumerate().map(|(position, (variant, form))| {
                let read = form.ty.item("read");
                quote!(::core::option::Option::Some(#position) => #ok(Self::#variant(#read(#value)?)))
            });
            let arms = forms.iter().map(|(variant, Field { binding, ty, .. })| {
                let to_value = ty.item("to_value");
                quote!(Self::#variant(#binding) => #to_value(#binding))
            });
            let unknown = quote!(::core::result::Result::Err(#value.unknown_variant()));
            (
                quote!(match #value.form() { #(#read,)* _ => #unknown }),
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
fn construct(value: &Ident, fields: &[Field]) -> TokenStream {
    let fields = fields.iter().map(|Field { member, ty, name, spec, filler, .. }| match spec {
        Some(_) => {
            let read = ty.item("read");
            quote!(#member: #read(#value.field(#name))?)
        }
        None => quote!(#member: #filler()),
    });
    quote!({ #(#fields),* })
}

/// `{ a: __field0, .. } => record(..)`, with the fields that a caller could send.
fn to_value(tool: &TokenStream, tag: Option<TokenStream>, fields: &[Field]) -> TokenStream {
    let is_sent = |field: &&Field| field.spec.is_some() && !field.locked;
    let pattern = pattern(fields, is_sent);
    let entries = fields.iter().filter(is_sent).map(|Field { binding, ty, name, .. }| {
        let to_entry = ty.item("to_entry");
        quote!(#to_entry(#binding, #name))
    });
    quote!(#pattern => #tool::__private::record(&[#tag #(#entries),*]))
}
