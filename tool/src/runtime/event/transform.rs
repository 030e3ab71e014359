use std::sync::{Arc, OnceLock};

use super::Scope;
use crate::definition::field::Field;
use crate::definition::{InputDefinition, OutputDefinition};
use crate::value::{Document, NodeId, Value};

/// What a subscriber did to a value.
pub(in crate::runtime) enum Change {
    Keep,
    Set(Value),
    Remove,
}

impl Change {
    pub fn depth(&self) -> usize {
        if let Self::Set(value) = self { value.depth() } else { 0 }
    }

    /// Says whether anything changed.
    pub fn apply(&self, document: &mut Document, id: NodeId) -> bool {
        match self {
            Self::Keep => return false,
            Self::Set(value) => document.set(id, value),
            Self::Remove => document.remove(id),
        }
        true
    }
}

macro_rules! transform {
    ($(#[$doc:meta])* $event:ident, $definition:ident) => {
        $(#[$doc])*
        pub struct $event<'a> {
            scope: Scope<'a>,
            document: &'a Document,
            id: NodeId,
            definition: $definition,
            original: OnceLock<Value>,
            pub(in crate::runtime) change: Change,
        }

        event!($event);

        impl<'a> $event<'a> {
            pub(in crate::runtime) fn new(
                scope: Scope<'a>,
                document: &'a Document,
                id: NodeId,
                field: &Arc<Field>,
            ) -> Self {
                let definition = $definition(Arc::clone(field));
                Self { scope, document, id, definition, original: OnceLock::new(), change: Change::Keep }
            }

            /// The tool's own definition of the value.
            pub fn definition(&self) -> &$definition {
                &self.definition
            }

            /// Where the value is, as in `lines[0].qty`.
            pub fn path(&self) -> String {
                self.document.path(self.id)
            }

            /// The value.
            pub fn value(&self) -> &Value {
                match &self.change {
                    Change::Keep => self.original.get_or_init(|| self.document.value(self.id)),
                    Change::Set(value) => value,
                    Change::Remove => &Value::Null,
                }
            }

            /// Replaces the value.
            pub fn set(&mut self, value: impl Into<Value>) {
                self.change = Change::Set(value.into());
            }

            /// Leaves the value out of its map or list.
            pub fn remove(&mut self) {
                self.change = Change::Remove;
            }
        }
    };
}

transform! {
    /// One input value that was sent, at any depth, parents first, before it is validated.
    ///
    /// Leave alone what you do not recognise. Narrow the subscriber with `data_type` or
    /// `invalid_only`, and the other values cost nothing.
    ///
    /// ```
    /// /// Lets a batch job send email addresses in any case.
    /// #[tool::subscriber(invoker = "batch", data_type = "email")]
    /// fn lowercase(event: &mut tool::event::InputTransform<'_>) {
    ///     if let Some(email) = event.value().as_str() {
    ///         event.set(email.to_lowercase());
    ///     }
    /// }
    /// ```
    InputTransform, InputDefinition
}

transform! {
    /// One output value, at any depth, children first.
    ///
    /// The result must fit the definition that the invoker is told. To change the type, replace
    /// that definition in [`OutputNormalize`](super::OutputNormalize).
    ///
    /// ```
    /// /// Keeps long texts short for a model.
    /// #[tool::subscriber(invoker = tool::invoker::AI_AGENTS, data_type = "text")]
    /// fn first_line(event: &mut tool::event::OutputTransform<'_>) {
    ///     if let Some((first, _)) = event.value().as_str().and_then(|text| text.split_once('\n')) {
    ///         event.set(format!("{first} …"));
    ///     }
    /// }
    /// ```
    OutputTransform, OutputDefinition
}
