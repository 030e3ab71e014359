//! What a [`#[subscriber]`](crate::subscriber) can listen to. Its parameter's type picks the event.
//!
//! | Event | When | Can |
//! |---|---|---|
//! | [`InputNormalize`], [`OutputNormalize`] | once for each definition, when an invoker's catalog is built | replace or remove it |
//! | [`InputTransform`] | for each input value, parents first | replace or remove it |
//! | [`PreInvoke`] | once, before validation | get, set and remove inputs, or refuse the call |
//! | [`OutputTransform`] | for each output value, children first | replace or remove it |
//! | [`PostInvoke`] | once, after the tool | get, set and remove outputs, and change what is said |
//! | [`Finished`] | at the end of every call | look |

/// Gives an event what they all have.
macro_rules! event {
    ($event:ident) => {
        impl<'a> $event<'a> {
            /// The invoker, if the call has one.
            pub fn invoker(&self) -> Option<&'a crate::Invoker> {
                self.scope.cx.invoker()
            }

            /// The tool's own definition.
            pub fn tool(&self) -> &'a crate::ToolDefinition {
                self.scope.tool
            }

            /// The caller and the application's state.
            pub fn context(&self) -> &'a crate::Context {
                self.scope.cx
            }
        }

        impl std::fmt::Debug for $event<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($event))
                    .field("tool", &self.tool().id())
                    .field("invoker", &self.invoker())
                    .finish_non_exhaustive()
            }
        }
    };
}

mod finished;
mod invoke;
mod normalize;
mod transform;

pub use self::finished::Finished;
pub use self::invoke::{EntityInput, PostInvoke, PreInvoke};
pub use self::normalize::{InputNormalize, OutputNormalize};
pub use self::transform::{InputTransform, OutputTransform};
pub use super::Subscriber;
use crate::context::Context;
use crate::definition::ToolDefinition;

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub tool: &'a ToolDefinition,
    pub cx: &'a Context,
}
