//! Inspects the user's types, and refers to them in generated code.
//!
//! The compiler reports an unmet trait bound once for each distinct span. Every generated use of a
//! type therefore gets exactly the span where the user wrote it, so one wrong type is one error.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Type;

use crate::errors::Errors;

/// A type with the trait through which it is used: the `T as Trait` of a qualified path.
pub struct Qualified<'a> {
    pub ty: TokenStream,
    /// The path of the `tool` crate.
    pub tool: &'a TokenStream,
    /// The path of the trait within that crate.
    trait_path: TokenStream,
}

impl<'a> Qualified<'a> {
    pub fn new(ty: TokenStream, tool: &'a TokenStream, trait_path: TokenStream) -> Self {
        Self { ty, tool, trait_path }
    }

    /// Expands to `<T as Trait>::name`, with the span of `T`.
    pub fn item(&self, name: &str) -> TokenStream {
        let Self { ty, tool, trait_path } = self;
        path_at(ty, &quote!(#ty as #tool::#trait_path), name)
    }

    /// Like [`item`](Self::item), but with the macro's span. Use this to call a trait function on a
    /// parameter's type. If the path had the span of a `&mut T` parameter, the compiler would
    /// suggest `&mut &mut T` instead of showing our advice.
    pub fn callee(&self, name: &str) -> TokenStream {
        let (Self { ty, tool, trait_path }, name) = (self, Ident::new(name, Span::call_site()));
        quote!(<#ty as #tool::#trait_path>::#name)
    }
}

/// Expands to `<inner>::name`, with a span that starts and ends where `place` does.
pub fn path_at(place: &TokenStream, inner: &TokenStream, name: &str) -> TokenStream {
    let mut spans = place.clone().into_iter().map(|token| token.span());
    let start = spans.next().unwrap_or_else(Span::call_site);
    let name = Ident::new(name, spans.last().unwrap_or(start));
    quote_spanned!(start=> <#inner>::#name)
}

/// Expands to `function(argument)`, with a span that ends where `function` does.
pub fn call(function: &TokenStream, argument: &TokenStream) -> TokenStream {
    let end = function.clone().into_iter().last().map_or_else(Span::call_site, |last| last.span());
    quote_spanned!(end=> #function(#argument))
}

/// Expands to another path for `ty`, such that an unmet bound on it is reported at `span`.
pub fn respan(tool: &TokenStream, ty: &TokenStream, span: Span) -> TokenStream {
    let inner = quote!([#ty] as #tool::__private::Listed);
    quote_spanned!(span=> <#inner>::Item)
}

/// Expands to an `Opt` that has no effect, and compiles only if `ty` implements the marker trait.
pub fn assert_marker(tool: &TokenStream, ty: &TokenStream, marker: &str) -> TokenStream {
    let marker = Ident::new(marker, Span::call_site());
    quote!(#tool::__private::Opt::Fits(<#ty as #tool::__private::#marker>::FITS))
}

/// Creates the name of a generated variable, which the user's code cannot refer to.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Whether any token, at any depth, passes `test`. The test also receives the following token.
fn any_token(tokens: TokenStream, test: &dyn Fn(&TokenTree, Option<&TokenTree>) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => any_token(group.stream(), test),
        _ => test(token, tokens.get(at + 1)),
    })
}

/// Whether the type contains the identifier `name`.
pub fn mentions(ty: TokenStream, name: &(impl ToString + ?Sized)) -> bool {
    let name = name.to_string();
    any_token(ty, &|token, _| matches!(token, TokenTree::Ident(it) if *it == name))
}

/// Whether the type has a reference or a lifetime that is not `'static`.
pub fn borrows(ty: TokenStream) -> bool {
    any_token(ty, &|token, next| match next {
        Some(TokenTree::Ident(name)) if is_punct(token, '\'') => name != "static",
        _ => is_punct(token, '&') && !next.is_some_and(|next| is_punct(next, '\'')),
    })
}

/// Replaces each lifetime except `'static` with `'_`, so that `ty` can be named outside its function.
pub fn elide_lifetimes(ty: TokenStream) -> TokenStream {
    let mut is_lifetime = false;
    let elided = ty.into_iter().map(|token| {
        let follows_quote = std::mem::replace(&mut is_lifetime, is_punct(&token, '\''));
        match token {
            TokenTree::Ident(name) if follows_quote && name != "static" => {
                Ident::new("_", name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut elided = Group::new(group.delimiter(), elide_lifetimes(group.stream()));
                elided.set_span(group.span());
                elided.into()
            }
            other => other,
        }
    });
    elided.collect()
}

fn is_punct(token: &TokenTree, char: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == char)
}

/// Whether `ty` is a tuple other than `()`.
pub fn is_tuple(mut ty: &Type) -> bool {
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    matches!(ty, Type::Tuple(tuple) if !tuple.elems.is_empty())
}

/// Reports a tuple, which cannot be an input or an output.
pub fn reject_tuple(ty: &Type, errors: &mut Errors) {
    if is_tuple(ty) {
        errors.at(ty, "a tuple's parts have no names or descriptions; write a struct with a documented field for each");
    }
}
