//! The user's types, as generated code speaks of them.
//!
//! The compiler reports an unmet bound once for each place. Every use of a type is therefore placed
//! exactly where the user wrote it, which makes one error of one wrong type.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Type;

use crate::errors::Errors;

/// A type, and the trait through which it is used.
pub struct Qualified {
    pub ty: TokenStream,
    tool: TokenStream,
    of_trait: TokenStream,
}

impl Qualified {
    /// `of_trait` is a path within `tool`.
    pub fn new(ty: TokenStream, tool: &TokenStream, of_trait: TokenStream) -> Self {
        Self { ty, tool: tool.clone(), of_trait }
    }

    /// `<T as Trait>::name`
    pub fn item(&self, name: &str) -> TokenStream {
        let Self { ty, tool, of_trait } = self;
        over(ty, &quote!(#ty as #tool::#of_trait), name)
    }

    /// The same, for a function to call on a parameter's type. Were the path placed on a
    /// `&mut T`, the compiler would suggest `&mut &mut T` in place of our advice.
    pub fn callee(&self, name: &str) -> TokenStream {
        let (Self { ty, tool, of_trait }, name) = (self, Ident::new(name, Span::call_site()));
        quote!(<#ty as #tool::#of_trait>::#name)
    }
}

/// `<inner>::name`, starting and ending where `place` does.
pub fn over(place: &TokenStream, inner: &TokenStream, name: &str) -> TokenStream {
    let mut spans = place.clone().into_iter().map(|token| token.span());
    let start = spans.next().unwrap_or_else(Span::call_site);
    let name = Ident::new(name, spans.last().unwrap_or(start));
    quote_spanned!(start=> <#inner>::#name)
}

/// `function(argument)`, ending where `function` does.
pub fn call(function: &TokenStream, argument: &TokenStream) -> TokenStream {
    let end = function.clone().into_iter().last().map_or_else(Span::call_site, |last| last.span());
    quote_spanned!(end=> #function(#argument))
}

/// `ty` again, but such that a bound asked of it is reported at `span`.
pub fn placed(tool: &TokenStream, ty: &TokenStream, span: Span) -> TokenStream {
    let inner = quote!([#ty] as #tool::__private::Listed);
    quote_spanned!(span=> <#inner>::Item)
}

/// Whether any token of `tokens`, at any depth, passes `test`, which also sees the next one.
fn any_token(tokens: TokenStream, test: &dyn Fn(&TokenTree, Option<&TokenTree>) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => any_token(group.stream(), test),
        _ => test(token, tokens.get(at + 1)),
    })
}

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

/// `ty` with `'_` for each lifetime but `'static`, so that it can be named outside its function.
pub fn elide(ty: TokenStream) -> TokenStream {
    let mut is_lifetime = false;
    let elided = ty.into_iter().map(|token| {
        let follows_quote = std::mem::replace(&mut is_lifetime, is_punct(&token, '\''));
        match token {
            TokenTree::Ident(name) if follows_quote && name != "static" => {
                Ident::new("_", name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut elided = Group::new(group.delimiter(), elide(group.stream()));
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

/// Refuses a tuple, whose parts could have no names or descriptions.
pub fn is_usable(mut ty: &Type, errors: &mut Errors) -> bool {
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    let is_tuple = matches!(ty, Type::Tuple(tuple) if !tuple.elems.is_empty());
    if is_tuple {
        errors.at(ty, "a tuple's parts have no names or descriptions; write a struct with a documented field for each");
    }
    !is_tuple
}
