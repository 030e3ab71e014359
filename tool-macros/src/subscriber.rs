//! `#[subscriber]`: registers a function to run at one event of a call.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Type;
use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::function::{self, Expansion, Function, optional};
use crate::options::{OptionList, declare_options};
use crate::types::{self, Qualified};
use crate::values::{CratePath, Flag, Integer, NonLiteral, Text, Texts};

declare_options! {
    struct SubscriberOptions {
        invoker: Texts = r#""batch""#,
        tool: Texts = r#""prefix:name""#,
        priority: Integer = "10",
        data_type: Text = r#""entity:user""#,
        capability: NonLiteral = "Capability::Repair",
        invalid_only: Flag,
        keeps_shape: Flag,
    }
}

struct Subscriber<'a> {
    crate_path: CratePath,
    options: SubscriberOptions,
    function: &'a Function,
    /// Whether `invoker` is missing, as opposed to misspelt or malformed.
    lacks_invoker: bool,
}

pub fn expand(
    options: TokenStream,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let subscriber = Subscriber::parse(options, function, errors);
    subscriber.validate(errors).map(|event| subscriber.expand(event))
}

impl<'a> Subscriber<'a> {
    fn parse(options: TokenStream, function: &'a Function, errors: &mut Errors) -> Self {
        let declared = [SubscriberOptions::DECLARED, CratePath::DECLARED].concat();
        let list = OptionList::parse(options, &declared, &|_| None, errors);
        Self {
            lacks_invoker: errors.count() == 0 && !list.mentions("invoker"),
            crate_path: CratePath::parse(&list, errors),
            options: SubscriberOptions::parse(&list, errors),
            function,
        }
    }

    /// Returns the type of the event, unless the function cannot be registered.
    fn validate(&self, errors: &mut Errors) -> Option<&'a Type> {
        if self.lacks_invoker {
            let message = "a subscriber must name its invokers; write `invoker = \"id\"`, a list of ids, or `\"*\"` for every call";
            errors.at(TokenStream::new(), message);
        }
        if self.function.validate("subscriber", errors) != Expansion::Full {
            return None;
        }
        match self.function.parameters().collect::<Vec<_>>().as_slice() {
            [event] => return Some(&event.ty),
            [] => errors.at(
                &self.function.sig.ident,
                "a subscriber takes its event: add a parameter such as `event: &mut PreInvoke<'_>`",
            ),
            [_, others @ ..] => errors.at(
                quote!(#(#others),*),
                "a subscriber takes only its event; reach state through `event.context()`",
            ),
        }
        None
    }

    fn expand(&self, event: &Type) -> TokenStream {
        let (tool, function, options) = (&self.crate_path.expand(), self.function, &self.options);
        let event = function.concrete_type(event).unwrap_or_default();
        let event = Qualified::new(event, tool, quote!(__private::Event<'_, '_>));

        // These options apply only to events that implement a marker trait.
        let markers = [
            options.data_type.as_ref().map(|it| (&it.key, "PerValue")),
            options.invalid_only.as_ref().map(|it| (&it.key, "SeesInvalid")),
            options.keeps_shape.as_ref().map(|it| (&it.key, "Reshapes")),
        ];
        let assertions = markers.into_iter().flatten().map(|(key, marker)| {
            let base = types::respan(tool, &event.item("Base"), key.span());
            let marker = format_ident!("{marker}");
            quote!(<#base as #tool::__private::#marker>::FITS)
        });

        let returned = function.return_type().and_then(|ty| function.concrete_type(ty));
        let finish =
            Qualified::new(returned.unwrap_or(quote!(())), tool, quote!(__private::Handled));
        let (any_event, pick) = (types::local("__event"), event.callee("pick"));
        let step = function.call(tool, &quote!(#pick(#any_event)), &finish.item("into_result"));

        let (name, kind) = (function.sig.ident.unraw().to_string(), event.item("KIND"));
        let (invokers, tools) = (&options.invoker, &options.tool);
        let capability = optional(options.capability.as_ref());
        let priority = options.priority.as_ref().map_or(quote!(0), ToTokens::to_token_stream);
        let data_type = optional(options.data_type.as_ref());
        let (invalid_only, keeps_shape) =
            (options.invalid_only.is_some(), options.keeps_shape.is_some());
        let fields = quote! {
            name: ::core::concat!(::core::module_path!(), "::", #name),
            invokers: &[#invokers],
            capability: #capability,
            tools: &[#tools],
            priority: #priority,
            data_type: #data_type,
            invalid_only: #invalid_only,
            keeps_shape: #keeps_shape,
            fits: &[#(#assertions),*],
            event: #kind,
            run: |#any_event| #step,
        };
        function::register(tool, "SUBSCRIBERS", "SubscriberSpec", &fields)
    }
}
