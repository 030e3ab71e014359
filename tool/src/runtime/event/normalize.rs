use super::Scope;
use crate::definition::{InputDefinition, OutputDefinition};

macro_rules! normalize {
    ($(#[$doc:meta])* $event:ident, $definition:ident, $(#[$remove:meta])* remove) => {
        $(#[$doc])*
        ///
        /// It fires for each definition at any depth, parents first. The result is kept for all
        /// of the invoker's callers, so the context's caller is anonymous.
        pub struct $event<'a> {
            pub(in crate::runtime) scope: Scope<'a>,
            pub(in crate::runtime) definition: $definition,
            pub(in crate::runtime) removed: bool,
        }

        event!($event);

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
    /// Changes what an invoker is told of an input.
    ///
    /// A call is still validated by the tool's own definitions, so pair this with an
    /// [`InputTransform`](super::InputTransform) or a [`PreInvoke`](super::PreInvoke) that turns
    /// what is sent into what the tool takes.
    InputNormalize, InputDefinition,
    /// Leaves the input out of the catalog, for one that a subscriber supplies. To keep callers
    /// from sending it, lock it instead.
    remove
}

normalize! {
    /// Changes what an invoker is told of an output.
    ///
    /// What it is told is what it gets: each result is checked against the new definition, so pair
    /// this with an [`OutputTransform`](super::OutputTransform).
    OutputNormalize, OutputDefinition,
    /// Leaves the output out of the catalog and of every result, before any subscriber sees it.
    remove
}
