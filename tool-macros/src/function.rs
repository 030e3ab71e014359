//! What `#[tool]` and `#[subscriber]` share: a function whose body is passed through untouched.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, PatType, ReturnType, Safety, Signature, Type, Visibility};

use crate::errors::Errors;
use crate::types;

pub struct Function {
    pub attrs: Vec<Attribute>,
    vis: Visibility,
    pub sig: Signature,
    body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        Ok(Self { attrs, vis: input.parse()?, sig: input.parse()?, body: input.parse()? })
    }
}

/// Emits the function whatever went wrong, so that its callers get no errors of their own.
/// `expand` takes our attributes off it and gives its registration.
pub fn attribute(
    name: &str,
    options: TokenStream,
    item: TokenStream,
    expand: fn(TokenStream, &mut Function, &mut Errors) -> TokenStream,
) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        errors.at(TokenStream::new(), format!("`#[{name}]` goes on a function"));
        return quote!(#item #errors);
    };
    let registration = expand(options, &mut function, &mut errors);
    let Function { attrs, vis, sig, body } = function;
    let deprecated = attrs.iter().any(|attr| attr.path().is_ident("deprecated"));
    let allow = (deprecated && !registration.is_empty()).then(|| quote!(#[allow(deprecated)]));
    quote!(#(#attrs)* #vis #sig #body #allow #registration #errors)
}

impl Function {
    pub fn parameters(&self) -> impl Iterator<Item = &PatType> {
        self.sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(parameter) => Some(parameter),
            FnArg::Receiver(_) => None,
        })
    }

    pub fn return_type(&self) -> Option<&Type> {
        if let ReturnType::Type(_, ty) = &self.sig.output { Some(ty) } else { None }
    }

    /// `ty` as it can be written outside the function, unless it is generic.
    pub fn outside(&self, ty: &Type) -> Option<TokenStream> {
        let (ty, generics) = (ty.to_token_stream(), &self.sig.generics);
        let names = generics.type_params().map(|it| &it.ident);
        let mut names = names.chain(generics.const_params().map(|it| &it.ident));
        if types::mentions(ty.clone(), "impl") || names.any(|it| types::mentions(ty.clone(), it)) {
            return None;
        }
        Some(if generics.params.is_empty() { ty } else { types::elide(ty) })
    }

    /// Whether it stands outside any `impl`, as far as its signature tells. Only then can anything
    /// be generated beside it.
    pub fn is_free(&self, role: &str, errors: &mut Errors) -> bool {
        if let Some(receiver) = self.sig.receiver() {
            errors.at(receiver, format!("a {role} cannot take `self`; make it a free function, and pass the value as state"));
        } else if self.types().any(|ty| types::mentions(ty.to_token_stream(), "Self")) {
            errors.at(
                &self.sig.ident,
                format!("a {role} is a free function; move it out of the `impl`"),
            );
        } else {
            return true;
        }
        false
    }

    /// Whether the runtime can call the function through a plain pointer.
    pub fn is_callable(&self, role: &str, errors: &mut Errors) -> bool {
        let (sig, before) = (&self.sig, errors.count());
        if let Safety::Unsafe(keyword) = &sig.safety {
            errors.at(keyword, format!("a {role} cannot be `unsafe`, since no caller could uphold its contract; remove this"));
        }
        if sig.generics.lifetimes().count() < sig.generics.params.len() {
            errors.at(
                &sig.generics,
                format!(
                    "a {role} has one definition, so it cannot be generic; write concrete types"
                ),
            );
        }
        for ty in self.types().filter(|ty| types::mentions(ty.to_token_stream(), "impl")) {
            errors.at(ty, format!("a {role} has one definition, so it cannot use `impl Trait`; write a concrete type"));
        }
        errors.count() == before
    }

    fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters().map(|parameter| &*parameter.ty).chain(self.return_type())
    }

    /// The `Step` of calling the function with `arguments` and passing its result to `finish`.
    pub fn step(
        &self,
        tool: &TokenStream,
        arguments: &TokenStream,
        finish: &TokenStream,
    ) -> TokenStream {
        let name = &self.sig.ident;
        let call = quote::quote_spanned!(name.span()=> #name(#arguments));
        if self.sig.asyncness.is_some() {
            quote!(#tool::__private::Step::pending(#call, #finish))
        } else {
            let finished = types::call(finish, &call);
            quote!(#tool::__private::Step::Ready(#finished))
        }
    }
}

/// Puts a spec into one of the runtime's slices.
pub fn register(tool: &TokenStream, slice: &str, spec: &str, fields: &TokenStream) -> TokenStream {
    let (slice, spec) = (quote::format_ident!("{slice}"), quote::format_ident!("{spec}"));
    // The spec stands apart so that linkme's macros need not parse it.
    quote! {
        const _: () = {
            const __SPEC: #tool::__private::#spec = #tool::__private::#spec {
                location: ::core::panic::Location::caller(),
                #fields
            };

            #[#tool::__private::linkme::distributed_slice(#tool::__private::#slice)]
            #[linkme(crate = #tool::__private::linkme)]
            static __ENTRY: #tool::__private::#spec = __SPEC;
        };
    }
}

pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
