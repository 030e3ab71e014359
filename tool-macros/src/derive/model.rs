//! A derived type, as far as it is sound.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, ExprPath, Fields, Member};

use crate::docs::Docs;
use crate::errors::Errors;
use crate::field::{self, Family, Typed};
use crate::names::{self, Name, Rule};
use crate::options;
use crate::serde::{Place, Serde};
use crate::types::{self, Qualified};

pub enum Body<'a> {
    Struct(Vec<Field>),
    Newtype(Box<Field>),
    /// Without a tag, it travels as a variant's name.
    Enum {
        tag: Option<Name>,
        variants: Vec<Variant<'a>>,
    },
    /// Each variant, with the one value that it holds.
    Mixed(Vec<(&'a Ident, Field)>),
    /// Gets an impl that is never run, so that its users get no errors of their own.
    Broken,
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub name: Name,
    pub docs: Docs,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub member: Member,
    /// What a pattern calls it.
    pub binding: Ident,
    pub ty: Qualified,
    pub name: Name,
    /// Its `FieldSpec`; `None` if it is skipped.
    pub spec: Option<TokenStream>,
    /// The function that fills it in if it is skipped.
    pub filler: TokenStream,
    /// Whether its type must be `Default`.
    pub needs_default: bool,
    pub locked: bool,
    pub omit_if: Option<ExprPath>,
}

struct Parser<'p> {
    tool: &'p TokenStream,
    family: Family,
    errors: &'p mut Errors,
}

impl<'a> Body<'a> {
    pub fn parse(
        item: &'a DeriveInput,
        tool: &TokenStream,
        family: Family,
        mixed: Option<&Ident>,
        errors: &mut Errors,
    ) -> Self {
        let mut parser = Parser { tool, family, errors };
        match (mixed, &item.data) {
            (Some(_), Data::Enum(data)) if !data.variants.is_empty() => {
                return parser.forms(item, data);
            }
            (Some(mixed), Data::Struct(_)) => {
                parser.errors.at(mixed, "`mixed` goes on an enum, with a variant for each form");
            }
            _ => {}
        }
        match &item.data {
            Data::Struct(data) => match &data.fields {
                Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                    Serde::parse(&item.attrs, Place::Newtype, family, parser.errors);
                    let inner = parser.field(&fields.unnamed[0], 0, None, None);
                    if inner.spec.is_some() { Self::Newtype(Box::new(inner)) } else { Self::Broken }
                }
                fields => {
                    let serde = Serde::parse(&item.attrs, Place::Struct, family, parser.errors);
                    Self::Struct(parser.fields(fields, serde.rename_all, None))
                }
            },
            Data::Enum(data) => parser.variants(item, data),
            Data::Union(data) => {
                parser.errors.at(
                    data.union_token,
                    "a union does not know which field it holds; write an enum",
                );
                Self::Broken
            }
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let (own, variants): (&[_], &[_]) = match self {
            Self::Struct(fields) => (fields, &[]),
            Self::Newtype(inner) => (std::slice::from_ref(&**inner), &[]),
            Self::Enum { variants, .. } => (&[], variants),
            Self::Mixed(_) | Self::Broken => (&[], &[]),
        };
        let forms = if let Self::Mixed(forms) = self { forms.as_slice() } else { &[] };
        own.iter()
            .chain(forms.iter().map(|(_, form)| form))
            .chain(variants.iter().flat_map(|variant: &Variant<'a>| &variant.fields))
    }
}

/// `{ a: __field0, .. }`, which binds the fields that pass `is_used`.
pub fn pattern(fields: &[Field], is_used: fn(&&Field) -> bool) -> TokenStream {
    let bindings = fields
        .iter()
        .filter(is_used)
        .map(|Field { member, binding, .. }| quote!(#member: #binding));
    quote!({ #(#bindings,)* .. })
}

impl Parser<'_> {
    fn variants<'a>(&mut self, item: &DeriveInput, data: &'a DataEnum) -> Body<'a> {
        if data.variants.is_empty() {
            self.errors.at(&item.ident, "an enum without variants has no value to send; add one");
            return Body::Broken;
        }
        let container = Serde::parse(&item.attrs, Place::Enum, self.family, self.errors);
        let has_fields = data.variants.iter().any(|variant| !variant.fields.is_empty());
        let default_tag = || Name { text: "type".to_owned(), span: Span::call_site() };
        let tag = container.tag.or_else(|| has_fields.then(default_tag));
        tag.iter().for_each(|tag| tag.check(self.errors));

        let mut variants = Vec::new();
        for variant in &data.variants {
            let serde = Serde::parse(&variant.attrs, Place::Variant, self.family, self.errors);
            let tokens =
                options::of_attributes(&variant.attrs, self.family.attribute(), self.errors);
            let options = options::parse(tokens, &[field::RENAME], &|_| None, self.errors);
            let renamed =
                options.first().and_then(|rename| rename.string(self.errors)).map(Name::from);
            let name = renamed.or(serde.rename).unwrap_or_else(|| {
                let Name { text, span } = Name::from(&variant.ident);
                let text = container
                    .rename_all
                    .map_or_else(|| names::snake_case(&text), |rule| rule.case.of_variant(&text));
                Name { text, span }
            });
            let rule = serde.rename_all.or(container.rename_all_fields);
            let fields = self.fields(&variant.fields, rule, tag.as_ref());
            variants.push(Variant {
                ident: &variant.ident,
                name,
                docs: Docs::of(&variant.attrs),
                fields,
            });
        }
        names::check_distinct(variants.iter().map(|variant| &variant.name), self.errors);
        Body::Enum { tag, variants }
    }

    fn forms<'a>(&mut self, item: &DeriveInput, data: &'a DataEnum) -> Body<'a> {
        Serde::parse(&item.attrs, Place::Mixed, self.family, self.errors);
        let mut forms = Vec::new();
        for variant in &data.variants {
            Serde::parse(&variant.attrs, Place::Inner, self.family, self.errors);
            for attr in variant.attrs.iter().filter(|attr| attr.path().is_ident("input")) {
                self.errors.at(attr, "a form's options go on its value: `Name(#[input(..)] Type)`");
            }
            match &variant.fields {
                Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                    let form = self.field(&fields.unnamed[0], 0, None, Some(variant));
                    forms.extend(form.spec.is_some().then_some((&variant.ident, form)));
                }
                _ => self.errors.at(
                    &variant.ident,
                    "each form of a mixed input holds one value; write it as `Name(Type)`",
                ),
            }
        }
        if forms.len() == data.variants.len() { Body::Mixed(forms) } else { Body::Broken }
    }

