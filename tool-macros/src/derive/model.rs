//! A derived type, as far as it is sound.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, ExprPath, Fields, Member, Type};

use crate::docs::Docs;
use crate::errors::Errors;
use crate::field::{self, Family, Typed};
use crate::names::{self, Case, Name};
use crate::options;
use crate::serde::{Place, Serde};

pub enum Body<'a> {
    Struct(Vec<Field<'a>>),
    Newtype(Box<Field<'a>>),
    /// Without a tag, it travels as a variant's name.
    Enum {
        tag: Option<Name>,
        variants: Vec<Variant<'a>>,
    },
    /// Gets an impl that is never run, so that its users get no errors of their own.
    Broken,
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub name: Name,
    pub docs: Docs,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    /// What a pattern calls it.
    pub binding: Ident,
    pub ty: &'a Type,
    pub name: Name,
    /// Its `FieldSpec`; `None` if it is skipped.
    pub spec: Option<TokenStream>,
    /// The function that fills it in if it is skipped.
    pub filler: TokenStream,
    pub locked: bool,
    pub omit_if: Option<ExprPath>,
}

struct Parser<'p> {
    tool: &'p TokenStream,
    family: Family,
    errors: &'p mut Errors,
    is_broken: bool,
}

impl<'a> Body<'a> {
    pub fn parse(
        item: &'a DeriveInput,
        tool: &TokenStream,
        family: Family,
        errors: &mut Errors,
    ) -> Self {
        let mut parser = Parser { tool, family, errors, is_broken: false };
        let body = match &item.data {
            Data::Struct(data) => match &data.fields {
                Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                    Serde::parse(&item.attrs, Place::Newtype, family, parser.errors);
                    Self::Newtype(Box::new(parser.field(&fields.unnamed[0], 0, None)))
                }
                fields => {
                    let serde = Serde::parse(&item.attrs, Place::Struct, family, parser.errors);
                    Self::Struct(parser.fields(fields, serde.rename_all, None))
                }
            },
            Data::Enum(data) => parser.variants(item, data),
            Data::Union(data) => {
                parser.refuse(
                    data.union_token,
                    "a union does not know which field it holds; write an enum",
                );
                Self::Broken
            }
        };
        if parser.is_broken { Self::Broken } else { body }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        let (own, variants): (&[_], &[_]) = match self {
            Self::Struct(fields) => (fields, &[]),
            Self::Newtype(inner) => (std::slice::from_ref(&**inner), &[]),
            Self::Enum { variants, .. } => (&[], variants),
            Self::Broken => (&[], &[]),
        };
        own.iter().chain(variants.iter().flat_map(|variant: &Variant<'a>| &variant.fields))
    }
}

/// `{ a: __field0, .. }`, which binds the fields that pass `is_used`.
pub fn pattern(fields: &[Field<'_>], is_used: fn(&&Field<'_>) -> bool) -> TokenStream {
    let bindings = fields
        .iter()
        .filter(is_used)
        .map(|Field { member, binding, .. }| quote!(#member: #binding));
    quote!({ #(#bindings,)* .. })
}

impl Parser<'_> {
    fn refuse(&mut self, tokens: impl ToTokens, message: &str) {
        self.errors.at(tokens, message);
        self.is_broken = true;
    }

    fn variants<'a>(&mut self, item: &DeriveInput, data: &'a DataEnum) -> Body<'a> {
        if data.variants.is_empty() {
            self.refuse(&item.ident, "an enum without variants has no value to send; add one");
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
                    .map_or_else(|| names::snake_case(&text), |case| case.of_variant(&text));
                Name { text, span }
            });
            let case = serde.rename_all.or(container.rename_all_fields);
            let fields = self.fields(&variant.fields, case, tag.as_ref());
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

    fn fields<'a>(
        &mut self,
        fields: &'a Fields,
        case: Option<Case>,
        tag: Option<&Name>,
    ) -> Vec<Field<'a>> {
        if let Fields::Unnamed(unnamed) = fields {
            self.refuse(unnamed, "these fields have no names or descriptions; write them as a struct's: `{ name: Type }`");
            return Vec::new();
        }
        let fields: Vec<_> =
            fields.iter().enumerate().map(|(at, field)| self.field(field, at, case)).collect();
        let names = fields.iter().filter(|field| field.spec.is_some()).map(|field| &field.name);
        names::check_distinct(tag.into_iter().chain(names), self.errors);
        fields
    }

    fn field<'a>(&mut self, field: &'a syn::Field, at: usize, case: Option<Case>) -> Field<'a> {
        let Self { tool, family, .. } = *self;
        let (ty, family_trait) = (&field.ty, format_ident!("{}", family.name()));
        let place = if field.ident.is_some() { Place::Field } else { Place::Inner };
        let serde = Serde::parse(&field.attrs, place, family, self.errors);
        let as_trait = quote!(#ty as #tool::#family_trait);
        let typed = Typed { tool, family, ty: ty.to_token_stream(), as_trait };
        let mut options = typed.options(&field.attrs, field.ident.is_some(), self.errors);
        if let Some(default) = serde.default.as_ref().filter(|_| !options.has_default) {
            options.specs.push(
                typed.sample("Default", &quote!(::core::convert::identity::<#ty>(#default()))),
            );
        }
        options
            .specs
            .extend(serde.omit_if.is_some().then(|| quote!(#tool::__private::Opt::Omissible)));

        let own = field.ident.as_ref().map(Name::from);
        let mut name = own.unwrap_or(Name { text: String::new(), span: Span::call_site() });
        name.text = case.map_or(name.text.clone(), |case| case.of_field(&name.text));
        let name = options.rename.or(serde.rename).unwrap_or(name);
        let docs = Docs::of(&field.attrs);
        if !serde.skip {
            self.is_broken |= !field::is_usable(ty, self.errors);
            if let Some(ident) = &field.ident {
                name.check(self.errors);
                if docs.lack_description() {
                    let role = family.attribute();
                    self.errors.at(ident, format!("this {role} has no description; add a doc comment above it: `/// What it is.`"));
                }
            }
        }
        Field {
            member: field.ident.clone().map_or_else(|| at.into(), Member::Named),
            binding: format_ident!("__field{at}", span = Span::mixed_site()),
            ty,
            spec: (!serde.skip).then(|| typed.spec(&name.text, &docs, &options.specs)),
            name,
            filler: serde
                .default
                .unwrap_or_else(|| quote!(<#ty as ::core::default::Default>::default)),
            locked: options.locked,
            omit_if: serde.omit_if,
        }
    }
}
