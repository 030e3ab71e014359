//! Parses the comma-separated options of an attribute.
//!
//! A macro declares the options that it accepts as a struct, with [`declare_options!`].
//! [`OptionList::parse`] splits the attribute and reports unknown and repeated names. The struct's
//! `parse` then converts each option to its field's type, through [`FromOption`].

use std::fmt;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitStr, Meta, Result, Token};

use crate::errors::Errors;

/// Declares a struct of options. Each field is `name: Type = "example value"`, or `name: Flag`.
macro_rules! declare_options {
    ($(#[$doc:meta])* $vis:vis struct $options:ident {
        $($name:ident: $ty:ty $(= $example:literal)?,)*
    }) => {
        $(#[$doc])*
        $vis struct $options {
            $($vis $name: Option<$crate::options::Keyed<$ty>>,)*
        }

        impl $options {
            $vis const DECLARED: &[$crate::options::Declaration] = &[$(
                $crate::options::Declaration::new(stringify!($name), concat!($(" = ", $example)?))
            ),*];

            fn parse(list: &$crate::options::OptionList, errors: &mut $crate::errors::Errors) -> Self {
                Self { $($name: list.get(stringify!($name), errors),)* }
            }
        }
    };
}
pub(crate) use declare_options;

/// An option that an attribute accepts. It displays as an example, such as `min = 1`.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    /// What follows the name in the example. This is empty for a flag.
    arguments: &'static str,
}

impl Declaration {
    pub const fn new(name: &'static str, arguments: &'static str) -> Self {
        Self { name, arguments }
    }

    pub fn find(declared: &[Self], name: &str) -> Option<Self> {
        declared.iter().find(|declaration| declaration.name == name).copied()
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.arguments)
    }
}

/// A type that an option's value can be parsed into.
pub trait FromOption: Sized {
    fn from_option(option: &RawOption) -> Result<Self>;
}

/// An option's parsed value, with the option's name. Errors about the option point at the name.
pub struct Keyed<T> {
    pub key: Ident,
    pub value: T,
}

impl<T: ToTokens> ToTokens for Keyed<T> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.value.to_tokens(tokens);
    }
}

/// The options of one attribute that are declared, syntactically valid and not repeated.
pub struct OptionList {
    pub options: Vec<RawOption>,
    source: TokenStream,
}

impl OptionList {
    /// Parses `source` and reports invalid options. `reject` returns the error message for a name
    /// that is not allowed here, whether or not it is declared. Any other undeclared name gets a
    /// spelling suggestion.
    pub fn parse(
        source: TokenStream,
        declared: &[Declaration],
        reject: &dyn Fn(&str) -> Option<String>,
        errors: &mut Errors,
    ) -> Self {
        let mut options = Vec::<RawOption>::new();
        for option in split(source.clone(), declared, errors) {
            let RawOption { key, name, .. } = &option;
            if let Some(message) = reject(name) {
                errors.at(key, message);
            } else if option.declaration.is_none() {
                let names = declared.iter().map(|it| it.name).filter(|it| reject(it).is_none());
                let advice = suggest(name, &names.collect::<Vec<_>>());
                errors.at(key, format!("unknown option `{name}`; {advice}"));
            } else if options.iter().any(|earlier| earlier.name == *name) {
                errors.at(key, format!("`{name}` is given twice; remove one"));
            } else {
                options.push(option);
            }
        }
        Self { options, source }
    }

    /// Parses the option called `name`. Returns `None` if it is absent or its value is invalid.
    pub fn get<T: FromOption>(&self, name: &str, errors: &mut Errors) -> Option<Keyed<T>> {
        let option = self.options.iter().find(|option| option.name == name)?;
        Some(Keyed { value: errors.ok(T::from_option(option))?, key: option.key.clone() })
    }

    /// Whether the attribute contains `name`, even as a rejected option. Validation uses this to
    /// avoid reporting one mistake twice.
    pub fn mentions(&self, name: &str) -> bool {
        let mut tokens = self.source.clone().into_iter();
        tokens.any(|token| matches!(token, TokenTree::Ident(ident) if ident == name))
    }
}

/// One option, before its value has been given a type.
pub struct RawOption {
    pub key: Ident,
    pub name: String,
    pub form: Form,
    declaration: Option<Declaration>,
}

/// What follows an option's name.
pub enum Form {
    /// `name`
    Flag,
    /// `name = value`
    Value(Box<Expr>),
    /// `name(..)`
    List(TokenStream),
}

impl RawOption {
    /// The error for a value of the wrong form, which shows how to write the option.
    pub fn malformed(&self) -> Error {
        let name = &self.name;
        let message = match self.declaration.filter(|it| !it.arguments.is_empty()) {
            Some(example) => format!("write `{name}` like this: `{example}`"),
            None => format!("`{name}` takes no value; write it alone, or leave it out"),
        };
        match &self.form {
            Form::Value(value) => Error::new_spanned(value, message),
            _ => Error::new_spanned(&self.key, message),
        }
    }

