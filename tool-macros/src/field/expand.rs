//! Expands one value and its options to a `FieldSpec`, from which the runtime builds a definition.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::model::{DefaultValue, Family, FieldOptions};
use crate::docs::Docs;
use crate::options::ungroup;
use crate::types::{self, Qualified};

/// A value's type, as the generated code refers to it.
pub struct ValueType<'a> {
    pub family: Family,
    /// The type as written, qualified by the trait that provides `Base` and `describe`.
    pub written: &'a Qualified<'a>,
    /// The type of a default or an example. For a return value, this is without `Result` or `Reply`.
    pub sample_type: &'a TokenStream,
}

impl ValueType<'_> {
    /// Expands to an expression of type `FieldSpec`.
    pub fn spec(&self, name: &str, docs: &Docs<'_>, options: &[TokenStream]) -> TokenStream {
        let (tool, describe) = (self.written.tool, self.written.item("describe"));
        quote! {
            #tool::__private::FieldSpec {
                name: #name, doc: #docs, describe: #describe, options: &[#(#options),*]
            }
        }
    }

    /// Expands to expressions of type `Opt`. The `refine` option is not included and must be expanded
    /// separately, because a refiner needs the other parameters of the tool's function.
    pub fn options(&self, options: &FieldOptions) -> Vec<TokenStream> {
        let FieldOptions { constraints, common, named, input, output, .. } = options;
        let (tool, base) = (self.written.tool, self.written.item("Base"));
        let option = |variant| quote!(#tool::__private::Opt::#variant);
        let mut expanded = constraints.expand(tool, &base);

        let entity_options = [
            input.access.as_ref().map(|it| (&it.key, quote!(Access(#tool::Operation::#it)))),
            input.raw_ids.as_ref().map(|it| (&it.key, quote!(RawIds))),
            output.skip_access_check.as_ref().map(|it| (&it.key, quote!(SkipAccessCheck))),
        ];
        for (index, (key, variant)) in entity_options.into_iter().flatten().enumerate() {
            if index == 0 {
                let base = types::respan(tool, &base, key.span());
                expanded.push(types::assert_marker(tool, &base, "Entities"));
            }
            expanded.push(option(variant));
        }

        if input.ask.is_some() {
            expanded.extend([self.assert_askable(), option(quote!(Ask))]);
        }
        expanded.extend(named.default.as_ref().map(|default| self.default(&default.value)));
        let examples = common.examples.iter().flat_map(|examples| &examples.value.0);
        expanded.extend(examples.map(|example| self.written_sample("Example", example)));
        expanded.extend(named.label.as_ref().map(|label| option(quote!(Label(#label)))));
        expanded.extend(common.sensitive.as_ref().map(|_| option(quote!(Sensitive))));
        expanded.extend(input.locked.as_ref().map(|_| option(quote!(Locked))));
        expanded.extend(options.aliases().iter().map(|alias| option(quote!(Alias(#alias)))));
        if options.is_flattened {
            expanded.extend([self.assert_flattenable(), option(quote!(Flatten))]);
        }
        expanded
    }

    /// Expands to a compile-time check that rejects types known to be neither a struct nor a map. The
    /// `Opt` does nothing at run time.
    fn assert_flattenable(&self) -> TokenStream {
        let message = match self.family {
            Family::Input => {
                "only a struct or a map can be flattened, and not in an `Option`; remove `flatten` or change the type"
            }
            Family::Output => {
                "only a struct or a map can be flattened; remove `flatten` or change the type"
            }
        };
        self.assert("MAY_FLATTEN", message)
    }

    /// Expands to the compile-time check for `ask`, which rejects types that a form cannot hold.
    fn assert_askable(&self) -> TokenStream {
        let message = "a form holds only text, numbers, booleans and choices, or one struct of those with nothing sensitive; remove `ask` or change the type";
        self.assert("CAN_ASK", message)
    }

    /// Expands to an `Opt` that asserts the associated const named by `constant`. If that is false,
    /// compilation fails with `message`.
    fn assert(&self, constant: &str, message: &str) -> TokenStream {
        let (tool, holds) = (self.written.tool, self.written.item(constant));
        let span = Span::call_site().located_at(self.written.ty.span());
        let assertion = quote_spanned!(span=> ::core::assert!(#holds, #message));
        quote!(#tool::__private::Opt::Fits(#assertion))
    }

    fn default(&self, default: &DefaultValue) -> TokenStream {
        let ty = self.sample_type;
        match default {
            DefaultValue::OfType => {
                self.sample("TypeDefault", &quote!(<#ty as ::core::default::Default>::default()))
            }
            DefaultValue::Constant(value) => self.written_sample("Default", value),
            DefaultValue::Computed(value) => self.written_sample("ComputedDefault", value),
        }
    }

    /// Like [`sample`](Self::sample), for an expression that the user wrote.
    fn written_sample(&self, variant: &str, value: &Expr) -> TokenStream {
        match ungroup(value) {
            // The compiler cannot infer the item type of an empty array.
            Expr::Array(array) if array.elems.is_empty() => {
                let typed = quote!(core::convert::identity::<[::core::convert::Infallible; 0]>);
                self.sample(variant, &quote_spanned!(value.span()=> ::#typed([])))
            }
            _ => self.sample(variant, &value.to_token_stream()),
        }
    }

    /// Expands a default or an example to the given variant of `Opt`. The compiler checks that
    /// `value` suits the type.
    pub fn sample(&self, variant: &str, value: &TokenStream) -> TokenStream {
        let (tool, ty) = (self.written.tool, self.sample_type);
        let variant = format_ident!("{variant}");
        let literal = format_ident!("{}Literal", self.family.trait_name());
        let inferred = quote_spanned!(value.span()=> _);
        let to_json =
            types::path_at(value, &quote!(#inferred as #tool::__private::#literal<#ty>), "json");
        let json = types::call(&to_json, value);
        quote!(#tool::__private::Opt::#variant(|| #json))
    }
}
