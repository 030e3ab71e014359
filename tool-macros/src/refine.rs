//! `#[input(refine = function(other, ..))]`

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use crate::errors::Errors;
use crate::options::{advise, ungroup};
use crate::{field, tool};

/// A documented parameter.
pub struct Input {
    pub ident: Option<Ident>,
    /// Its name on the wire.
    pub name: String,
    pub cfgs: TokenStream,
    pub head: TokenStream,
    pub options: Vec<TokenStream>,
    /// The expression that reads it.
    pub read: TokenStream,
    pub refine: Option<Expr>,
}

/// A refiner's function, and the positions of the inputs that it takes, each as it was written.
struct Refiner<'a> {
    function: &'a Expr,
    takes: Vec<(usize, &'a Expr)>,
}

/// Each input's `FieldSpec`. Where a parameter was refused, a refiner may well name it.
pub fn specs(
    tool: &TokenStream,
    inputs: Vec<Input>,
    is_broken: bool,
    errors: &mut Errors,
) -> Vec<TokenStream> {
    let refiners: Vec<_> = inputs
        .iter()
        .map(|input| parse(input.refine.as_ref().filter(|_| !is_broken)?, &inputs, errors))
        .collect();
    let circle = (0..inputs.len()).find_map(|start| circle(&refiners, &mut vec![start]));
    if let Some((path, closing)) = &circle {
        let names: Vec<_> = path.iter().map(|at| inputs[*at].name.as_str()).collect();
        errors.at(
            closing,
            format!(
                "these refiners wait for each other: `{}`; remove a dependency",
                names.join("` → `")
            ),
        );
    }
    let spec = |(input, refiner): (&Input, &Option<Refiner<'_>>)| {
        let mut options = input.options.clone();
        options.extend(refiner.as_ref().map(|refiner| option(tool, refiner, &inputs)));
        let (cfgs, spec) = (&input.cfgs, field::spec(tool, &input.head, &options));
        quote!(#cfgs #spec)
    };
    inputs.iter().zip(&refiners).map(spec).collect()
}

fn parse<'a>(written: &'a Expr, inputs: &[Input], errors: &mut Errors) -> Option<Refiner<'a>> {
    let (function, arguments) = match ungroup(written) {
        Expr::Call(call) => (&*call.func, call.args.iter().collect()),
        path @ Expr::Path(_) => (path, Vec::new()),
        other => {
            errors.at(other, "write `refine = function`, or `refine = function(other_input)`");
            return None;
        }
    };
    let mut takes = Vec::new();
    for argument in &arguments {
        let ident = if let Expr::Path(it) = ungroup(argument) { it.path.get_ident() } else { None };
        match inputs.iter().position(|input| ident.is_some() && input.ident.as_ref() == ident) {
            Some(position) => takes.push((position, *argument)),
            None => {
                let names: Vec<_> =
                    inputs.iter().flat_map(|it| &it.ident).map(Ident::to_string).collect();
                let advice =
                    advise(&quote!(#argument).to_string(), names.iter().map(String::as_str));
                errors.at(argument, format!("this is no input of this tool; {advice}"));
            }
        }
    }
    (takes.len() == arguments.len()).then_some(Refiner { function, takes })
}

/// A way from the end of `path` back to its start, and the dependency that closes it.
fn circle<'a>(
    refiners: &[Option<Refiner<'a>>],
    path: &mut Vec<usize>,
) -> Option<(Vec<usize>, &'a Expr)> {
    refiners[*path.last()?].as_ref()?.takes.iter().find_map(|(next, written)| {
        if path[1..].contains(next) {
            return None;
        }
        path.push(*next);
        let found =
            if *next == path[0] { Some((path.clone(), *written)) } else { circle(refiners, path) };
        path.pop();
        found
    })
}

/// An expression of the type `Opt`.
fn option(
    tool: &TokenStream,
    Refiner { function, takes }: &Refiner<'_>,
    inputs: &[Input],
) -> TokenStream {
    let (values, cx) = tool::locals();
    let [field, definition] =
        ["__field", "__definition"].map(|name| Ident::new(name, Span::mixed_site()));
    let names = takes.iter().map(|(position, _)| &inputs[*position].name);
    let reads = takes.iter().map(|(position, _)| &inputs[*position].read);
    // Bound where they are written, so that a wrong type is reported there.
    let local =
        |(at, written): &(usize, &Expr)| format_ident!("__input{at}", span = written.span());
    let locals: Vec<_> = takes.iter().map(local).collect();
    let call = quote_spanned!(function.span()=> #function(#definition, #(#locals,)* #cx));
    quote! {
        #tool::__private::Opt::Refine(|#field| {
            #tool::__private::refine_with(#field, &[#(#names),*], |#definition, #values, #cx| {
                #(let #locals = #reads;)*
                ::core::result::Result::Ok(#tool::__private::refining(#call))
            })
        })
    }
}
