//! What `#[tool]` and `#[subscriber]` share: a function whose body is passed through untouched.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, PatType, ReturnType, Safety, Signature, Type, Visibility};

use crate::errors::Errors;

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
    quote!(#(#attrs)* #vis #sig #body #registration #errors)
}

/// Whether any token of `tokens`, at any depth, passes `test`, which also sees the next one.
pub fn mentions(
    tokens: TokenStream,
    test: &dyn Fn(&TokenTree, Option<&TokenTree>) -> bool,
) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => test(token, tokens.get(at + 1)),
    })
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

    /// Whether the runtime can call the function through a plain pointer.
    pub fn is_callable(&self, role: &str, errors: &mut Errors) -> bool {
        let (sig, before) = (&self.sig, errors.count());
        if let Some(receiver) = sig.receiver() {
            errors.at(receiver, format!("a {role} cannot take `self`; make it a free function, and pass the value as state"));
        }
        if let Safety::Unsafe(keyword) = &sig.safety {
            errors.at(keyword, format!("a {role} cannot be `unsafe`, since no caller could uphold its contract; remove this"));
        }
        if sig.generics.lifetimes().count() < sig.generics.params.len() {
            errors.at(
                &sig.generics,
                format!(
                    "a {role} cannot be generic, since it has one definition; write concrete types"
                ),
            );
        } else if !sig.generics.params.is_empty() {
            errors.at(
                &sig.generics,
                format!("a {role} cannot be generic over lifetimes; leave them out, or write `'_`"),
            );
        }
        let is_impl = |token: &TokenTree, _: Option<&TokenTree>| matches!(token, TokenTree::Ident(it) if it == "impl");
        for ty in self.parameters().map(|parameter| &*parameter.ty).chain(self.return_type()) {
            if mentions(ty.to_token_stream(), &is_impl) {
                errors.at(ty, format!("a {role} has one definition, so it cannot use `impl Trait`; write a concrete type"));
            }
        }
        errors.count() == before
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
            quote!(#tool::__private::Step::Ready(#finish(#call)))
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
