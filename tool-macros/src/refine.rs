//! Refiners: the option `#[input(refine = function(other, ..))]` and the dependencies that it
//! creates between a function's inputs.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Result};

use crate::errors::Errors;
use crate::options::{FromOption, RawOption, suggest, ungroup};
use crate::types::{self, local};

pub struct Refiner {
    function: Expr,
    /// The arguments as written. Each should be the name of another parameter.
    dependencies: Vec<Expr>,
}

impl FromOption for Refiner {
    fn from_option(option: &RawOption) -> Result<Self> {
        match ungroup(option.value()?).clone() {
            Expr::Call(call) => {
                Ok(Self { function: *call.func, dependencies: call.args.into_iter().collect() })
            }
            function @ Expr::Path(_) => Ok(Self { function, dependencies: Vec::new() }),
            other => {
                let message = "write `refine = function`, or `refine = function(other_input)`";
                Err(Error::new_spanned(other, message))
            }
        }
    }
}

/// An input of a function, as a node in the graph of dependencies.
pub struct Node<'a> {
    /// The parameter's name, or `None` if the parameter is a pattern.
    pub ident: Option<&'a Ident>,
    pub wire_name: &'a str,
    pub is_flattened: bool,
    pub refiner: Option<&'a Refiner>,
}

/// Finds the input that a refiner's argument names.
fn resolve(dependency: &Expr, nodes: &[Node<'_>]) -> Option<usize> {
    let Expr::Path(path) = ungroup(dependency) else { return None };
    let ident = path.path.get_ident()?;
    nodes.iter().position(|node| node.ident == Some(ident))
}

/// Reports each dependency that is not an input, and the first cycle of dependencies.
pub fn validate(nodes: &[Node<'_>], errors: &mut Errors) {
    let dependencies = nodes.iter().flat_map(|node| node.refiner).flat_map(|it| &it.dependencies);
    let is_flattened = |it: &&Expr| resolve(it, nodes).is_some_and(|at| nodes[at].is_flattened);
    for flattened in dependencies.clone().filter(is_flattened) {
        errors.at(flattened, "a refiner cannot depend on a flattened input; make the field that it needs a parameter");
    }
    for unknown in dependencies.filter(|dependency| resolve(dependency, nodes).is_none()) {
        let names: Vec<_> = nodes.iter().flat_map(|it| it.ident).map(Ident::to_string).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let advice = suggest(&unknown.to_token_stream().to_string(), &names);
        errors.at(unknown, format!("this is not one of the tool's inputs; {advice}"));
    }
    let cycle = (0..nodes.len()).find_map(|start| find_cycle(nodes, &mut vec![start]));
    if let Some((path, last_dependency)) = cycle {
        let names: Vec<_> = path.iter().map(|index| nodes[*index].wire_name).collect();
        let names = names.join("` → `");
        let message =
            format!("these refiners depend on each other: `{names}`; remove a dependency");
        errors.at(last_dependency, message);
    }
}

/// Extends `path` until it returns to its start. Returns the cycle and its last dependency.
fn find_cycle<'a>(nodes: &[Node<'a>], path: &mut Vec<usize>) -> Option<(Vec<usize>, &'a Expr)> {
    nodes[*path.last()?].refiner?.dependencies.iter().find_map(|dependency| {
        let next = resolve(dependency, nodes).filter(|next| !path[1..].contains(next))?;
        path.push(next);
        let cycle = if next == path[0] {
            Some((path.clone(), dependency))
        } else {
            find_cycle(nodes, path)
        };
        path.pop();
        cycle
    })
}

impl Refiner {
    /// Expands to an expression of type `Opt`, or to `None` if a dependency is invalid.
    ///
    /// `read` returns the expression that reads the input at an index of `nodes` from `__inputs`.
    pub fn expand(
        &self,
        tool: &TokenStream,
        nodes: &[Node<'_>],
        read: &dyn Fn(usize) -> Option<TokenStream>,
    ) -> Option<TokenStream> {
        let (mut names, mut reads, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        for dependency in &self.dependencies {
            let index = resolve(dependency, nodes)?;
            names.push(nodes[index].wire_name);
            reads.push(read(index)?);
            variables.push(local(&format!("__input{index}")));
        }
        let [definition, inputs, cx] = ["__definition", "__inputs", "__cx"].map(local);
        let function = &self.function;
        // The function's span makes the compiler report an unsuitable signature at the function's
        // name in the attribute.
        let inferred = quote_spanned!(function.span()=> _);
        let path = quote!(#inferred as #tool::__private::RefinerFn<'_, _, _, _>);
        let refine = types::path_at(&function.to_token_stream(), &path, "refine");
        let call = types::call(&refine, &quote!(#function, #definition, (#(#variables,)*), #cx));
        Some(quote! {
            #tool::__private::Opt::Refine(&[#(#names),*], |#definition, #inputs, #cx| {
                #(let #variables = #reads;)*
                ::core::result::Result::Ok(#call)
            })
        })
    }
}
