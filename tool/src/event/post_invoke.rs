//! The event that sees all of a call's outputs at once, with its message and hints.

use super::cache::ValueCache;
use super::scope::{Scope, event_methods};
use crate::value::{AnyEntity, Document, ROOT};
use crate::{Entity, Outcome, Ref, Value};

/// The outputs of a call, after [`OutputTransform`](super::OutputTransform).
///
/// A subscriber to this event could give the outputs any shape, so no output schema is published for the
/// tools that it applies to. To keep the schema, declare `keeps_shape`. The outputs are then validated
/// against the schema on each call.
///
/// ```
/// /// Tells a model how to get the next page.
/// #[tool::subscriber(invoker = tool::invoker::AI_AGENTS, keeps_shape)]
/// fn mention_paging(event: &mut tool::event::PostInvoke<'_>) {
///     if let Some(page) = event.get("next_page") {
///         event.add_hint(format!("For more, call again with page {page}."));
///     }
/// }
/// ```
pub struct PostInvoke<'a> {
    scope: Scope<'a>,
    outcome: &'a mut Outcome,
    cache: ValueCache,
}

event_methods!(PostInvoke);

impl<'a> PostInvoke<'a> {
    pub(crate) fn new(scope: Scope<'a>, outcome: &'a mut Outcome) -> Self {
        Self { scope, outcome, cache: ValueCache::default() }
    }

    pub(crate) fn changed(self) -> bool {
        self.cache.changed
    }

    fn outputs_mut(&mut self) -> &mut Document {
        self.cache.invalidate();
        self.outcome.results.json.take();
        &mut self.outcome.results.outputs
    }

    /// Returns an output.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.cache.get(&self.outcome.results.outputs, name)
    }

    /// Sets an output.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.outputs_mut().set_named(name, &value.into());
    }

    /// Removes an output.
    pub fn remove(&mut self, name: &str) {
        self.outputs_mut().remove_named(name);
    }

    /// All the outputs, as a map.
    pub fn outputs(&self) -> Value {
        self.outcome.outputs()
    }

    /// All the outputs, as compact JSON.
    pub fn json(&self) -> &str {
        self.outcome.json()
    }

    /// The entities of type `E` among the outputs, at any depth, in order.
    pub fn entities<E: Entity>(&self) -> Vec<Ref<E>> {
        self.outcome.entities()
    }

    /// Lists the entities among the outputs at any depth, so that one step can give them all
    /// [tokens](AnyEntity::set_token).
    pub fn entities_mut(&mut self) -> Vec<&mut AnyEntity> {
        let reachable = self.outcome.results.outputs.entities_within(ROOT);
        let mut reachable: Vec<_> = reachable.into_iter().map(|(_, at)| at).collect();
        reachable.sort_unstable();
        if reachable.is_empty() {
            return Vec::new();
        }
        let all = self.outputs_mut().entities.iter_mut().enumerate();
        all.filter(|(at, _)| reachable.binary_search(at).is_ok())
            .map(|(_, entity)| entity)
            .collect()
    }

    /// The message.
    pub fn message(&self) -> &str {
        self.outcome.message()
    }

    /// Replaces the message.
    pub fn set_message(&mut self, message: impl Into<String>) {
        self.outcome.results.message = Some(message.into());
    }

    /// Adds advice on what to do next.
    pub fn add_hint(&mut self, hint: impl Into<String>) {
        self.outcome.results.hints.push(hint.into());
    }

    /// See [`Outcome::text_output`].
    pub fn text_output(&self) -> Option<&str> {
        self.outcome.text_output()
    }

    /// The text that a subscriber has set for a model to read instead of the outputs.
    pub fn text(&self) -> Option<&str> {
        self.outcome.results.text.as_deref()
    }

    /// Replaces the text that a model reads. Other callers still receive the outputs.
    ///
    /// Sensitive values in the text are masked, unless the outputs hold them too.
    pub fn set_text(&mut self, text: impl Into<String>) {
        let mut text = text.into();
        if let Some(secrets) = &self.scope.cx.secrets {
            secrets.mask_except(&mut text, || self.outcome.json());
        }
        self.outcome.results.text = Some(text);
    }
}
