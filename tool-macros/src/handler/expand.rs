//! Expands a handler to the description of its inputs and output, and the closure that calls it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, FnArg, Type, parse_quote};

use super::model::{Handler, Input};
use crate::docs::{self, Docs};
use crate::field::{Family, ValueType};
use crate::function::{Expansion, Function};
use crate::types::{self, Qualified, local};

/// Expands to the fields of a spec such as `ToolSpec` that come from the function itself.
pub fn expand(handler: &Handler<'_>, tool: &TokenStream, expansion: Expansion) -> TokenStream {
    let (output, finish) = output(handler, tool);
    expand_with(handler, tool, expansion, &output, finish)
}

/// Like [`expand`], given the spec's fields for the return value and the function that converts
/// that value. `finish` is `None` if the return type was rejected.
pub fn expand_with(
    handler: &Handler<'_>,
    tool: &TokenStream,
    expansion: Expansion,
    output: &TokenStream,
    finish: Option<TokenStream>,
) -> TokenStream {
    let Handler { function, docs, parameters, .. } = handler;
    let (inputs, cx) = (local("__inputs"), local("__cx"));

    // `input_types` has an entry for each input, which is `None` if its type was rejected.
    let (mut needs, mut arguments, mut input_types) = (Vec::new(), Vec::new(), Vec::new());
    if function.sig.receiver().is_some() {
        needs.push(quote!(<#tool::State<Self> as #tool::Inject<'_>>::needs));
        arguments.push(quote!(#cx.state::<Self>()?));
    }
    for parameter in parameters {
        let (cfgs, ty) = (&parameter.cfgs, &parameter.syntax.ty);
        if let Some(input) = &parameter.input {
            let ty = supported_type(function, ty)
                .map(|ty| Qualified::new(ty, tool, quote!(__private::Argument<'_>)));
            let read = ty.as_ref().map(|ty| read(handler, input, ty));
            arguments.push(quote!(#(#cfgs)* #read));
            input_types.push(ty);
        } else if let Some(ty) = function.concrete_type(ty) {
            let ty = Qualified::new(ty, tool, quote!(Inject<'_>));
            let (state, inject) = (ty.item("needs"), ty.callee("inject"));
            needs.push(quote!(#(#cfgs)* #state));
            arguments.push(quote!(#(#cfgs)* #inject(#cx)?));
        }
    }
    let specs = input_specs(handler, &input_types);

    let is_callable = expansion == Expansion::Full && input_types.iter().all(Option::is_some);
    let run = match finish.filter(|_| is_callable) {
        Some(finish) => {
            let step = function.call(tool, &quote!(#(#arguments),*), &finish);
            quote!(|#inputs, #cx| ::core::result::Result::Ok(#step))
        }
        // An error has been reported, so this is never run.
        None => quote!(|_, _| ::core::unreachable!()),
    };
    let is_async = function.sig.asyncness.is_some();
    quote! {
        doc: #docs,
        is_async: #is_async,
        inputs: &[#(#specs),*],
        needs: &[#(#needs),*],
        #output
        run: #run,
    }
}

/// Expands the type of an input or an output. Returns `None` if validation rejected the type.
pub fn supported_type(function: &Function, ty: &Type) -> Option<TokenStream> {
    function.concrete_type(ty).filter(|_| !types::is_tuple(ty))
}

/// Expands to the expression that reads an input from the call's arguments.
fn read(handler: &Handler<'_>, input: &Input<'_>, ty: &Qualified<'_>) -> TokenStream {
    let (read, inputs, name) = (ty.callee("read"), local("__inputs"), input.wire_name());
    if !input.options.is_flattened {
        return quote!(#read(#inputs.field(#name))?);
    }
    // If this is the only input, all the arguments belong to it, so it does not need
    // `read_flattened` to select its own.
    let read = if handler.inputs().count() == 1 { read } else { ty.callee("read_flattened") };
    quote!(#read(#inputs)?)
}

/// Expands to a `FieldSpec` for each input that has a type in `types`.
fn input_specs(handler: &Handler<'_>, types: &[Option<Qualified<'_>>]) -> Vec<TokenStream> {
    let (inputs, graph) = (handler.inputs().collect::<Vec<_>>(), handler.refiner_graph());
    let read = |index: usize| Some(read(handler, inputs[index].1, types[index].as_ref()?));
    let specs =
        inputs.iter().zip(types).zip(&graph).filter_map(|(((parameter, input), ty), node)| {
            let written = ty.as_ref()?;
            let ty = ValueType { family: Family::Input, written, sample_type: &written.ty };
            let mut options = ty.options(&input.options);
            options.extend(node.refiner.and_then(|it| it.expand(written.tool, &graph, &read)));
            let (cfgs, spec) = (&parameter.cfgs, ty.spec(input.wire_name(), &input.docs, &options));
            Some(quote!(#(#cfgs)* #spec))
        });
    specs.collect()
}

/// Expands to the spec's fields for the return value. Also returns the function that writes the
/// return value, or `None` if validation rejected the return type.
fn output(handler: &Handler<'_>, tool: &TokenStream) -> (TokenStream, Option<TokenStream>) {
    let declared = handler.function.return_type();
    let ty = declared.map_or_else(|| Some(quote!(())), |ty| supported_type(handler.function, ty));
    let is_supported = ty.is_some();
    let written = &Qualified::new(ty.unwrap_or(quote!(())), tool, quote!(__private::Return));
    let ty = ValueType { family: Family::Output, written, sample_type: &written.item("Value") };
    let (mut options, rename) = (Vec::new(), handler.output.rename());
    if is_supported {
        options = ty.options(&handler.output);
        // Without a `# Returns` section, only a struct's fields can describe the outputs.
        if declared.is_some() && rename.is_none() && handler.docs.lacks_returns_section() {
            options.push(types::assert_marker(tool, &written.item("Base"), "Fields"));
        }
    }
    let name = rename.as_ref().map_or("result", |name| &name.text);
    let (spec, attaches) = (ty.spec(name, &Docs::parse(&[]), &options), written.item("ATTACHES"));
    let finish = if types::borrows(written.ty.clone()) { "lend" } else { "keep" };
    let mut finish = written.item(finish);
    if rename.is_some() {
        let value = local("__value");
        finish = quote!((|#value| #tool::__private::rename_output(#finish(#value), #name)));
    }
    (quote!(output: #spec, attaches: #attaches,), is_supported.then_some(finish))
}

/// Removes `#[input]` and `#[output]`, which only our macros understand, and the doc comments of
/// parameters, which Rust does not allow.
pub fn strip_attributes(function: &mut Function) {
    let is_ours =
        |attr: &Attribute| attr.path().is_ident("input") || attr.path().is_ident("output");
    function.attrs.retain(|attr| !is_ours(attr));
    for input in &mut function.sig.inputs {
        let attrs = match input {
            FnArg::Typed(parameter) => &mut parameter.attrs,
            FnArg::Receiver(receiver) => &mut receiver.attrs,
        };
        attrs.retain(|attr| !is_ours(attr) && docs::doc_value(attr).is_none());
    }
    // This lint would suggest `&State<T>` or `&[T]`, which a handler cannot take.
    function.attrs.insert(0, parse_quote!(#[allow(clippy::needless_pass_by_value)]));
}
