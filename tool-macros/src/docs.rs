//! Doc comments. The runtime cuts them into sections; here they are only checked for being there.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Meta};

use crate::options::string;

pub struct Docs {
    parts: Vec<Expr>,
    /// `None` if a part such as `include_str!(..)` cannot be read yet; `build` checks those.
    text: Option<String>,
}

pub fn is_doc(attr: &Attribute) -> bool {
    attr.path().is_ident("doc") && matches!(attr.meta, Meta::NameValue(_))
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ').map(str::trim)
}

impl Docs {
    pub fn of(attrs: &[Attribute]) -> Self {
        let docs = attrs.iter().filter(|attr| is_doc(attr));
        let parts: Vec<_> = docs
            .filter_map(|attr| Some(attr.meta.require_name_value().ok()?.value.clone()))
            .collect();
        let lines: Option<Vec<_>> = parts.iter().map(|part| Some(string(part)?.value())).collect();
        Self { parts, text: lines.map(|lines| lines.join("\n")) }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn lack_description(&self) -> bool {
        self.lack(|_| true)
    }

    pub fn lack_returns(&self) -> bool {
        let is_returns = |title: &str| title.eq_ignore_ascii_case("returns");
        self.lack(|lines| lines.filter_map(heading).any(is_returns))
    }

    /// Whether no text follows the place that `seek` skips to.
    fn lack(&self, seek: impl FnOnce(&mut dyn Iterator<Item = &str>) -> bool) -> bool {
        self.text.as_ref().is_some_and(|text| {
            let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            !seek(&mut lines) || lines.next().is_none_or(|line| heading(line).is_some())
        })
    }
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if let Some(text) = &self.text {
            return text.to_tokens(tokens);
        }
        // A file's lines lack the space that follows `///`, so the others lose it too.
        let parts = self.parts.iter().map(|part| match string(part).map(syn::LitStr::value) {
            Some(line) => line.strip_prefix(' ').unwrap_or(&line).to_token_stream(),
            None => part.to_token_stream(),
        });
        tokens.extend(quote!(::core::concat!(#(#parts, "\n"),*)));
    }
}
