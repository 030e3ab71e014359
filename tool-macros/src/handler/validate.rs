//! Checks a handler's signature, inputs and return value.

use syn::Attribute;

use super::model::Handler;
use crate::errors::Errors;
use crate::function::Expansion;
use crate::{names, refine, types};

/// Reports every error in the handler. `noun` is the word for the handler in error messages, such as "tool".
pub fn validate(handler: &Handler<'_>, noun: &str, errors: &mut Errors) -> Expansion {
    let function = handler.function;
    let expansion = function.validate(noun, errors);

    for (parameter, input) in handler.inputs() {
        let pattern = &parameter.syntax.pat;
        types::reject_tuple(&parameter.syntax.ty, errors);
        input.options.constraints.validate(errors);
        if let Some(ask) = &input.options.input.ask {
            if input.options.common.sensitive.is_some() {
                errors.at(
                    &ask.key,
                    "a form must not ask for a sensitive value; remove `ask` or `sensitive`",
                );
            }
            if input.options.input.locked.is_some() {
                errors.at(
                    &ask.key,
                    "nobody can give a value for a locked input; remove `ask` or `locked`",
                );
            }
        }
        if input.options.is_flattened {
            continue;
        }
        if input.docs.lacks_description() && !input.options.mentions_description {
            errors.at(
                pattern,
                "this input has no description; add a doc comment above it: `/// What it is for.`",
            );
        }
        match &input.name {
            Some(name) => name.validate(errors),
            None => errors.at(pattern, "an input needs a name; replace the pattern with one, or add `#[input(rename = \"..\")]`"),
        }
    }
    // Two parameters with `#[cfg]` might never be compiled together, so checking their names for
    // duplicates is left to `Builder::build`.
    let unconditional = handler.inputs().filter(|(parameter, _)| parameter.cfgs.is_empty());
    let named = unconditional.map(|(_, input)| input).filter(|it| !it.options.is_flattened);
    names::reject_duplicates(
        named.flat_map(|it| it.name.iter().chain(it.options.aliases())),
        errors,
    );
    refine::validate(&handler.refiner_graph(), errors);

    if let Some(ty) = function.return_type() {
        types::reject_tuple(ty, errors);
    }
    handler.output.constraints.validate(errors);
    if let Some(name) = handler.output.rename() {
        name.validate(errors);
        if handler.docs.lacks_returns_section() {
            errors.at(name, "this output has no description; end the function's doc comment with `/// # Returns` and a line that says what it is");
        }
    }

    let mut reject = |attrs: &[Attribute], name: &str, message: &str| {
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
            errors.at(attr, message);
        }
    };
    reject(&function.attrs, "input", "`#[input]` goes on a parameter");
    for parameter in function.parameters() {
        reject(&parameter.attrs, "output", "a parameter is an input; write `#[input(..)]`");
    }
    expansion
}