    fn fields(&mut self, fields: &Fields, rule: Option<Rule>, tag: Option<&Name>) -> Vec<Field> {
        if let Fields::Unnamed(unnamed) = fields {
            self.errors.at(unnamed, "these fields have no names or descriptions; write them as a struct's: `{ name: Type }`");
            return fields.members().map(|member| self.stand_in(member)).collect();
        }
        let fields: Vec<_> = fields
            .iter()
            .enumerate()
            .map(|(at, field)| self.field(field, at, rule, None))
            .collect();
        let names = fields.iter().filter(|field| field.spec.is_some()).map(|field| &field.name);
        names::check_distinct(tag.into_iter().chain(names), self.errors);
        fields
    }

    fn field(
        &mut self,
        field: &syn::Field,
        at: usize,
        rule: Option<Rule>,
        form: Option<&syn::Variant>,
    ) -> Field {
        let Self { tool, family, .. } = *self;
        let (ty, family_trait) = (&field.ty, format_ident!("{}", family.name()));
        let place = if field.ident.is_some() { Place::Field } else { Place::Inner };
        let serde = Serde::parse(&field.attrs, place, family, self.errors);
        let written = Qualified::new(ty.to_token_stream(), tool, family_trait.to_token_stream());
        let typed = Typed { tool, family, ty: ty.to_token_stream(), written: &written };
        let mut options = typed.options(&field.attrs, field.ident.is_some(), self.errors);
        let takes_filler = serde.has_default && !options.has_default;
        let needs_default =
            options.needs_default || ((serde.skip || takes_filler) && serde.default.is_none());
        let role = if serde.default.is_some() { "ComputedDefault" } else { "TypeDefault" };
        let filler = serde.default.map_or_else(
            || quote!(<#ty as ::core::default::Default>::default),
            ToTokens::into_token_stream,
        );
        if takes_filler {
            let default = quote!(::core::convert::identity::<#ty>(#filler()));
            options.specs.push(typed.sample(role, &default));
        }
        options
            .specs
            .extend(serde.omit_if.is_some().then(|| quote!(#tool::__private::Opt::Omissible)));

        let docs = Docs::of(form.map_or(&field.attrs, |variant| &variant.attrs));
        let text = form.map(|variant| names::snake_case(&Name::from(&variant.ident).text));
        let mut name = Name { text: text.unwrap_or_default(), span: Span::call_site() };
        if let Some((key, _)) = &options.refine {
            self.errors.at(
                key,
                "`refine` applies to a tool's parameters only; refine the whole of this type there",
            );
        }
        if let Some(ident) = field.ident.as_ref().filter(|_| !serde.skip) {
            name = options.rename.or(serde.rename).unwrap_or_else(|| match rule {
                Some(rule) => rule.rename(Name::from(ident), self.errors),
                None => Name::from(ident),
            });
            name.check(self.errors);
            if docs.lack_description() && !options.has_description && !serde.flatten {
                // The same words from both derives, which the compiler then shows once.
                self.errors.at(
                    ident,
                    "this field has no description; add a doc comment above it: `/// What it is.`",
                );
            }
        }
        let member = field.ident.clone().map_or_else(|| at.into(), Member::Named);
        if !serde.skip && !types::is_usable(ty, self.errors) {
            return self.stand_in(member);
        }
        Field {
            member,
            binding: format_ident!("__field{at}", span = Span::mixed_site()),
            spec: (!serde.skip).then(|| typed.spec(&name.text, &docs, &options.specs)),
            ty: written,
            name,
            filler,
            needs_default: needs_default && family == Family::Input,
            locked: options.locked,
            omit_if: serde.omit_if,
        }
    }

    /// Takes the place of a refused field, so that the compiler still checks the others.
    fn stand_in(&self, member: Member) -> Field {
        Field {
            member,
            binding: format_ident!("__refused"),
            ty: Qualified::new(TokenStream::new(), self.tool, TokenStream::new()),
            name: Name { text: String::new(), span: Span::call_site() },
            spec: None,
            filler: quote!((|| ::core::unreachable!())),
            needs_default: false,
            locked: false,
            omit_if: None,
        }
    }
}
