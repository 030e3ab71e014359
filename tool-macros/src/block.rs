//! An `impl` block that has `#[tool]`, split into the methods that also have `#[tool]` (the marked
//! methods) and everything else.
//!
//! As with a free function, only the header and the signatures are parsed.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, Meta, Token, Type, token};

use crate::errors::Errors;
use crate::function::Function;

pub struct Block {
    attrs: Vec<Attribute>,
    keyword: Token![impl],
    generics: Generics,
    /// The type after `impl`. In an implementation of a trait, this is the trait.
    self_type: Type,
    /// The tokens before the braces: `for Type`, or a `where` clause.
    rest: TokenStream,
    braces: token::Brace,
    items: Vec<Item>,
}

enum Item {
    /// A method, and the `#[tool]` attribute that was removed from it.
    Marked(Box<(Attribute, Function)>),
    Other(TokenStream),
}

impl Parse for Block {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let (keyword, generics, self_type) = (input.parse()?, input.parse()?, input.parse()?);
        let mut rest = TokenStream::new();
        while !input.peek(token::Brace) {
            rest.extend([input.parse::<TokenTree>()?]);
        }
        let content;
        let braces = syn::braced!(content in input);
        let inner_attrs = content.call(Attribute::parse_inner)?;
        let mut items = vec![Item::Other(quote!(#(#inner_attrs)*))];
        while !content.is_empty() {
            items.push(content.parse()?);
        }
        Ok(Self { attrs, keyword, generics, self_type, rest, braces, items })
    }
}

impl Parse for Item {
    /// Parses a marked method whole. Any other item is passed on one token at a time.
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attrs = input.call(Attribute::parse_outer)?;
        let is_mark =
            |it: &Attribute| it.path().segments.last().is_some_and(|it| it.ident == "tool");
        if let Some(position) = attrs.iter().position(is_mark)
            && let Ok(mut function) = input.fork().parse::<Function>()
        {
            input.parse::<Function>()?;
            let mark = attrs.remove(position);
            function.attrs = attrs;
            return Ok(Self::Marked(Box::new((mark, function))));
        }
        let token: TokenTree = input.parse()?;
        Ok(Self::Other(quote!(#(#attrs)* #token)))
    }
}

impl Block {
    /// Emits the block, followed by the registration that `expand` returns for each marked method.
    /// `expand` receives the options in the method's attribute.
    pub fn expand(
        self,
        errors: &mut Errors,
        expand: impl Fn(TokenStream, &mut Function, &mut Errors) -> Option<TokenStream>,
    ) -> TokenStream {
        let is_valid = self.validate(errors);
        let Self { attrs, keyword, generics, self_type, rest, braces, items } = self;
        let (mut body, mut registrations) = (TokenStream::new(), TokenStream::new());
        for item in items {
            let (mark, mut function) = match item {
                Item::Marked(marked) => *marked,
                Item::Other(tokens) => {
                    body.extend(tokens);
                    continue;
                }
            };
            let options = match mark.meta {
                Meta::Path(_) => TokenStream::new(),
                Meta::List(list) => list.tokens,
                Meta::NameValue(other) => {
                    errors.at(other, "write the options in parentheses: `#[tool(..)]`");
                    TokenStream::new()
                }
            };
            function.owner = Some(self_type.to_token_stream());
            if let Some(registration) = expand(options, &mut function, errors).filter(|_| is_valid)
            {
                // The compiler has not yet evaluated a `#[cfg]` within the block.
                let cfgs = function.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
                let allow = function.allow_deprecated();
                registrations.extend(quote!(#(#cfgs)* #allow #registration));
            }
            function.to_tokens(&mut body);
        }
        let mut body = Group::new(Delimiter::Brace, body);
        body.set_span(braces.span.join());
        quote!(#(#attrs)* #keyword #generics #self_type #rest #body #registrations)
    }

    /// Returns whether the block's methods can be registered.
    fn validate(&self, errors: &mut Errors) -> bool {
        let at_start = errors.count();
        if self.rest.clone().into_iter().next().is_some_and(|it| it.to_string() == "for") {
            errors.at(&self.self_type, "a trait's methods cannot be tools; write the tools in a block of the form `impl Type`, and call the trait from there");
        } else if !self.generics.params.is_empty() {
            errors.at(&self.generics, "a tool has one definition, so its `impl` block cannot be generic; write concrete types");
        } else if !self.items.iter().any(|item| matches!(item, Item::Marked(_))) {
            errors.at(
                &self.self_type,
                "this block has no tools; write `#[tool]` on each method that is one",
            );
        }
        errors.count() == at_start
    }
}
