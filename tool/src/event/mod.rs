//! The events that a [`#[subscriber]`](crate::subscriber) can handle. The type of its parameter
//! selects the event.
//!
//! | Event | When it fires | What a subscriber can do |
//! |---|---|---|
//! | [`InputNormalize`], [`OutputNormalize`] | once for each definition, when an invoker's catalog is built | replace or remove it |
//! | [`InputTransform`] | for each input value, parents first | replace or remove it |
//! | [`PreInvoke`] | once, before validation | get, set and remove inputs, or refuse the call |
//! | [`OutputTransform`] | for each output value, children first | replace or remove it |
//! | [`PostInvoke`] | once, after the tool | get, set and remove outputs, and change the message and hints |
//! | [`Finished`] | at the end of every call | only observe |

mod cache;
mod finished;
mod normalize;
mod post_invoke;
mod pre_invoke;
pub(crate) mod scope;
pub(crate) mod step;
pub(crate) mod subscriber;
mod transform;

pub use self::finished::Finished;
pub use self::normalize::{InputNormalize, OutputNormalize};
pub use self::post_invoke::PostInvoke;
pub use self::pre_invoke::{EntityInput, PreInvoke};
pub(crate) use self::scope::Scope;
pub(crate) use self::step::Step;
pub use self::subscriber::Subscriber;
pub(crate) use self::subscriber::{AnyEvent, EventKind, Subscribers};
pub use self::transform::{InputTransform, OutputTransform};
