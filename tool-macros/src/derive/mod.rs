//! `#[derive(Input)]` and `#[derive(Output)]`.
//!
//! Both derives share one model and one validation. When a type has both, they report a shared
//! mistake in the same words, so the compiler shows it once.

mod input;
mod model;
mod output;
mod parse;
mod spec;
mod validate;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Generics, parse_quote};

use self::model::{Body, Container};
use self::spec::Expander;
use crate::errors::Errors;
use crate::field::Family;
use crate::types;

pub fn expand(item: &DeriveInput, family: Family) -> TokenStream {
    let mut errors = Errors::default();
    let container = parse::container(item, family, &mut errors);
    validate::body(&container.body, &mut errors);
    let impls = impls(&container, has_default_variant(item));
    quote!(#impls #errors)
}

/// Whether the type is an enum that derives `Default`, whose default is therefore constant.
fn has_default_variant(item: &DeriveInput) -> bool {
    let Data::Enum(data) = &item.data else { return false };
    let mut attributes = data.variants.iter().flat_map(|variant| &variant.attrs);
    attributes.any(|it| it.meta.require_path_only().is_ok_and(|path| path.is_ident("default")))
}

fn impls(container: &Container<'_>, has_default_variant: bool) -> TokenStream {
    let Container { ident: name, family, .. } = *container;
    let tool = &container.crate_path.expand();
    let expander = Expander { tool, family };
    let body = if container.body.is_expandable() { &container.body } else { &Body::Invalid };

    let family_trait = format_ident!("{}", family.trait_name());
    let generics = with_bounds(container.generics, body, family, &quote!(#tool::#family_trait));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let base = match body {
        Body::Newtype(inner) => expander.item(inner, "Base"),
        _ => quote!(Self),
    };
    let may_flatten = match body {
        Body::Struct(_) | Body::Invalid => None,
        Body::Newtype(inner) => Some(expander.item(inner, "MAY_FLATTEN")),
        _ => Some(quote!(false)),
    };
    let may_flatten =
        may_flatten.map(|it| quote!(const MAY_FLATTEN: ::core::primitive::bool = #it;));
    let form = (family == Family::Input).then(|| input::form_constant(expander, body));
    let methods = match family {
        Family::Input => input::methods(expander, body),
        Family::Output => output::methods(expander, body),
    };
    let has_fields = family == Family::Output && matches!(body, Body::Struct(_) | Body::Invalid);
    let fields_impl = has_fields.then(|| {
        quote! {
            #[automatically_derived]
            impl #impl_generics #tool::__private::Fields for #name #type_generics #where_clause {}
        }
    });
    let spec = expander.body_spec(body);
    quote! {
        #[automatically_derived]
        impl #impl_generics #tool::#family_trait for #name #type_generics #where_clause {
            type Base = #base;

            #may_flatten
            #form

            #methods

            fn describe(__tables: &mut #tool::__private::Tables) -> #tool::__private::Field {
                #tool::__private::TypeSpec::describe::<Self>(
                    const {
                        &#tool::__private::TypeSpec {
                            location: ::core::panic::Location::caller(),
                            has_default_variant: #has_default_variant,
                            body: #tool::__private::BodySpec::#spec,
                        }
                    },
                    __tables,
                )
            }
        }

        #fields_impl
    }
}

/// Adds the bounds that the impl needs. A type parameter must implement the derived trait if a
/// field on the wire uses it. For an input, a generic field's type must implement `Default` if the
/// field can be filled in with `Default::default()`.
fn with_bounds(
    generics: &Generics,
    body: &Body<'_>,
    family: Family,
    family_trait: &TokenStream,
) -> Generics {
    let mut bounded = generics.clone();
    let predicates = &mut bounded.make_where_clause().predicates;
    for name in generics.type_params().map(|parameter| &parameter.ident) {
        let mut fields = body.fields();
        fields.retain(|field| types::mentions(field.ty.to_token_stream(), name));
        if fields.iter().any(|field| field.is_on_wire()) {
            predicates.push(parse_quote!(#name: #family_trait));
        }
        for field in fields.iter().filter(|it| family == Family::Input && it.needs_default()) {
            let ty = field.ty;
            predicates.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    bounded
}
