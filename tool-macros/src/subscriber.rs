//! `#[subscriber]`

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Lit;
use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::function::{self, Function, optional};
use crate::options::{self, Example};
use crate::types::{self, Qualified};

const OPTIONS: &[Example] = &[
    r#"invoker = "batch""#,
    r#"tool = "prefix:name""#,
    "priority = 10",
    r#"data_type = "entity:user""#,
    "capability = Capability::Repair",
    "invalid_only",
    "keeps_shape",
    options::CRATE,
];

pub fn expand(options: TokenStream, function: &mut Function, errors: &mut Errors) -> TokenStream {
    let options = options::parse(options, OPTIONS, &|_| None, errors);
    let find = |name: &str| options.iter().find(|option| option.name == name);
    // An option that could not be read may have been meant as this one.
    if find("invoker").is_none() && errors.count() == 0 {
        let message = "say whose calls this is for: `invoker = \"id\"`, a list of ids, or `\"*\"` for every call";
        errors.at(TokenStream::new(), message);
    }
    let tool = &options::crate_path(&options, errors);
    let invokers = find("invoker").and_then(|it| it.texts(errors)).unwrap_or_default();
    let tools = find("tool").and_then(|it| it.texts(errors)).unwrap_or_default();
    let priority =
        find("priority").and_then(|it| it.constant(|it| matches!(it, Lit::Int(_)), errors));
    let priority = priority.map_or_else(|| quote!(0), ToTokens::to_token_stream);
    let data_type = optional(find("data_type").and_then(|it| it.text(errors)));
    let capability = optional(find("capability").and_then(|it| it.constant(|_| false, errors)));
    let invalid_only = find("invalid_only").is_some_and(|it| it.flag(errors));
    let keeps_shape = find("keeps_shape").is_some_and(|it| it.flag(errors));

    let is_callable =
        function.is_free("subscriber", errors) & function.is_callable("subscriber", errors);
    let name = &function.sig.ident;
    let parameters: Vec<_> = function.parameters().collect();
    let event = match parameters.as_slice() {
        _ if !is_callable => return TokenStream::new(),
        [event] => function.outside(&event.ty).unwrap_or_default(),
        [] => {
            errors.at(
                name,
                "a subscriber takes its event: add a parameter such as `event: &mut PreInvoke<'_>`",
            );
            return TokenStream::new();
        }
        [_, others @ ..] => {
            errors.at(
                quote!(#(#others),*),
                "a subscriber takes only its event; reach state through `event.context()`",
            );
            return TokenStream::new();
        }
    };

    let event = Qualified::new(event, tool, quote!(__private::Event<'_, '_>));
    let markers =
        [("data_type", "PerValue"), ("invalid_only", "SeesInvalid"), ("keeps_shape", "Reshapes")];
    let fits = markers.iter().filter_map(|(option, marker)| {
        let base = types::placed(tool, &event.item("Base"), find(option)?.key.span());
        let marker = format_ident!("{marker}");
        Some(quote!(<#base as #tool::__private::#marker>::FITS))
    });
    let returned = function.return_type().and_then(|ty| function.outside(ty)).unwrap_or(quote!(()));
    let local = Ident::new("__event", Span::mixed_site());
    let finish = Qualified::new(returned, tool, quote!(__private::Handled)).item("into_result");
    let (pick, kind) = (event.callee("pick"), event.item("KIND"));
    let step = function.step(tool, &quote!(#pick(#local)), &finish);
    let name = name.unraw().to_string();
    let fields = quote! {
        name: ::core::concat!(::core::module_path!(), "::", #name),
        invokers: &[#(#invokers),*],
        capability: #capability,
        tools: &[#(#tools),*],
        priority: #priority,
        data_type: #data_type,
        invalid_only: #invalid_only,
        keeps_shape: #keeps_shape,
        fits: &[#(#fits),*],
        event: #kind,
        run: |#local| #step,
    };
    function::register(tool, "SUBSCRIBERS", "SubscriberSpec", &fields)
}
