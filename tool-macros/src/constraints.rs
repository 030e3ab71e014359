//! Constraints: the options that narrow the values of a type, such as `min` and `pattern`.
//!
//! To add one, add a row to [`KINDS`]. Parsing, validation and expansion all follow that table.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit, Result, UnOp};

use crate::bound::Bound;
use crate::errors::Errors;
use crate::options::{
    Declaration, Form, FromOption, OptionList, RawOption, as_literal, as_string, ungroup,
};
use crate::types;
use crate::values::Text;

/// One kind of constraint.
struct Kind {
    declaration: Declaration,
    parse: ParseArgument,
    /// The trait in `tool::__private` that the constrained type must implement.
    marker: &'static str,
    /// The variant of `tool::__private::Constraint` that the constraint expands to.
    variant: &'static str,
}

type ParseArgument = fn(&RawOption, &mut Errors) -> Result<Argument>;

const KINDS: &[Kind] = &[
    kind("min", " = 1", number, "Numeric", "Min"),
    kind("max", " = 10", number, "Numeric", "Max"),
    kind("exclusive_min", " = 0", number, "Numeric", "ExclusiveMin"),
    kind("exclusive_max", " = 1", number, "Numeric", "ExclusiveMax"),
    kind("multiple_of", " = 5", number, "Numeric", "MultipleOf"),
    kind("min_length", " = 1", count, "Textual", "MinLength"),
    kind("max_length", " = 80", count, "Textual", "MaxLength"),
    kind("min_items", " = 1", count, "Listed", "MinItems"),
    kind("max_items", " = 5", count, "Listed", "MaxItems"),
    kind("pattern", r#" = "^[a-z]+$""#, regex, "Textual", "Pattern"),
    kind("message", r#" = "lowercase letters only""#, message, "Textual", "PatternMessage"),
    kind("format", r#" = "email""#, format, "Textual", "Format"),
    kind("each", "(max_length = 80)", each, "Listed", "Each"),
];

/// Pairs of a lower bound and the upper bound that it must not exceed.
const RANGES: &[(&str, &str)] =
    &[("min", "max"), ("min_length", "max_length"), ("min_items", "max_items")];

/// Pairs of a lower bound and the upper bound that it must be below.
const OPEN_RANGES: &[(&str, &str)] =
    &[("exclusive_min", "max"), ("min", "exclusive_max"), ("exclusive_min", "exclusive_max")];

/// Each format, with its variant of `tool::definition::Format`.
const FORMATS: &[(&str, &str)] = &[
    ("date", "Date"),
    ("date-time", "DateTime"),
    ("email", "Email"),
    ("uri", "Uri"),
    ("uuid", "Uuid"),
    ("text", "Text"),
];

const fn kind(
    name: &'static str,
    example: &'static str,
    parse: ParseArgument,
    marker: &'static str,
    variant: &'static str,
) -> Kind {
    Kind { declaration: Declaration::new(name, example), parse, marker, variant }
}

/// The constraints on one value, in the order in which they were written.
pub struct Constraints(Vec<Constraint>);

struct Constraint {
    kind: &'static Kind,
    /// The span of the option's name.
    span: Span,
    argument: Argument,
}

enum Argument {
    Number(Expr),
    Count(Expr),
    Pattern(Text),
    Message(Text),
    Format(&'static str),
    Each(Constraints),
}

fn number(option: &RawOption, _: &mut Errors) -> Result<Argument> {
    let number = option.constant(|literal| matches!(literal, Lit::Int(_) | Lit::Float(_)))?;
    Ok(Argument::Number(number.clone()))
}

fn count(option: &RawOption, _: &mut Errors) -> Result<Argument> {
    let count = option.constant(|literal| matches!(literal, Lit::Int(_)))?;
    if literal_bound(count).is_some_and(|count| Bound::Integer(0).exceeds(count)) {
        return Err(option.malformed());
    }
    Ok(Argument::Count(count.clone()))
}

fn regex(option: &RawOption, _: &mut Errors) -> Result<Argument> {
    Text::from_option(option).map(Argument::Pattern)
}

fn message(option: &RawOption, _: &mut Errors) -> Result<Argument> {
    Text::from_option(option).map(Argument::Message)
}

fn format(option: &RawOption, _: &mut Errors) -> Result<Argument> {
    option.one_of(FORMATS).map(Argument::Format)
}

fn each(option: &RawOption, errors: &mut Errors) -> Result<Argument> {
    let Form::List(tokens) = &option.form else { return Err(option.malformed()) };
    let list = OptionList::parse(tokens.clone(), &Constraints::declared(), &|_| None, errors);
    Ok(Argument::Each(Constraints::parse(&list, errors)))
}

impl Constraints {
    pub fn declared() -> Vec<Declaration> {
        KINDS.iter().map(|kind| kind.declaration).collect()
    }

    /// Parses the options in `list` that are constraints, and ignores the others.
    pub fn parse(list: &OptionList, errors: &mut Errors) -> Self {
        let constraints = list.options.iter().filter_map(|option| {
            let kind = KINDS.iter().find(|kind| kind.declaration.name == option.name)?;
            let argument = (kind.parse)(option, errors);
            Some(Constraint { kind, span: option.key.span(), argument: errors.ok(argument)? })
        });
        Self(constraints.collect())
    }

    /// Checks the patterns and bounds that are literals. `Builder::build` checks those that are
    /// given as constants.
    pub fn validate(&self, errors: &mut Errors) {
        for constraint in &self.0 {
            match &constraint.argument {
                Argument::Pattern(text) => {
                    if let Some(Err(why)) =
                        as_string(&text.0).map(|it| tool_rules::pattern::parse(&it.value()))
                    {
                        errors.at(text, why);
                    }
                }
                Argument::Message(text)
                    if !self.0.iter().any(|it| it.kind.variant == "Pattern") =>
                {
                    errors.at(text, "`message` says what a `pattern` expects; add `pattern`, or remove `message`");
                }
                Argument::Each(items) => items.validate(errors),
                _ => {}
            }
        }
        if let Some((written, step)) = self.bound("multiple_of")
            && !step.exceeds(Bound::Integer(0))
        {
            errors.at(written, "`multiple_of` must be greater than zero");
        }
        for (lower, upper) in OPEN_RANGES {
            if let Some(((written, min), (_, max))) = self.bound(lower).zip(self.bound(upper))
                && !max.exceeds(min)
            {
                errors.at(
                    written,
                    format!("`{lower}` is not below `{upper}`, so no value fits; lower it"),
                );
            }
        }
        for (lower, upper) in RANGES {
            if let Some(((written, min), (_, max))) = self.bound(lower).zip(self.bound(upper))
                && min.exceeds(max)
            {
                let limit = match max {
                    Bound::Integer(integer) => integer.to_string(),
                    Bound::Float(float) => float.to_string(),
                };
                errors.at(written, format!("`{lower}` is above `{upper}`, so no value fits; lower it to {limit} or less"));
            }
        }
    }

    /// The expression and value of the bound called `name`, if it is given as a literal.
    fn bound(&self, name: &str) -> Option<(&Expr, Bound)> {
        match &self.0.iter().find(|it| it.kind.declaration.name == name)?.argument {
            Argument::Number(expr) | Argument::Count(expr) => Some((expr, literal_bound(expr)?)),
            _ => None,
        }
    }

    /// Expands to expressions of type `Opt`. `base` is the type that the value has on the wire.
    pub fn expand(&self, tool: &TokenStream, base: &TokenStream) -> Vec<TokenStream> {
        let mut options = Vec::new();
        for constraint in &self.0 {
            let Kind { marker, variant, .. } = constraint.kind;
            // Each marker trait is asserted only at the first constraint that needs it, so that
            // writing both `min` and `max` on a string gives one error instead of two.
            let first = self.0.iter().find(|it| it.kind.marker == *marker).unwrap_or(constraint);
            let base = types::respan(tool, base, first.span);
            if std::ptr::eq(first, constraint) {
                options.push(types::assert_marker(tool, &base, marker));
            }
            let (variant, argument) =
                (format_ident!("{variant}"), constraint.argument.expand(tool, &base));
            options.push(match constraint.argument {
                Argument::Each(_) => quote!(#tool::__private::Opt::#variant(#argument)),
                _ => quote!(#tool::__private::Opt::Constraint(#tool::__private::Constraint::#variant(#argument))),
            });
        }
        options
    }
}

impl Argument {
    fn expand(&self, tool: &TokenStream, base: &TokenStream) -> TokenStream {
        match self {
            Self::Number(number) => match literal_bound(number) {
                Some(Bound::Integer(it)) => quote!(#tool::definition::Number::Integer(#it)),
                Some(Bound::Float(it)) => quote!(#tool::definition::Number::Float(#it)),
                // A constant can have any numeric type, so it is cast to both `i128` and `f64`.
                // This span puts errors at the constant, while lints still treat the casts as
                // generated code.
                None => {
                    let span = Span::call_site().located_at(number.span());
                    let casts = quote_spanned!(span=> (#number) as ::core::primitive::i128, (#number) as ::core::primitive::f64);
                    quote!(#tool::__private::number(#casts))
                }
            },
            Self::Count(count) => match as_literal(count) {
                Some(literal) => literal.to_token_stream(),
                // If the constant has the wrong type, the `let` keeps the compiler's error from
                // mentioning the internal type `Opt`.
                None => quote!({ let __count: ::core::primitive::usize = #count; __count }),
            },
            Self::Pattern(text) | Self::Message(text) => text.to_token_stream(),
            Self::Format(variant) => {
                let variant = format_ident!("{variant}");
                quote!(#tool::definition::Format::#variant)
            }
            Self::Each(items) => {
                let item = types::path_at(base, &quote!(#base as #tool::__private::Listed), "Item");
                let options = items.expand(tool, &item);
                quote!(&[#(#options),*])
            }
        }
    }
}

/// The value of `expr`, if it is a finite number literal with an optional minus sign.
fn literal_bound(expr: &Expr) -> Option<Bound> {
    let (sign, literal): (i8, _) = match ungroup(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => (-1, as_literal(&unary.expr)?),
        other => (1, as_literal(other)?),
    };
    let digits = match literal {
        Lit::Int(integer) => integer.base10_digits(),
        Lit::Float(float) => float.base10_digits(),
        _ => return None,
    };
    if let Ok(integer) = digits.parse::<i128>() {
        return Some(Bound::Integer(i128::from(sign) * integer));
    }
    let float = digits.parse::<f64>().ok().filter(|float| float.is_finite())?;
    Some(Bound::Float(f64::from(sign) * float))
}
