//! Expands the methods of a derived `Input`: `read`, and `to_value` for defaults and examples.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::model::{Body, Field, Form, Variant};
use super::spec::{Expander, binding, default_function, discriminant, pattern};
use crate::types::local;

pub fn methods(expander: Expander<'_>, body: &Body<'_>) -> TokenStream {
    let (tool, value) = (expander.tool, local("__value"));
    let ok = quote!(::core::result::Result::Ok);
    let unknown = quote!(::core::result::Result::Err(#value.unknown_variant()));
    let mut forwarded = None;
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
            let read_flattened = expander.item(inner, "read_flattened");
            forwarded = Some(quote! {
                const OPTIONAL: ::core::primitive::bool = #is_optional;

                #[inline]
                fn read_flattened(#value: #tool::value::Reader<'_>) -> ::core::result::Result<Self, #tool::value::Invalid> {
                    #read_flattened(#value).map(Self)
                }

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
            let read = variants.iter().map(|Variant { ident, name, aliases, fields, .. }| {
                let read = construct(expander, &value, fields);
                // The names are emitted without the user's spans. Otherwise a duplicate name would
                // also cause a warning about an unreachable pattern.
                let (name, aliases) = (&name.text, aliases.iter().map(|alias| &alias.text));
                quote!(#name #(| #aliases)* => #ok(Self::#ident #read))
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
            (
                quote!(match #variant_name.text()? { #(#read,)* _ => #unknown }),
                quote!(match self { #(#arms,)* }),
            )
        }
        Body::Integers(variants) => {
            let (integer, values) =
                (local("__integer"), variants.iter().map(|it| discriminant(it)));
            let values: Vec<_> = values.collect();
            let read = quote! {
                match #tool::__private::integer(#value) {
                    #(::core::option::Option::Some(#integer) if #integer == #values => #ok(Self::#variants),)*
                    _ => #unknown,
                }
            };
            (read, quote!(#tool::Value::Integer(match self { #(Self::#variants => #values),* })))
        }
        Body::Mixed { forms, .. } => {
            let (reads, arms): (Vec<_>, Vec<_>) =
                forms.iter().map(|it| form(expander, &value, it)).unzip();
            let positions = 0..forms.len();
            let reads = quote!(#(::core::option::Option::Some(#positions) => #ok(#reads),)*);
            (
                quote!(match #value.form() { #reads _ => #unknown }),
                quote!(match self { #(#arms,)* }),
            )
        }
        Body::Invalid => (quote!(::core::unreachable!()), quote!(::core::unreachable!())),
    };
    quote! {
        #forwarded

        fn read(#value: #tool::value::Reader<'_>) -> ::core::result::Result<Self, #tool::value::Invalid> {
            #read
        }

        // Most types are never used as a default value, and `inline` avoids compiling this method
        // for those types.
        #[inline]
        fn to_value(&self) -> #tool::Value {
            #to_value
        }
    }
}

/// Expands to the associated constant that says whether the type can be an `#[input(ask)]`
/// parameter. Returns `None` if the trait's default for that constant is already right.
pub fn form_constant(expander: Expander<'_>, body: &Body<'_>) -> Option<TokenStream> {
    let bool = quote!(::core::primitive::bool);
    match body {
        Body::Enum { tag: None, .. } | Body::Integers(_) | Body::Invalid => {
            Some(quote!(const IS_FORM_FIELD: #bool = true;))
        }
        Body::Struct(fields) if fields.iter().all(|it| it.options.common.sensitive.is_none()) => {
            // `Builder::build` checks the fields of a flattened value.
            let shown = fields.iter().filter(|it| {
                it.is_on_wire() && it.options.input.locked.is_none() && !it.options.is_flattened
            });
            let fits = shown.map(|field| expander.item(field, "FITS_IN_FORM"));
            Some(quote!(const IS_FORM: #bool = true #(&& #fits)*;))
        }
        _ => None,
    }
}

/// Expands one form (a variant of a mixed enum) to the expression that reads it, and to its match
/// arm in `to_value`.
fn form(expander: Expander<'_>, value: &Ident, form: &Form<'_>) -> (TokenStream, TokenStream) {
    let tool = expander.tool;
    match form {
        Form::Value(ident, field) => {
            let [read, to_value] = ["read", "to_value"].map(|name| expander.item(field, name));
            let binding = binding(field);
            (
                quote!(Self::#ident(#read(#value)?)),
                quote!(Self::#ident(#binding) => #to_value(#binding)),
            )
        }
        Form::Record(Variant { ident, fields, .. }) => {
            let (read, arm) =
                (construct(expander, value, fields), to_value_arm(expander, None, fields));
            (quote!(Self::#ident #read), quote!(Self::#ident #arm))
        }
        Form::Null(Variant { ident, .. }) => {
            (quote!(Self::#ident), quote!(Self::#ident => #tool::Value::Null))
        }
    }
}

/// Expands to `{ a: read(..)?, .. }`, the body of a struct expression.
fn construct(expander: Expander<'_>, value: &Ident, fields: &[Field<'_>]) -> TokenStream {
    let fields = fields.iter().map(|field| {
        let Field { member, name, .. } = field;
        if field.is_on_wire() && field.options.is_flattened {
            let read = expander.item(field, "read_flattened");
            quote!(#member: #read(#value)?)
        } else if field.is_on_wire() {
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
        let (to_entry, binding) = (expander.item(field, "to_entry"), binding(field));
        let name = if field.options.is_flattened { "" } else { &field.name.text };
        quote!(#to_entry(#binding, #name))
    });
    let (tool, pattern) = (expander.tool, pattern(&fields));
    quote!(#pattern => #tool::__private::record(&[#tag #(#entries),*]))
}
