//! The events that fire for each value within the inputs or the outputs.

use std::sync::OnceLock;

use super::scope::{Scope, event_methods};
use crate::value::{Definition, Document, NodeId, Token};
use crate::{InputDefinition, OutputDefinition, Value};

/// What a subscriber did to a value.
pub(crate) enum Change {
    Keep,
    Set(Value),
    Remove,
}

impl Change {
    pub fn depth(&self) -> usize {
        if let Self::Set(value) = self { value.depth() } else { 0 }
    }

    /// Applies the change to the value at `id`, and returns whether there was one.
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
            pub(crate) change: Change,
        }

        event_methods!($event);

        impl<'a> $event<'a> {
            pub(crate) fn new(
                scope: Scope<'a>,
                document: &'a Document,
                id: NodeId,
                definition: Definition,
            ) -> Self {
                let definition = $definition(definition);
                Self { scope, document, id, definition, original: OnceLock::new(), change: Change::Keep }
            }

            /// The tool's declared definition of the value.
            pub fn definition(&self) -> &$definition {
                &self.definition
            }

            /// The path of the value, as in `lines[0].qty`.
            pub fn path(&self) -> String {
                self.document.path(self.id)
            }

            /// Whether the value is an item of a list.
            pub fn is_list_item(&self) -> bool {
                let parent = self.document.nodes[self.id as usize].parent;
                matches!(self.document.token(parent), Token::List(_))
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
    /// Fires before validation for each input value that was sent, at any depth. Parents come before their children.
    ///
    /// Leave a value unchanged if you do not recognise it. If you restrict the subscriber with
    /// `data_type` or `invalid_only`, it is not called for other values.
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
    /// Fires for each output value, at any depth. Children come before their parents.
    ///
    /// The result must fit the definition that is published to the invoker. To change the type, replace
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
