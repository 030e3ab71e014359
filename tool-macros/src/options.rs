//! The comma-separated options of an attribute.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Token};

use crate::errors::Errors;

/// An option is declared by an example of it, such as `min = 1`, which errors quote.
pub type Example = &'static str;

pub const CRATE: Example = "crate = path::to::tool";

pub struct Opt {
    pub key: Ident,
    pub name: String,
    pub form: Form,
    example: Example,
}

pub enum Form {
    Flag,
    Value(Box<Expr>),
    List(TokenStream),
}

fn name_of(example: Example) -> &'static str {
    example.split([' ', '(']).next().unwrap_or(example)
}

/// The tokens within each `#[name(..)]`, joined.
pub fn of_attributes(attrs: &[Attribute], name: &str, errors: &mut Errors) -> TokenStream {
    let mut tokens = TokenStream::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::List(list) => tokens.extend([list.tokens.clone(), quote!(,)]),
            other => errors.at(other, format!("write the options in parentheses: `#[{name}(..)]`")),
        }
    }
    tokens
}

/// The well-formed options, whatever their names.
pub fn split(tokens: TokenStream, known: &[Example], errors: &mut Errors) -> Vec<Opt> {
    let mut options = Vec::new();
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            if input.parse::<Option<Token![,]>>()?.is_some() {
                continue;
            }
            let fork = input.fork();
            if let Ok(option) = parse_one(&fork, known) {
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
            let name = skipped[0].to_string();
            let meant = known.iter().find(|example| name_of(example) == name).or(known.first());
            let message =
                format!("malformed option; write it like `{}`", meant.unwrap_or(&"name = value"));
            errors.at(TokenStream::from_iter(skipped), message);
        }
        Ok(())
    };
    if let Err(error) = parser.parse2(tokens) {
        errors.push(error);
    }
    options
}

fn parse_one(input: ParseStream<'_>, known: &[Example]) -> syn::Result<Opt> {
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
    let lacks_comma =
        input.cursor().ident().is_some_and(|(next, _)| is_among(&next.to_string(), known));
    if !input.is_empty() && !input.peek(Token![,]) && !lacks_comma {
        return Err(input.error("expected a comma"));
    }
    let name = key.to_string();
    let example = known.iter().find(|example| name_of(example) == name).copied();
    Ok(Opt { key, name, form, example: example.unwrap_or_default() })
}

/// The options that are well-formed, among `known`, and not repeated. `hint` may explain a name
/// that is known elsewhere.
pub fn parse(
    tokens: TokenStream,
    known: &[Example],
    hint: &dyn Fn(&str) -> Option<String>,
    errors: &mut Errors,
) -> Vec<Opt> {
    let mut options = Vec::<Opt>::new();
    for option in split(tokens, known, errors) {
        let name = &option.name;
        if option.example.is_empty() {
            let unknown = || {
                format!(
                    "unknown option `{name}`; {}",
                    advise(name, known.iter().map(|it| name_of(it)))
                )
            };
            errors.at(&option.key, hint(name).unwrap_or_else(unknown));
        } else if options.iter().any(|earlier| earlier.name == *name) {
            errors.at(&option.key, format!("`{name}` is given twice; remove one"));
        } else {
            options.push(option);
        }
    }
    options
}

/// Whether one of the options, known or not, has this name.
pub fn names(tokens: &TokenStream, name: &str) -> bool {
    tokens.clone().into_iter().any(|token| matches!(token, TokenTree::Ident(it) if it == name))
}

pub fn is_among(name: &str, known: &[Example]) -> bool {
    known.iter().any(|example| name_of(example) == name)
}

/// The nearest of `known`, or all of them.
pub fn advise<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let likeness = |known: &&str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase());
    let nearest = known.clone().max_by(|left, right| likeness(left).total_cmp(&likeness(right)));
    match nearest.filter(|nearest| likeness(nearest) > 0.8) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("write one of `{}`", known.collect::<Vec<_>>().join("`, `")),
    }
}

