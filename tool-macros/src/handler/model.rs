//! Parses a handler's doc comment, parameters and return value.

use proc_macro2::Ident;
use syn::{Attribute, Pat, PatType};

use crate::docs::Docs;
use crate::errors::Errors;
use crate::field::{Family, FieldOptions, Position};
use crate::function::Function;
use crate::names::Name;
use crate::refine::Node;

pub struct Handler<'a> {
    pub function: &'a Function,
    pub docs: Docs<'a>,
    pub parameters: Vec<Parameter<'a>>,
    /// The `#[output(..)]` options on the function, which apply to its return value.
    pub output: FieldOptions,
}

pub struct Parameter<'a> {
    pub syntax: &'a PatType,
    /// A parameter's `#[cfg]` attributes reach a macro unevaluated, so the generated code repeats
    /// them wherever it uses the parameter.
    pub cfgs: Vec<&'a Attribute>,
    /// `None` if the parameter is not an input but is injected by the runtime, like `State<T>`.
    pub input: Option<Input<'a>>,
}

/// A parameter that callers provide: one with a doc comment or an `#[input]` attribute.
pub struct Input<'a> {
    /// The parameter's name, or `None` if the parameter is a pattern.
    pub ident: Option<&'a Ident>,
    /// The name on the wire, or `None` if the parameter is a pattern without `rename`.
    pub name: Option<Name>,
    pub docs: Docs<'a>,
    pub options: FieldOptions,
}

impl<'a> Handler<'a> {
    pub fn parse(function: &'a Function, errors: &mut Errors) -> Self {
        Self {
            function,
            docs: Docs::parse(&function.attrs),
            parameters: function.parameters().map(|it| Parameter::parse(it, errors)).collect(),
            output: FieldOptions::parse(
                &function.attrs,
                Family::Output,
                Position::Returned,
                errors,
            ),
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&Parameter<'a>, &Input<'a>)> {
        self.parameters.iter().filter_map(|it| Some((it, it.input.as_ref()?)))
    }

    /// The graph of refiners, with a node for each of [`inputs`](Self::inputs).
    pub fn refiner_graph(&self) -> Vec<Node<'_>> {
        let nodes = self.inputs().map(|(_, input)| Node {
            ident: input.ident,
            wire_name: input.wire_name(),
            is_flattened: input.options.is_flattened,
            refiner: input.options.input.refine.as_ref().map(|refine| &refine.value),
        });
        nodes.collect()
    }
}

impl<'a> Parameter<'a> {
    fn parse(syntax: &'a PatType, errors: &mut Errors) -> Self {
        let attributes = |name| syntax.attrs.iter().filter(move |attr| attr.path().is_ident(name));
        let docs = Docs::parse(&syntax.attrs);
        let input = (!docs.is_empty() || attributes("input").next().is_some()).then(|| {
            let options =
                FieldOptions::parse(&syntax.attrs, Family::Input, Position::Parameter, errors);
            let ident = if let Pat::Ident(it) = &*syntax.pat { Some(&it.ident) } else { None };
            Input { ident, name: options.rename().or(ident.map(Name::from)), docs, options }
        });
        Self { syntax, cfgs: attributes("cfg").collect(), input }
    }
}

impl Input<'_> {
    pub fn wire_name(&self) -> &str {
        self.name.as_ref().map_or("_", |name| &name.text)
    }
}
