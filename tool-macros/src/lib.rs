//! The macros of `tool-api`, which re-exports and documents them.
//!
//! Every macro works in three steps:
//!
//! 1. **Parse** the item and its options into typed structs. An option that cannot be parsed is
//!    reported and left out.
//! 2. **Validate** those structs, reporting every error instead of stopping at the first.
//! 3. **Expand** them, which cannot fail. The valid parts are expanded even after an error, so that
//!    the compiler's own errors appear in the same build and code that uses the item still compiles.
//!
//! The entry points are `tool`, `content`, `subscriber` and `derive`. `handler` is the model of a function
//! with inputs and an output, and `field` is the model of the options on one value.

mod block;
mod bound;
mod constant;
mod constraints;
mod content;
mod derive;
mod docs;
mod errors;
mod field;
mod function;
mod handler;
mod names;
mod options;
mod refine;
mod serde;
mod subscriber;
mod tool;
mod types;
mod values;

use proc_macro::TokenStream;

use crate::field::Family;

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    tool::attribute(options.into(), item.into()).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn subscriber(options: TokenStream, item: TokenStream) -> TokenStream {
    function::attribute("subscriber", options.into(), item.into(), subscriber::expand).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn prompt(options: TokenStream, item: TokenStream) -> TokenStream {
    function::attribute("prompt", options.into(), item.into(), content::prompt).into()
}

#[expect(missing_docs, reason = "documented where `tool-api` re-exports it")]
#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    function::attribute("resource", options.into(), item.into(), content::resource).into()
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