    pub fn value(&self) -> Result<&Expr> {
        if let Form::Value(value) = &self.form { Ok(value) } else { Err(self.malformed()) }
    }

    /// Returns the option's value. A literal must pass `accepts`. Any other expression is allowed,
    /// because the compiler will check its type.
    pub fn constant(&self, accepts: fn(&Lit) -> bool) -> Result<&Expr> {
        let value = self.value()?;
        if as_literal(value).is_none_or(accepts) { Ok(value) } else { Err(self.malformed()) }
    }

    pub fn string(&self) -> Result<&LitStr> {
        as_string(self.value()?).ok_or_else(|| self.malformed())
    }

    /// Looks up the option's string in a table of allowed values.
    pub fn one_of<T: Copy>(&self, allowed: &[(&str, T)]) -> Result<T> {
        let string = self.string()?;
        let (name, value) = (&self.name, string.value());
        allowed.iter().find(|(text, _)| *text == value).map(|(_, found)| *found).ok_or_else(|| {
            let advice = suggest(&value, &allowed.iter().map(|it| it.0).collect::<Vec<_>>());
            Error::new_spanned(string, format!("`{name}` cannot be `{value}`; {advice}"))
        })
    }
}

/// Joins the contents of every `#[name(..)]` in `attrs`.
pub fn attribute_tokens(attrs: &[Attribute], name: &str, errors: &mut Errors) -> TokenStream {
    let mut tokens = TokenStream::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::List(list) => tokens.extend([list.tokens.clone(), quote!(,)]),
            other => errors.at(other, format!("write the options in parentheses: `#[{name}(..)]`")),
        }
    }
    tokens
}

/// Splits `tokens` into options, declared or not. After a syntax error, parsing resumes at the next
/// comma.
pub fn split(tokens: TokenStream, declared: &[Declaration], errors: &mut Errors) -> Vec<RawOption> {
    let mut options = Vec::new();
    if tokens.is_empty() {
        return options;
    }
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            if input.parse::<Option<Token![,]>>()?.is_some() {
                continue;
            }
            let fork = input.fork();
            if let Ok(option) = parse_one(&fork, declared) {
                input.advance_to(&fork);
                options.push(option);
                if let Some((next, _)) = input.cursor().ident() {
                    errors.at(next, "put a comma before this option");
                }
                continue;
            }
            let mut skipped = Vec::<TokenTree>::new();
            while !input.is_empty() && !input.peek(Token![,]) {
                skipped.push(input.parse()?);
            }
            let example = Declaration::find(declared, &skipped[0].to_string())
                .or(declared.first().copied())
                .unwrap_or(Declaration::new("name", " = value"));
            let message = format!("malformed option; write it like `{example}`");
            errors.at(TokenStream::from_iter(skipped), message);
        }
        Ok(())
    };
    let result = parser.parse2(tokens);
    errors.ok(result);
    options
}

fn parse_one(input: ParseStream<'_>, declared: &[Declaration]) -> Result<RawOption> {
    let key = Ident::parse_any(input)?;
    let form = if input.parse::<Option<Token![=]>>()?.is_some() {
        Form::Value(input.parse()?)
    } else if input.peek(syn::token::Paren) {
        let content;
        syn::parenthesized!(content in input);
        Form::List(content.parse()?)
    } else {
        Form::Flag
    };
    // If another option follows directly, this one is valid and only the comma is missing.
    let next = input.cursor().ident();
    let lacks_comma = next.is_some_and(|(next, _)| declared.iter().any(|it| next == it.name));
    if !input.is_empty() && !input.peek(Token![,]) && !lacks_comma {
        return Err(input.error("expected a comma"));
    }
    let name = key.to_string();
    Ok(RawOption { declaration: Declaration::find(declared, &name), key, name, form })
}

/// Suggests the name in `known` that is closest to `name`, or lists them all if none is close.
pub fn suggest(name: &str, known: &[&str]) -> String {
    let similarity =
        |known: &str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase());
    let closest = known.iter().max_by(|left, right| similarity(left).total_cmp(&similarity(right)));
    match closest.filter(|closest| similarity(closest) > 0.8) {
        Some(closest) => format!("did you mean `{closest}`?"),
        None => format!("write one of `{}`", known.join("`, `")),
    }
}

/// Removes the invisible group that `macro_rules!` puts around an expression.
pub fn ungroup(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}

pub fn as_literal(expr: &Expr) -> Option<&Lit> {
    if let Expr::Lit(ExprLit { lit, .. }) = ungroup(expr) { Some(lit) } else { None }
}

pub fn as_string(expr: &Expr) -> Option<&LitStr> {
    if let Lit::Str(string) = as_literal(expr)? { Some(string) } else { None }
}
