//! Doc comments, which become descriptions.
//!
//! The macros emit a doc comment whole, and the runtime splits it into sections. The macros only
//! check that the required sections are present.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Meta};
use tool_rules::docs::{description, returns};

use crate::options::as_string;

/// The doc comment of a function, a parameter, a field or a variant. It expands to a `&str`.
pub struct Docs<'a> {
    /// The value of each `#[doc = ..]` attribute.
    parts: Vec<&'a Expr>,
    /// The whole text, or `None` if a part is a macro call such as `include_str!(..)`. In that case
    /// `Builder::build` checks the sections instead.
    text: Option<String>,
}

/// Returns the value of a `#[doc = ..]` attribute, or `None` for any other attribute.
pub fn doc_value(attr: &Attribute) -> Option<&Expr> {
    match &attr.meta {
        Meta::NameValue(meta) if meta.path.is_ident("doc") => Some(&meta.value),
        _ => None,
    }
}

impl<'a> Docs<'a> {
    pub fn parse(attrs: &'a [Attribute]) -> Self {
        let parts: Vec<_> = attrs.iter().filter_map(doc_value).collect();
        let lines: Option<Vec<_>> =
            parts.iter().map(|part| Some(as_string(part)?.value())).collect();
        Self { parts, text: lines.map(|lines| lines.join("\n")) }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn lacks_description(&self) -> bool {
        self.text.as_ref().is_some_and(|text| description(text).is_empty())
    }

    pub fn lacks_returns_section(&self) -> bool {
        self.text.as_ref().is_some_and(|text| returns(text).is_empty())
    }
}

impl ToTokens for Docs<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if let Some(text) = &self.text {
            return text.to_tokens(tokens);
        }
        // Lines from an included file do not start with the space that follows `///`. Removing that
        // space from the other lines gives all the lines the same indentation.
        let parts = self.parts.iter().map(|part| match as_string(part).map(syn::LitStr::value) {
            Some(line) => line.strip_prefix(' ').unwrap_or(&line).to_token_stream(),
            None => part.to_token_stream(),
        });
        tokens.extend(quote!(::core::concat!(#(#parts, "\n"),*)));
    }
}
