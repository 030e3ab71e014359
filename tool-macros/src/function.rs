//! The function under an attribute macro, and the code that registers and calls it.
//!
//! Only the signature is parsed. The body passes through untouched, which is faster and keeps an
//! IDE working while the body has a syntax error.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, FnArg, PatType, ReceiverKind, ReturnType, Safety, Signature, Type, Visibility,
};

use crate::errors::Errors;
use crate::types;

const UNMARKED_BLOCK: &str = "this tool is in an `impl` block; write `#[tool]` on that block too";

pub struct Function {
    pub attrs: Vec<Attribute>,
    vis: Visibility,
    pub sig: Signature,
    body: TokenTree,
    /// The `Self` type of the `#[tool]` `impl` block that contains the function, or `None` for a
    /// free function.
    pub owner: Option<TokenStream>,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let (vis, sig, body) = (input.parse()?, input.parse()?, input.parse()?);
        Ok(Self { attrs, vis, sig, body, owner: None })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, vis, sig, body, .. } = self;
        tokens.extend(quote!(#(#attrs)* #vis #sig #body));
    }
}

/// How much can be generated for a function, given the errors in its signature.
#[derive(Clone, Copy, PartialEq)]
pub enum Expansion {
    /// The function is in an `impl` block that has no `#[tool]`, so it cannot be registered.
    Nothing,
    /// The function cannot be called through a plain pointer, but its types can still be checked.
    WithoutCall,
    Full,
}

/// Runs the attribute macro called `name`. `expand` removes our helper attributes from the function
/// and returns its registration.
///
/// The function is emitted even after an error, so that code which calls it causes no further errors.
pub fn attribute(
    name: &str,
    options: TokenStream,
    item: TokenStream,
    expand: fn(TokenStream, &mut Function, &mut Errors) -> Option<TokenStream>,
) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        let or_block = if name == "tool" { " or an `impl` block" } else { "" };
        errors.at(TokenStream::new(), format!("`#[{name}]` goes on a function{or_block}"));
        return quote!(#item #errors);
    };
    let registration = expand(options, &mut function, &mut errors);
    let allow = registration.as_ref().and_then(|_| function.allow_deprecated());
    quote!(#function #allow #registration #errors)
}

impl Function {
    /// Expands to `#[allow(deprecated)]` if the function is deprecated, so that the generated call
    /// to it causes no warning.
    pub fn allow_deprecated(&self) -> Option<TokenStream> {
        let is_deprecated = self.attrs.iter().any(|attr| attr.path().is_ident("deprecated"));
        is_deprecated.then(|| quote!(#[allow(deprecated)]))
    }

    /// The parameters, without `self`.
    pub fn parameters(&self) -> impl Iterator<Item = &PatType> {
        self.sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(parameter) => Some(parameter),
            FnArg::Receiver(_) => None,
        })
    }

    pub fn return_type(&self) -> Option<&Type> {
        if let ReturnType::Type(_, ty) = &self.sig.output { Some(ty) } else { None }
    }

    /// Checks that the runtime can call the function. `noun` is the word for the function in error
    /// messages, such as "tool".
    pub fn validate(&self, noun: &str, errors: &mut Errors) -> Expansion {
        let sig = &self.sig;
        let types = self.parameters().map(|parameter| &*parameter.ty).chain(self.return_type());
        let types: Vec<_> = types.map(ToTokens::to_token_stream).collect();
        let mentioning = |name| types.iter().filter(move |ty| types::mentions((*ty).clone(), name));

        // A macro cannot see an enclosing `impl` block. It can only infer the block from `self` or
        // `Self` in the signature.
        let at_start = errors.count();
        if self.owner.is_some() {
            let is_shared =
                |kind: &ReceiverKind| matches!(kind, ReceiverKind::Reference(_, _, None));
            if let Some(receiver) = sig.receiver().filter(|it| !is_shared(&it.kind)) {
                errors.at(receiver, "calls share the state, so write `&self`; keep what changes in a `Mutex` or an atomic");
            }
        } else if noun == "tool"
            && (sig.receiver().is_some() || mentioning("Self").next().is_some())
        {
            errors.at(&sig.ident, UNMARKED_BLOCK);
        } else if let Some(receiver) = sig.receiver() {
            errors.at(receiver, format!("a {noun} cannot take `self`; make it a free function, and pass the value as state"));
        } else if mentioning("Self").next().is_some() {
            errors
                .at(&sig.ident, format!("a {noun} is a free function; move it out of the `impl`"));
        }
        let is_in_impl = self.owner.is_none() && errors.count() > at_start;

        if let Safety::Unsafe(keyword) = &sig.safety {
            errors.at(keyword, format!("a {noun} cannot be `unsafe`, since no caller could uphold its contract; remove `unsafe`"));
        }
        if sig.generics.lifetimes().count() < sig.generics.params.len() {
            errors.at(
                &sig.generics,
                format!(
                    "a {noun} has one definition, so it cannot be generic; write concrete types"
                ),
            );
        }
        for ty in mentioning("impl") {
            errors.at(ty, format!("a {noun} has one definition, so it cannot use `impl Trait`; write a concrete type"));
        }

        if is_in_impl {
            Expansion::Nothing
        } else if errors.count() > at_start {
            Expansion::WithoutCall
        } else {
            Expansion::Full
        }
    }

