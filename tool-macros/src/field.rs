//! A parameter or a field, with its `#[input(..)]` or `#[output(..)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr};

use crate::constraints::{self, OPTIONS as CONSTRAINTS};
use crate::docs::Docs;
use crate::errors::Errors;
use crate::names::Name;
use crate::options::{self, Example, Form};
use crate::types::{self, Qualified};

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

const OF_ANY_VALUE: &[Example] = &["examples = [1, 2]", "sensitive"];
const OF_NAMED_VALUES: &[Example] = &["default = 3", r#"label = "A name for people""#, RENAME];
const OF_INPUTS: &[Example] =
    &["locked", r#"access = "read""#, "raw_ids", "refine = choices(other_input)"];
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
    /// The type as written, with the trait that has `Base` and `describe`.
    pub written: &'a Qualified,
}

/// What a field's attribute says.
#[derive(Default)]
pub struct FieldOptions {
    pub rename: Option<Name>,
    pub locked: bool,
    pub has_default: bool,
    /// Whether that default is the type's `Default`.
    pub needs_default: bool,
    /// Whether it has `description = ".."`, whose error asks for the doc comment already.
    pub has_description: bool,
    /// The option's key, and what it names.
    pub refine: Option<(Ident, Expr)>,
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
        known.extend((self.family == Family::Output).then_some("skip_access_check"));
        let hint = |name: &str| match name {
            "description" => {
                Some("write the description as a doc comment: `/// What this is.`".into())
            }
            "required" | "optional" => {
                Some("a value is required unless it is an `Option` or has a `default`".into())
            }
            "choices" | "options" | "enum" => Some(
                "for fixed choices use an enum as the type, and for live ones `refine = function`"
                    .into(),
            ),
            _ if self.family == Family::Output && options::is_among(name, OF_INPUTS) => {
                Some(format!("`{name}` applies to inputs only; remove it"))
            }
            _ if name == "locked" || options::is_among(name, OF_NAMED_VALUES) => {
                Some(format!("`{name}` applies to parameters and named fields only; remove it"))
            }
            _ => None,
        };
        let tokens = options::of_attributes(attrs, self.family.attribute(), errors);
        let has_description = options::names(&tokens, "description");
        let options = options::parse(tokens, &known, &hint, errors);

        let specs = constraints::specs(tool, &self.written.item("Base"), &options, errors);
        let mut field = FieldOptions { specs, has_description, ..Default::default() };
        for option in &options {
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
                    field.needs_default = matches!(option.form, Form::Flag);
                    let ty = &self.ty;
                    match option.form {
                        Form::Flag => Some(self.sample(
                            "TypeDefault",
                            &quote!(<#ty as ::core::default::Default>::default()),
                        )),
                        _ => option.value(errors).map(|value| {
                            let is_constant = crate::constant::is_constant(value.to_token_stream());
                            self.given(
                                if is_constant { "Default" } else { "ComputedDefault" },
                                value,
                            )
                        }),
                    }
                }
                "examples" => match option.value(errors).map(options::ungroup) {
                    Some(Expr::Array(array)) => {
                        field.specs.extend(array.elems.iter().map(|it| self.given("Example", it)));
                        continue;
                    }
                    other => other.and_then(|_| option.malformed(errors)),
                },
                "refine" => {
                    field.refine = option.value(errors).map(|it| (option.key.clone(), it.clone()));
                    continue;
                }
                "sensitive" => {
                    option.flag(errors).then(|| quote!(#tool::__private::Opt::Sensitive))
                }
                "locked" => {
                    field.locked = option.flag(errors);
                    Some(quote!(#tool::__private::Opt::Locked))
                }
                _ => None,
            };
            field.specs.extend(spec);
        }
        field
    }

    /// A default or an example as the user gave it.
    fn given(&self, role: &str, value: &Expr) -> TokenStream {
        match options::ungroup(value) {
            // Nothing would tell the compiler the type of its items.
            Expr::Array(array) if array.elems.is_empty() => {
                let typed = quote!(core::convert::identity::<[::core::convert::Infallible; 0]>);
                self.sample(role, &quote_spanned!(value.span()=> ::#typed([])))
            }
            _ => self.sample(role, &value.to_token_stream()),
        }
    }

    /// A default or an example, whose type the compiler checks.
    pub fn sample(&self, role: &str, value: &TokenStream) -> TokenStream {
        let Self { tool, ty, .. } = self;
        let (role, literal) =
            (format_ident!("{role}"), format_ident!("{}Literal", self.family.name()));
        let inferred = quote_spanned!(value.span()=> _);
        let json =
            types::over(value, &quote!(#inferred as #tool::__private::#literal<#ty>), "json");
        let json = types::call(&json, value);
        quote!(#tool::__private::Opt::#role(|| #json))
    }

    /// An expression of the type `FieldSpec`.
    pub fn spec(&self, name: &str, docs: &Docs, options: &[TokenStream]) -> TokenStream {
        spec(self.tool, &self.head(name, docs), options)
    }

    /// The fields of a `FieldSpec`, but for its options.
    pub fn head(&self, name: &str, docs: &Docs) -> TokenStream {
        let describe = self.written.item("describe");
        quote!(name: #name, doc: #docs, describe: #describe,)
    }
}

pub fn spec(tool: &TokenStream, head: &TokenStream, options: &[TokenStream]) -> TokenStream {
    quote!(#tool::__private::FieldSpec { #head options: &[#(#options),*] })
}
