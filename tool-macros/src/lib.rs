//! The macros of `tool-api`, which re-exports and documents them.
//!
//! Each parses its item into a small model, noting every mistake on the way, and then expands
//! whatever is sound, so that the compiler's own checks show in the same build.

mod constant;
mod constraints;
mod derive;
mod docs;
mod errors;
mod field;
mod function;
mod names;
mod options;
mod pattern;
mod refine;
mod serde;
mod subscriber;
mod tool;
mod types;

use proc_macro::TokenStream;

use crate::field::Family;

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    function::attribute("tool", options.into(), item.into(), tool::expand).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn subscriber(options: TokenStream, item: TokenStream) -> TokenStream {
    function::attribute("subscriber", options.into(), item.into(), subscriber::expand).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_derive(Input, attributes(input, serde))]
pub fn derive_input(item: TokenStream) -> TokenStream {
    derive::expand(&syn::parse_macro_input!(item), Family::Input).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_derive(Output, attributes(output, serde))]
pub fn derive_output(item: TokenStream) -> TokenStream {
    derive::expand(&syn::parse_macro_input!(item), Family::Output).into()
}
