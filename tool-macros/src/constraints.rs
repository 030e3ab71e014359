//! The options that narrow a value, and the proofs that they fit its type.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit, UnOp};

use crate::errors::Errors;
use crate::options::{self, Example, Form, Opt};
use crate::{pattern, types};

pub const OPTIONS: &[Example] = &[
    "min = 1",
    "max = 10",
    "min_length = 1",
    "max_length = 80",
    "min_items = 1",
    "max_items = 5",
    r#"pattern = "^[a-z]+$""#,
    r#"format = "email""#,
    "each(max_length = 80)",
];

const FORMATS: [(&str, &str); 6] = [
    ("date", "Date"),
    ("date-time", "DateTime"),
    ("email", "Email"),
    ("uri", "Uri"),
    ("uuid", "Uuid"),
    ("text", "Text"),
];

/// Expressions of the type `Opt` for those of `options` that apply only to some types. `base` is
/// the type that the value travels as.
pub fn specs(
    tool: &TokenStream,
    base: &TokenStream,
    options: &[Opt],
    errors: &mut Errors,
) -> Vec<TokenStream> {
    let mut specs = Vec::new();
    let mut asked = Vec::<(&str, Span)>::new();
    for option in options {
        let (marker, variant) = match option.name.as_str() {
            "min" => ("Numeric", "Min"),
            "max" => ("Numeric", "Max"),
            "min_length" => ("Textual", "MinLength"),
            "max_length" => ("Textual", "MaxLength"),
            "pattern" => ("Textual", "Pattern"),
            "format" => ("Textual", "Format"),
            "min_items" => ("Listed", "MinItems"),
            "max_items" => ("Listed", "MaxItems"),
            "each" => ("Listed", "Each"),
            "access" => ("Entities", "Access"),
            "raw_ids" => ("Entities", "RawIds"),
            "skip_access_check" => ("Entities", "SkipAccessCheck"),
            _ => continue,
        };
        // `min` and `max` on a text are one mistake, shown at the first of them.
        let first = asked.iter().find(|(known, _)| *known == marker).map(|(_, span)| *span);
        let base = types::placed(tool, base, first.unwrap_or(option.key.span()));
        let Some(argument) = argument(tool, &base, option, errors) else { continue };
        if first.is_none() {
            asked.push((marker, option.key.span()));
            let marker = format_ident!("{marker}");
            specs.push(
                quote!(#tool::__private::Opt::Fits(<#base as #tool::__private::#marker>::FITS)),
            );
        }
        let variant = format_ident!("{variant}");
        specs.push(quote!(#tool::__private::Opt::#variant #argument));
    }
    for suffix in ["", "_length", "_items"] {
        check_order(options, suffix, errors);
    }
    specs
}

/// What follows the name of the option's variant.
fn argument(
    tool: &TokenStream,
    base: &TokenStream,
    option: &Opt,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let value = match option.name.as_str() {
        "raw_ids" | "skip_access_check" => return option.flag(errors).then(TokenStream::new),
        "access" => {
            let operation = option.operation(errors)?;
            quote!(#tool::Operation::#operation)
        }
        "min" | "max" => {
            bound(tool, option.constant(|it| matches!(it, Lit::Int(_) | Lit::Float(_)), errors)?)
        }
        "pattern" => {
            let pattern = option.text(errors)?;
            if let Some(Err(why)) = options::string(pattern).map(|it| pattern::check(&it.value())) {
                errors.at(pattern, why);
            }
            pattern.to_token_stream()
        }
        "format" => {
            let format = format_ident!("{}", option.one_of(&FORMATS, errors)?);
            quote!(#tool::definition::Format::#format)
        }
        "each" => {
            let Form::List(tokens) = &option.form else { return option.malformed(errors) };
            let options = options::parse(tokens.clone(), OPTIONS, &|_| None, errors);
            let item = types::over(base, &quote!(#base as #tool::__private::Listed), "Item");
            let specs = specs(tool, &item, &options, errors);
            quote!(&[#(#specs),*])
        }
        _ => {
            let count = option.constant(|it| matches!(it, Lit::Int(_)), errors)?;
            if float(count).is_some_and(|count| count < 0.0) {
                return option.malformed(errors);
            }
            match options::literal(count) {
                Some(literal) => literal.to_token_stream(),
                // Keeps our own types out of the error about a constant of another type.
                None => quote!({ let __count: ::core::primitive::usize = #count; __count }),
            }
        }
    };
    Some(quote!((#value)))
}

fn check_order(options: &[Opt], suffix: &str, errors: &mut Errors) -> Option<()> {
    let find = |name: &str| {
        let option = options.iter().find(|option| option.name == format!("{name}{suffix}"))?;
        if let Form::Value(value) = &option.form { Some(value) } else { None }
    };
    let (min, max) = (find("min")?, find("max")?);
    let (is_above, limit) = match integer(min).zip(integer(max)) {
        Some((min, max)) => (min > max, max.to_string()),
        None => (float(min)? > float(max)?, float(max)?.to_string()),
    };
    is_above.then(|| {
        errors.at(min, format!("`min{suffix}` is above `max{suffix}`, so no value fits; lower it to {limit} or less"));
    })
}

/// An expression of the type `Number`. A constant can be of any numeric type.
fn bound(tool: &TokenStream, expr: &Expr) -> TokenStream {
    if let Some(integer) = integer(expr) {
        quote!(#tool::definition::Number::Integer(#integer))
    } else if let Some(float) = float(expr).filter(|float| float.is_finite()) {
        quote!(#tool::definition::Number::Float(#float))
    } else {
        // Errors show at the constant, while lints still know that the casts are ours.
        let span = Span::call_site().located_at(expr.span());
        let casts = quote_spanned!(span=> (#expr) as ::core::primitive::i128, (#expr) as ::core::primitive::f64);
        quote!(#tool::__private::number(#casts))
    }
}

/// A literal number's sign and digits.
fn signed(expr: &Expr) -> Option<(i8, &Lit)> {
    match options::ungroup(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            Some((-1, options::literal(&unary.expr)?))
        }
        other => Some((1, options::literal(other)?)),
    }
}

fn integer(expr: &Expr) -> Option<i128> {
    let (sign, Lit::Int(integer)) = signed(expr)? else { return None };
    Some(i128::from(sign) * integer.base10_parse::<i128>().ok()?)
}

fn float(expr: &Expr) -> Option<f64> {
    let (sign, literal) = signed(expr)?;
    let magnitude: f64 = match literal {
        Lit::Int(integer) => integer.base10_parse().ok()?,
        Lit::Float(float) => float.base10_parse().ok()?,
        _ => return None,
    };
    Some(f64::from(sign) * magnitude)
}