/// `expr` without the invisible group that `macro_rules!` puts around it.
pub fn ungroup(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}

pub fn literal(expr: &Expr) -> Option<&Lit> {
    if let Expr::Lit(ExprLit { lit, .. }) = ungroup(expr) { Some(lit) } else { None }
}

pub fn string(expr: &Expr) -> Option<&LitStr> {
    if let Lit::Str(string) = literal(expr)? { Some(string) } else { None }
}

impl Opt {
    pub fn malformed<T>(&self, errors: &mut Errors) -> Option<T> {
        let Self { name, example, .. } = self;
        let message = if name == example {
            format!("`{name}` takes no value; write it alone, or leave it out")
        } else {
            format!("write `{name}` like this: `{example}`")
        };
        match &self.form {
            Form::Value(value) => errors.at(value, message),
            _ => errors.at(&self.key, message),
        }
        None
    }

    pub fn flag(&self, errors: &mut Errors) -> bool {
        matches!(self.form, Form::Flag) || self.malformed::<()>(errors).is_some()
    }

    pub fn value(&self, errors: &mut Errors) -> Option<&Expr> {
        match &self.form {
            Form::Value(value) => Some(value),
            _ => self.malformed(errors),
        }
    }

    /// A literal that passes `accepts`, or a constant, whose type the compiler checks.
    pub fn constant(&self, accepts: fn(&Lit) -> bool, errors: &mut Errors) -> Option<&Expr> {
        let value = self.value(errors)?;
        if literal(value).is_none_or(accepts) { Some(value) } else { self.malformed(errors) }
    }

    /// A string that is not blank, or a constant.
    pub fn text(&self, errors: &mut Errors) -> Option<&Expr> {
        self.constant(is_text, errors)
    }

    /// One such text, or several in brackets.
    pub fn texts(&self, errors: &mut Errors) -> Option<Vec<&Expr>> {
        let texts: Vec<_> = match ungroup(self.value(errors)?) {
            Expr::Array(array) => array.elems.iter().collect(),
            one => vec![one],
        };
        let are_texts = texts.iter().all(|text| literal(text).is_none_or(is_text));
        if are_texts && !texts.is_empty() { Some(texts) } else { self.malformed(errors) }
    }

    pub fn string(&self, errors: &mut Errors) -> Option<&LitStr> {
        string(self.value(errors)?).or_else(|| self.malformed(errors))
    }

    /// The second of the pair whose first is this option's string.
    pub fn one_of<T: Copy>(&self, pairs: &[(&str, T)], errors: &mut Errors) -> Option<T> {
        let string = self.string(errors)?;
        let (name, value) = (&self.name, string.value());
        let found = pairs.iter().find(|(known, _)| *known == value);
        if found.is_none() {
            let advice = advise(&value, pairs.iter().map(|(known, _)| *known));
            errors.at(string, format!("`{name}` cannot be `{value}`; {advice}"));
        }
        found.map(|(_, found)| *found)
    }

    /// The variant of `Operation` that this option names.
    pub fn operation(&self, errors: &mut Errors) -> Option<Ident> {
        let pairs = [
            ("explain", "Explain"),
            ("read", "Read"),
            ("transform", "Transform"),
            ("trigger", "Trigger"),
            ("write", "Write"),
        ];
        self.one_of(&pairs, errors).map(|variant| quote::format_ident!("{variant}"))
    }
}

fn is_text(literal: &Lit) -> bool {
    matches!(literal, Lit::Str(text) if !text.value().trim().is_empty())
}

/// The path of the `tool` crate.
pub fn crate_path(options: &[Opt], errors: &mut Errors) -> TokenStream {
    let given = options.iter().find(|option| option.name == "crate").and_then(|option| {
        let value = option.value(errors)?;
        let path = match string(value) {
            Some(string) => string.parse::<syn::Path>(),
            None => syn::parse2(ungroup(value).to_token_stream()),
        };
        path.ok().or_else(|| option.malformed(errors))
    });
    given.map_or_else(|| quote!(::tool), ToTokens::into_token_stream)
}
