//! A parameter or a field, with its `#[input(..)]` or `#[output(..)]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, Expr, Lit, Type, UnOp};

use crate::docs::Docs;
use crate::errors::Errors;
use crate::names::Name;
use crate::options::{self, Example, Form, Opt};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Input,
    Output,
}

impl Family {
    pub fn name(self) -> &'static str {
        if self == Self::Input { "Input" } else { "Output" }
    }

    pub fn attribute(self) -> &'static str {
        if self == Self::Input { "input" } else { "output" }
    }
}

const CONSTRAINTS: &[Example] = &[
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
const OF_ANY_VALUE: &[Example] = &["examples = [1, 2]", "sensitive"];
const OF_NAMED_VALUES: &[Example] = &["default = 3", r#"label = "A name for people""#, RENAME];
const OF_INPUTS: &[Example] = &["locked", r#"access = "read""#, "raw_ids"];
pub const RENAME: Example = r#"rename = "wire_name""#;

pub fn is_value_option(name: &str) -> bool {
    [CONSTRAINTS, OF_ANY_VALUE, OF_NAMED_VALUES].iter().any(|known| options::is_among(name, known))
}

/// A value's type, as the generated code speaks of it.
pub struct Typed<'a> {
    /// The path of `tool`.
    pub tool: &'a TokenStream,
    pub family: Family,
    /// The type that a default or an example has.
    pub ty: TokenStream,
    /// `T as Trait`, the trait being the one that has `Base` and `describe`.
    pub as_trait: TokenStream,
}

/// What a field's attribute says.
#[derive(Default)]
pub struct FieldOptions {
    pub rename: Option<Name>,
    pub locked: bool,
    pub has_default: bool,
    /// Expressions of the type `Opt`.
    pub specs: Vec<TokenStream>,
}

impl Typed<'_> {
    pub fn options(&self, attrs: &[Attribute], named: bool, errors: &mut Errors) -> FieldOptions {
        let tool = self.tool;
        let mut known = [CONSTRAINTS, OF_ANY_VALUE].concat();
        known.extend(OF_NAMED_VALUES.iter().filter(|_| named));
        known.extend(
            OF_INPUTS
                .iter()
                .filter(|it| self.family == Family::Input && (named || **it != "locked")),
        );
        let hint = |name: &str| match name {
            "description" => {
                Some("write the description as a doc comment: `/// What this is.`".into())
            }
            "required" | "optional" => {
                Some("a value is required unless it is an `Option` or has a `default`".into())
            }
            _ if self.family == Family::Output && options::is_among(name, OF_INPUTS) => {
                Some(format!("`{name}` applies to inputs only; remove it"))
            }
            _ if name == "locked" || options::is_among(name, OF_NAMED_VALUES) => {
                Some(format!("`{name}` applies to parameters and named fields only; remove it"))
            }
            _ => None,
        };
        let tokens = options::of_attributes(attrs, self.family.attribute(), errors);
        let options = options::parse(tokens, &known, &hint, errors);

        let base = |span| self.base(span);
        let mut field =
            FieldOptions { specs: self.constraints(&options, &base, errors), ..Default::default() };
        for option in &options {
            let fits_entities = || self.fits(&base, option, "Entities");
            let spec = match option.name.as_str() {
                "rename" => {
                    field.rename = option.string(errors).map(Name::from);
                    continue;
                }
                "label" => {
                    option.text(errors).map(|label| quote!(#tool::__private::Opt::Label(#label)))
                }
                "default" => {
                    field.has_default = true;
                    let ty = &self.ty;
                    match option.form {
                        Form::Flag => Some(self.sample(
                            "Default",
                            &quote!(<#ty as ::core::default::Default>::default()),
                        )),
                        _ => option.value(errors).map(|value| self.sample("Default", value)),
                    }
                }
                "examples" => match option.value(errors).map(options::ungroup) {
                    Some(Expr::Array(array)) => {
                        field.specs.extend(array.elems.iter().map(|it| self.sample("Example", it)));
                        continue;
                    }
                    other => other.and_then(|_| option.malformed(errors)),
                },
                "sensitive" => {
                    option.flag(errors).then(|| quote!(#tool::__private::Opt::Sensitive))
                }
                "locked" => {
                    field.locked = option.flag(errors);
                    Some(quote!(#tool::__private::Opt::Locked))
                }
                "raw_ids" => option
                    .flag(errors)
                    .then(fits_entities)
                    .map(|fits| quote!(#fits, #tool::__private::Opt::RawIds)),
                "access" => option.operation(errors).map(|operation| {
                    let fits = fits_entities();
                    quote!(#fits, #tool::__private::Opt::Access(#tool::Operation::#operation))
                }),
                _ => None,
            };
            field.specs.extend(spec);
        }
        field
    }

    /// `<T as Trait>::Base`, placed so that an error about it lands on `span`.
    fn base(&self, span: Span) -> TokenStream {
        let as_trait = &self.as_trait;
        quote_spanned!(span=> <#as_trait>::Base)
    }

    /// Makes the compiler check that `option` fits the type.
    fn fits(&self, base: &dyn Fn(Span) -> TokenStream, option: &Opt, marker: &str) -> TokenStream {
        let (tool, base, marker) = (self.tool, base(option.key.span()), format_ident!("{marker}"));
        quote!(#tool::__private::Opt::Fits(<#base as #tool::__private::#marker>::FITS))
    }

    /// A default or an example, whose type the compiler checks.
    pub fn sample(&self, role: &str, value: &dyn ToTokens) -> TokenStream {
        let Self { tool, ty, .. } = self;
        let (role, literal) =
            (format_ident!("{role}"), format_ident!("{}Literal", self.family.name()));
        quote!(#tool::__private::Opt::#role(|| #tool::__private::#literal::<#ty>::json(#value)))
    }

    fn constraints(
        &self,
        options: &[Opt],
        base: &dyn Fn(Span) -> TokenStream,
        errors: &mut Errors,
    ) -> Vec<TokenStream> {
        let tool = self.tool;
        let mut specs = Vec::new();
        let mut asked = Vec::new();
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
                _ => continue,
            };
            let Some(value) = self.constraint(option, base, errors) else { continue };
            // `min` and `max` on a text are one mistake.
            if !asked.contains(&marker) {
                asked.push(marker);
                specs.push(self.fits(base, option, marker));
            }
            let variant = format_ident!("{variant}");
            specs.push(quote!(#tool::__private::Opt::#variant(#value)));
        }
        for suffix in ["", "_length", "_items"] {
            let bound = |name: &str| {
                let option =
                    options.iter().find(|option| option.name == format!("{name}{suffix}"))?;
                let Form::Value(value) = &option.form else { return None };
                Some((value, number(value)?))
            };
            if let Some(((tokens, min), (_, max))) = bound("min").zip(bound("max"))
                && min > max
            {
                errors.at(tokens, format!("`min{suffix}` is above `max{suffix}`, so no value fits; lower it to {max} or less"));
            }
        }
        specs
    }

    fn constraint(
        &self,
        option: &Opt,
        base: &dyn Fn(Span) -> TokenStream,
        errors: &mut Errors,
    ) -> Option<TokenStream> {
        let tool = self.tool;
        match option.name.as_str() {
            "min" | "max" => {
                let bound =
                    option.constant(|it| matches!(it, Lit::Int(_) | Lit::Float(_)), errors)?;
                let primitive = quote!(::core::primitive);
                let cast = || quote!(#tool::__private::number((#bound) as #primitive::i128, (#bound) as #primitive::f64));
                Some(exact(tool, bound).unwrap_or_else(cast))
            }
            "pattern" => {
                let pattern = option.text(errors)?;
                let parse =
                    |it: &syn::LitStr| regex_syntax::ast::parse::Parser::new().parse(&it.value());
                if let Some(Err(error)) = options::string(pattern).map(parse) {
                    errors.at(pattern, format!("this pattern does not parse: {}", error.kind()));
                }
                Some(pattern.to_token_stream())
            }
            "format" => {
                let formats = [
                    ("date", "Date"),
                    ("date-time", "DateTime"),
                    ("email", "Email"),
                    ("uri", "Uri"),
                    ("uuid", "Uuid"),
                    ("text", "Text"),
                ];
                let format = format_ident!("{}", option.one_of(&formats, errors)?);
                Some(quote!(#tool::definition::Format::#format))
            }
            "each" => {
                let Form::List(tokens) = &option.form else { return option.malformed(errors) };
                let options = options::parse(tokens.clone(), CONSTRAINTS, &|_| None, errors);
                let list = base(option.key.span());
                let item = |span| quote_spanned!(span=> <#list as #tool::__private::Listed>::Item);
                let specs = self.constraints(&options, &item, errors);
                Some(quote!(&[#(#specs),*]))
            }
            _ => {
                let count = option.constant(|it| matches!(it, Lit::Int(_)), errors)?;
                let is_negative = number(count).is_some_and(|count| count < 0.0);
                if is_negative { option.malformed(errors) } else { Some(count.to_token_stream()) }
            }
        }
    }

    /// An expression of the type `FieldSpec`.
    pub fn spec(&self, name: &str, docs: &Docs, options: &[TokenStream]) -> TokenStream {
        let Self { tool, as_trait, .. } = self;
        quote! {
            #tool::__private::FieldSpec {
                name: #name,
                doc: #docs,
                describe: <#as_trait>::describe,
                options: &[#(#options),*],
            }
        }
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

fn number(expr: &Expr) -> Option<f64> {
    let (sign, literal) = signed(expr)?;
    let magnitude: f64 = match literal {
        Lit::Int(integer) => integer.base10_parse().ok()?,
        Lit::Float(float) => float.base10_parse().ok()?,
        _ => return None,
    };
    Some(f64::from(sign) * magnitude)
}

/// The `Number` of a literal, which needs no casts.
fn exact(tool: &TokenStream, expr: &Expr) -> Option<TokenStream> {
    if let (sign, Lit::Int(integer)) = signed(expr)? {
        let integer = i128::from(sign) * integer.base10_parse::<i128>().ok()?;
        return Some(quote!(#tool::definition::Number::Integer(#integer)));
    }
    let float = number(expr).filter(|float| float.is_finite())?;
    Some(quote!(#tool::definition::Number::Float(#float)))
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