    /// Expands `ty` for use outside the function. Returns `None` if the type is generic.
    pub fn concrete_type(&self, ty: &Type) -> Option<TokenStream> {
        let (ty, generics) = (ty.to_token_stream(), &self.sig.generics);
        let names = generics.type_params().map(|it| &it.ident);
        let mut names = names.chain(generics.const_params().map(|it| &it.ident));
        if types::mentions(ty.clone(), "impl") || names.any(|it| types::mentions(ty.clone(), it)) {
            return None;
        }
        Some(if generics.params.is_empty() { ty } else { types::elide_lifetimes(ty) })
    }

    /// Expands to a `Step` that calls the function and passes its result to `finish`.
    pub fn call(
        &self,
        tool: &TokenStream,
        arguments: &TokenStream,
        finish: &TokenStream,
    ) -> TokenStream {
        let name = &self.sig.ident;
        let owner = self.owner.as_ref().map(|_| quote::quote_spanned!(name.span()=> Self::));
        let call = quote::quote_spanned!(name.span()=> #owner #name(#arguments));
        if self.sig.asyncness.is_some() {
            quote!(#tool::__private::Step::pending(#call, #finish))
        } else {
            let finished = types::call(finish, &call);
            quote!(#tool::__private::Step::Ready(#finished))
        }
    }
}

/// Expands to an entry of the runtime's distributed slice `slice`: a struct `spec` with `fields`.
pub fn register(tool: &TokenStream, slice: &str, spec: &str, fields: &TokenStream) -> TokenStream {
    let entry = entry(tool, slice, spec, fields, None);
    quote!(const _: () = { #entry };)
}

/// Like [`register`], for a function that may be a method.
pub fn register_tool(tool: &TokenStream, function: &Function, fields: &TokenStream) -> TokenStream {
    let entry = entry(tool, "TOOLS", "ToolSpec", fields, function.owner.as_ref());
    // A tool that is not indented, as most are not, is assumed to be outside an `impl` block and
    // skips the check below.
    if function.owner.is_some() || proc_macro::Span::call_site().column() == 1 {
        return quote!(const _: () = { #entry };);
    }
    // A signature without `Self` does not show whether the function is in an `impl` block, so the
    // generated code tests for that. Outside a block, `probe` in the pattern names the constant,
    // which is `false` and does not match. Inside a block, the constant is not in scope by its bare
    // name, so `probe` is a new binding that matches, and compilation fails with our message.
    let name = &function.sig.ident;
    let probe =
        quote::format_ident!("__TOOL_{}", name.unraw(), span = proc_macro2::Span::call_site());
    let fail = quote::quote_spanned!(name.span()=> ::core::panic!(#UNMARKED_BLOCK));
    quote! {
        const #probe: ::core::primitive::bool = {
            const _: () = if let (#probe, 0) = (true, 0) { #fail };
            #entry
            false
        };
    }
}

fn entry(
    tool: &TokenStream,
    slice: &str,
    spec: &str,
    fields: &TokenStream,
    owner: Option<&TokenStream>,
) -> TokenStream {
    let (slice, spec) = (quote::format_ident!("{slice}"), quote::format_ident!("{spec}"));
    let spec = quote!(#tool::__private::#spec);
    // The value is a separate constant, so that linkme's macros do not spend time parsing it.
    let constant = quote! {
        const __SPEC: #spec = #spec { location: ::core::panic::Location::caller(), #fields };
    };
    let (items, value) = match owner {
        // Within an impl, `Self` keeps its meaning in the method's types and options.
        Some(owner) => (
            quote!(trait __Method { const __SPEC: #spec; } impl __Method for #owner { #constant }),
            quote!(<#owner as __Method>::__SPEC),
        ),
        None => (constant, quote!(__SPEC)),
    };
    quote! {
        #items

        #[#tool::__private::linkme::distributed_slice(#tool::__private::#slice)]
        #[linkme(crate = #tool::__private::linkme)]
        static __ENTRY: #spec = #value;
    }
}

/// Expands to `Some(value)` or `None`.
pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
