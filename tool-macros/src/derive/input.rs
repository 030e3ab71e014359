//! Expands the methods of a derived `Input`: `read`, and `to_value` for defaults and examples.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::model::{Body, Field, Variant};
use super::spec::{Expander, binding, default_function, pattern};
use crate::types::local;

pub fn methods(expander: Expander<'_>, body: &Body<'_>) -> TokenStream {
    let (tool, value) = (expander.tool, local("__value"));
    let ok = quote!(::core::result::Result::Ok);
    let mut optional = None;
    let (read, to_value) = match body {
        Body::Struct(fields) => {
            let (read, arm) =
                (construct(expander, &value, fields), to_value_arm(expander, None, fields));
            (quote!(#ok(Self #read)), quote!(match self { Self #arm }))
        }
        Body::Newtype(inner) => {
            let [is_optional, read, to_value, to_entry] =
                ["OPTIONAL", "read", "to_value", "to_entry"].map(|name| expander.item(inner, name));
            let name = local("__name");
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
            let variant_name =
                tag.as_ref().map_or_else(|| quote!(#value), |tag| quote!(#value.field(#tag)));
            let read = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let read = construct(expander, &value, fields);
                // With the user's span, a duplicate name would also warn of an unreachable pattern.
                let name = &name.text;
                quote!(#name => #ok(Self::#ident #read))
            });
            let arms = variants.iter().map(|Variant { ident, name, fields, .. }| {
                let text = quote!(<#tool::Value as ::core::convert::From<_>>::from(#name));
                let arm = match tag {
                    Some(tag) => to_value_arm(
                        expander,
                        Some(quote!(#tool::__private::tag(#tag, #name),)),
                        fields,
                    ),
                    None => quote!({} => #text),
                };
                quote!(Self::#ident #arm)
            });
            let unknown = quote!(::core::result::Result::Err(#value.unknown_variant()));
            (
                quote!(match #variant_name.text()? { #(#read,)* _ => #unknown }),
                quote!(match self { #(#arms,)* }),
            )
        }
        Body::Mixed { forms, .. } => {
            let read = forms.iter().enumerate().map(|(position, (variant, form))| {
                let read = expander.item(form, "read");
                quote!(::core::option::Option::Some(#position) => #ok(Self::#variant(#read(#value)?)))
            });
            let arms = forms.iter().map(|(variant, form)| {
                let (binding, to_value) = (binding(form), expander.item(form, "to_value"));
                quote!(Self::#variant(#binding) => #to_value(#binding))
            });
            let unknown = quote!(::core::result::Result::Err(#value.unknown_variant()));
            (
                quote!(match #value.form() { #(#read,)* _ => #unknown }),
                quote!(match self { #(#arms,)* }),
            )
        }
        Body::Invalid => (quote!(::core::unreachable!()), quote!(::core::unreachable!())),
    };
    quote! {
        #optional

        fn read(#value: #tool::value::Reader<'_>) -> ::core::result::Result<Self, #tool::value::Invalid> {
            #read
        }

        // Most types are never used as a default, and `inline` avoids generating code for those.
        #[inline]
        fn to_value(&self) -> #tool::Value {
            #to_value
        }
    }
}

/// Expands to `{ a: read(..)?, .. }`, the body of a struct expression.
fn construct(expander: Expander<'_>, value: &Ident, fields: &[Field<'_>]) -> TokenStream {
    let fields = fields.iter().map(|field| {
        let Field { member, name, .. } = field;
        if field.is_on_wire() {
            let read = expander.item(field, "read");
            quote!(#member: #read(#value.field(#name))?)
        } else if field.serde.skip {
            let default = default_function(field);
            quote!(#member: #default())
        } else {
            // The field was rejected. The closure avoids a warning about unreachable code.
            quote!(#member: (|| ::core::unreachable!())())
        }
    });
    quote!({ #(#fields),* })
}

/// Expands to `{ a: __field0, .. } => record(..)`, with the fields that a caller can send.
fn to_value_arm(
    expander: Expander<'_>,
    tag: Option<TokenStream>,
    fields: &[Field<'_>],
) -> TokenStream {
    let is_sent = |field: &&Field<'_>| field.is_on_wire() && field.options.input.locked.is_none();
    let fields: Vec<_> = fields.iter().filter(is_sent).collect();
    let entries = fields.iter().map(|field| {
        let (to_entry, binding, name) =
            (expander.item(field, "to_entry"), binding(field), &field.name);
        quote!(#to_entry(#binding, #name))
    });
    let (tool, pattern) = (expander.tool, pattern(&fields));
    quote!(#pattern => #tool::__private::record(&[#tag #(#entries),*]))
}
