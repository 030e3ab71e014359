//! `#[derive(Input)]` and `#[derive(Output)]`

mod input;
mod model;
mod output;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Generics, parse_quote};

use self::model::{Body, Field, Variant};
use crate::errors::Errors;
use crate::field::{self, Family};
use crate::{options, types};

pub fn expand(item: &DeriveInput, family: Family) -> TokenStream {
    let mut errors = Errors::default();
    let hint = |name: &str| match name {
        "mixed" => Some("`mixed` applies to inputs only; give each variant named fields".into()),
        _ => field::is_value_option(name)
            .then(|| format!("`{name}` goes on a field, not on the type")),
    };
    let tokens = options::of_attributes(&item.attrs, family.attribute(), &mut errors);
    let known: &[_] =
        if family == Family::Input { &[options::CRATE, "mixed"] } else { &[options::CRATE] };
    let options = options::parse(tokens, known, &hint, &mut errors);
    let tool = &options::crate_path(&options, &mut errors);
    let mixed = options.iter().find(|it| it.name == "mixed").filter(|it| it.flag(&mut errors));
    let body = Body::parse(item, tool, family, mixed.map(|it| &it.key), &mut errors);

    let (name, family_trait) = (&item.ident, format_ident!("{}", family.name()));
    let generics = bounded(&item.generics, &body, &quote!(#tool::#family_trait));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let base = match &body {
        Body::Newtype(inner) => inner.ty.item("Base"),
        _ => quote!(Self),
    };
    let methods = match family {
        Family::Input => input::methods(tool, &body),
        Family::Output => output::methods(tool, &body),
    };
    let has_fields = family == Family::Output && matches!(body, Body::Struct(_) | Body::Broken);
    let has_fields = has_fields.then(|| {
        quote! {
            #[automatically_derived]
            impl #impl_generics #tool::__private::Fields for #name #type_generics #where_clause {}
        }
    });
    let (is_input, spec) = (family == Family::Input, spec(tool, &body));
    quote! {
        #[automatically_derived]
        impl #impl_generics #tool::#family_trait for #name #type_generics #where_clause {
            type Base = #base;

            #methods

            fn describe() -> #tool::__private::Field {
                #tool::__private::TypeSpec::describe(
                    const {
                        &#tool::__private::TypeSpec {
                            is_input: #is_input,
                            location: ::core::panic::Location::caller(),
                            body: #tool::__private::BodySpec::#spec,
                        }
                    },
                    ::core::any::type_name::<Self>(),
                )
            }
        }

        #has_fields
        #errors
    }
}

/// Asks the family's trait of each type parameter that a travelling field mentions, and `Default`
/// of each generic field that falls back on it.
fn bounded(generics: &Generics, body: &Body<'_>, family_trait: &TokenStream) -> Generics {
    let mut bounded = generics.clone();
    let predicates = &mut bounded.make_where_clause().predicates;
    for name in generics.type_params().map(|parameter| &parameter.ident) {
        let fields = || body.fields().filter(|field| types::mentions(field.ty.ty.clone(), name));
        if fields().any(|field| field.spec.is_some()) {
            predicates.push(parse_quote!(#name: #family_trait));
        }
        for ty in fields().filter(|field| field.needs_default).map(|field| &field.ty.ty) {
            predicates.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    bounded
}

/// A variant of `BodySpec`.
fn spec(tool: &TokenStream, body: &Body<'_>) -> TokenStream {
    let fields = |fields: &[Field]| {
        let specs = fields.iter().filter_map(|field| field.spec.as_ref());
        quote!(&[#(#specs),*])
    };
    match body {
        Body::Struct(own) => {
            let own = fields(own);
            quote!(Struct(#own))
        }
        Body::Newtype(inner) => {
            let spec = &inner.spec;
            quote!(Newtype(&#spec))
        }
        Body::Enum { tag, variants } => {
            let variants = variants.iter().map(|Variant { name, docs, fields: own, .. }| {
                let own = fields(own);
                quote!(#tool::__private::VariantSpec { name: #name, doc: #docs, fields: #own })
            });
            match tag {
                Some(tag) => quote!(Tagged(#tag, &[#(#variants),*])),
                None => quote!(Choices(&[#(#variants),*])),
            }
        }
        Body::Mixed(forms) => {
            let specs = forms.iter().map(|(_, form)| &form.spec);
            quote!(Mixed(&[#(#specs),*]))
        }
        Body::Broken => quote!(Struct(&[])),
    }
}
