//! The events that change the definitions that are published to an invoker.

use super::scope::{Scope, event_methods};
use crate::definition::{InputDefinition, OutputDefinition};

macro_rules! normalize {
    ($(#[$doc:meta])* $event:ident, $definition:ident, $(#[$remove:meta])* remove) => {
        $(#[$doc])*
        ///
        /// The event fires for each definition at any depth, parents first. The result is cached and shared
        /// by all of the invoker's callers, so the context's caller is anonymous.
        pub struct $event<'a> {
            pub(crate) scope: Scope<'a>,
            pub(crate) definition: $definition,
            pub(crate) removed: bool,
        }

        event_methods!($event);

        impl $event<'_> {
            /// The definition, as earlier subscribers left it.
            pub fn definition(&self) -> &$definition {
                &self.definition
            }

            /// Replaces the definition. The name stays as it was.
            pub fn set(&mut self, definition: $definition) {
                self.definition = definition;
            }

            $(#[$remove])*
            pub fn remove(&mut self) {
                self.removed = true;
            }
        }
    };
}

normalize! {
    /// Changes the definition of an input that is published to an invoker.
    ///
    /// A call is still validated against the tool's declared definitions, so pair this with an
    /// [`InputTransform`](super::InputTransform) or a [`PreInvoke`](super::PreInvoke) that turns
    /// what is sent into what the tool takes.
    InputNormalize, InputDefinition,
    /// Leaves the input out of the catalog. Use this for an input that a subscriber supplies. It
    /// does not stop callers from sending the input; a lock does that.
    remove
}

normalize! {
    /// Changes the definition of an output that is published to an invoker.
    ///
    /// Each result is checked against the new definition, so pair this
    /// with an [`OutputTransform`](super::OutputTransform).
    OutputNormalize, OutputDefinition,
    /// Leaves the output out of the catalog and of every result, before any subscriber sees it.
    remove
}
