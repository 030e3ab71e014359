//! The general-purpose types that options are declared with.
//!
//! Most of them accept a constant as well as a literal. The macro checks a literal, and the
//! compiler checks a constant's type where the expansion uses it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, Lit, Path, Result};

use crate::errors::Errors;
use crate::options::{
    Declaration, Form, FromOption, OptionList, RawOption, as_literal, as_string, ungroup,
};

/// An option without a value.
pub struct Flag;

impl FromOption for Flag {
    fn from_option(option: &RawOption) -> Result<Self> {
        if let Form::Flag = option.form { Ok(Self) } else { Err(option.malformed()) }
    }
}

/// Declares a type that holds an expression, given the test for the literals that it accepts.
macro_rules! expression {
    ($(#[$doc:meta])* $name:ident, $accepts:expr) => {
        $(#[$doc])*
        pub struct $name(pub Expr);

        impl FromOption for $name {
            fn from_option(option: &RawOption) -> Result<Self> {
                option.constant($accepts).cloned().map(Self)
            }
        }

        impl ToTokens for $name {
            fn to_tokens(&self, tokens: &mut TokenStream) {
                self.0.to_tokens(tokens);
            }
        }
    };
}

expression! {
    /// A string that is not blank, or a constant.
    Text, is_text
}

expression! {
    /// `true`, `false` or a constant.
    Boolean, |literal| matches!(literal, Lit::Bool(_))
}

expression! {
    /// An integer or a constant.
    Integer, |literal| matches!(literal, Lit::Int(_))
}

expression! {
    /// An expression of a type that has no literals, such as an enum.
    NonLiteral, |_| false
}

fn is_text(literal: &Lit) -> bool {
    matches!(literal, Lit::Str(text) if !text.value().trim().is_empty())
}

/// One [`Text`], or a non-empty array of them. It expands to a comma-separated list.
pub struct Texts(Vec<Expr>);

impl FromOption for Texts {
    fn from_option(option: &RawOption) -> Result<Self> {
        let texts: Vec<_> = match ungroup(option.value()?) {
            Expr::Array(array) => array.elems.iter().cloned().collect(),
            one => vec![one.clone()],
        };
        let are_texts = texts.iter().all(|text| as_literal(text).is_none_or(is_text));
        if are_texts && !texts.is_empty() { Ok(Self(texts)) } else { Err(option.malformed()) }
    }
}

impl ToTokens for Texts {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let texts = &self.0;
        tokens.extend(quote!(#(#texts),*));
    }
}

/// A variant of `tool::Operation`. It expands to the variant's name.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Explain,
    Read,
    Transform,
    Trigger,
    Write,
}

impl Operation {
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Explain | Self::Read | Self::Transform)
    }
}

impl FromOption for Operation {
    fn from_option(option: &RawOption) -> Result<Self> {
        option.one_of(&[
            ("explain", Self::Explain),
            ("read", Self::Read),
            ("transform", Self::Transform),
            ("trigger", Self::Trigger),
            ("write", Self::Write),
        ])
    }
}

impl ToTokens for Operation {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("{}", format!("{self:?}")).to_tokens(tokens);
    }
}

/// `"500ms"`, `"30s"`, `"5m"`, `"1h"`, or a constant `Duration`.
pub enum Duration {
    Millis(u64),
    Constant(Box<Expr>),
}

impl FromOption for Duration {
    fn from_option(option: &RawOption) -> Result<Self> {
        let value = option.constant(|literal| matches!(literal, Lit::Str(_)))?;
        let Some(text) = as_string(value).map(syn::LitStr::value) else {
            return Ok(Self::Constant(Box::new(value.clone())));
        };
        let units = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000)];
        let millis = units.iter().find_map(|(unit, millis)| {
            text.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(*millis).filter(|it| *it > 0)
        });
        millis.map(Self::Millis).ok_or_else(|| option.malformed())
    }
}

impl ToTokens for Duration {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Millis(millis) => {
                tokens.extend(quote!(::core::time::Duration::from_millis(#millis)));
            }
            Self::Constant(constant) => constant.to_tokens(tokens),
        }
    }
}

/// The path of the `tool` crate, which is `::tool` unless the `crate` option gives another.
///
/// `crate` is a keyword and cannot name a field in `declare_options!`, so this option is declared
/// and parsed separately.
pub struct CratePath(Option<Path>);

impl CratePath {
    pub const DECLARED: &[Declaration] = &[Declaration::new("crate", " = path::to::tool")];

    pub fn parse(list: &OptionList, errors: &mut Errors) -> Self {
        Self(list.get("crate", errors).map(|path| path.value))
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn expand(&self) -> TokenStream {
        self.0.as_ref().map_or_else(|| quote!(::tool), ToTokens::to_token_stream)
    }
}

/// A path, with or without quotes.
impl FromOption for Path {
    fn from_option(option: &RawOption) -> Result<Self> {
        let value = option.value()?;
        let path = match as_string(value) {
            Some(string) => string.parse(),
            None => syn::parse2(ungroup(value).to_token_stream()),
        };
        path.map_err(|_| option.malformed())
    }
}
