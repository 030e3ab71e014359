//! Values, and the traits that convert Rust types to and from them.
//!
//! A call's arguments are parsed once into a flat document. They are validated there against the
//! definitions, and then read into the function's parameters. Outputs are written to a document and
//! pass through the same validator. A [`Value`] is built only when a subscriber asks for one.

pub(crate) mod content;
pub(crate) mod describe;
pub(crate) mod document;
mod dynamic;
pub(crate) mod entity;
mod impls;
pub(crate) mod input;
pub(crate) mod marker;
mod media;
mod message;
pub(crate) mod outcome;
pub(crate) mod output;
pub(crate) mod parse;
pub(crate) mod pinned;
pub(crate) mod reader;
mod render;
pub(crate) mod reply;
pub(crate) mod validate;
mod writer;

pub(crate) use self::describe::tables::{Definition, Tables};
pub(crate) use self::describe::tool::ToolData;
pub(crate) use self::document::{Document, NONE, NodeId, ROOT, Token};
pub use self::dynamic::Value;
pub use self::entity::any::AnyEntity;
pub(crate) use self::entity::loader::BoxFuture;
pub use self::entity::typed::{Entity, Ref};
pub use self::input::Input;
pub use self::media::Media;
pub use self::message::{Content, Message};
pub use self::output::Output;
pub(crate) use self::parse::MAX_DEPTH;
pub(crate) use self::pinned::Pinned;
pub use self::reader::{Invalid, Reader};
pub use self::reply::Reply;
pub(crate) use self::reply::Returned;
pub(crate) use self::validate::validator::{EntitySlot, Place, Slot, Validation};
pub use self::writer::Writer;
