//! What all events have in common: the tool and the context of the call.

use crate::{Context, ToolDefinition};

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub tool: &'a ToolDefinition,
    pub cx: &'a Context,
}

/// Implements the common methods for an event that has a field `scope`.
macro_rules! event_methods {
    ($event:ident) => {
        impl<'a> $event<'a> {
            /// The invoker, if the call has one.
            pub fn invoker(&self) -> Option<&'a crate::Invoker> {
                self.scope.cx.invoker()
            }

            /// The tool's declared definition.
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

pub(super) use event_methods;
