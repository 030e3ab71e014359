//! Values: the traits that describe Rust types, and reading, checking and writing them.
//!
//! Arguments are parsed once into a flat document, checked there against the definitions, and read
//! from there into the function's parameters. Outputs go the other way through the same checker.
//! Only what a subscriber asks for becomes a [`Value`].

pub(crate) mod check;
mod collections;
pub(crate) mod document;
mod dynamic;
pub(crate) mod entity;
pub(crate) mod findings;
pub(crate) mod fit;
mod foreign;
pub(crate) mod input;
pub(crate) mod marker;
mod mask;
mod media;
pub(crate) mod output;
mod parse;
pub(crate) mod pinned;
mod render;
pub(crate) mod reply;
mod scalars;

use std::pin::Pin;

pub(crate) use self::document::{Document, NodeId};
pub use self::dynamic::Value;
pub use self::entity::{AnyEntity, Entity, Ref};
pub use self::input::{Input, Invalid, Reader};
pub use self::media::Media;
pub use self::output::{Output, Writer};
pub(crate) use self::parse::MAX_DEPTH;
pub use self::reply::Reply;

pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;
