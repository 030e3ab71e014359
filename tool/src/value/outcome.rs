//! The result of a successful call.

use std::fmt;

use super::document::{NONE, ROOT, Token};
use super::reply::Results;
use crate::{Entity, Media, Message, Ref, ToolDefinition, Value};

/// The result of a successful call, after the subscribers have transformed it.
pub struct Outcome {
    pub(crate) results: Box<Results>,
    pub(crate) published: ToolDefinition,
}

impl Outcome {
    /// The tool's declared definition.
    pub fn tool(&self) -> &ToolDefinition {
        self.published.declared()
    }

    /// The tool's message. The default is "LABEL succeeded.", with the tool's label.
    pub fn message(&self) -> &str {
        let default = || {
            self.results
                .default_message
                .get_or_init(|| format!("{} succeeded.", self.tool().label()))
        };
        self.results.message.as_ref().unwrap_or_else(default)
    }

    /// The definition that was published to this call's invoker.
    pub fn published(&self) -> &ToolDefinition {
        &self.published
    }

    /// The message, if the tool or a subscriber set one.
    pub fn custom_message(&self) -> Option<&str> {
        self.results.message.as_deref()
    }

    /// The text that a subscriber set for a model to read in place of the outputs.
    pub fn custom_text(&self) -> Option<&str> {
        self.results.text.as_deref()
    }

    /// The value of the published [text output](ToolDefinition::text_output), if there is one.
    pub fn text_output(&self) -> Option<&str> {
        let (outputs, definition) = (&self.results.outputs, self.published.text_field()?);
        match outputs.token(outputs.entry(ROOT, &definition.name)) {
            Token::Text(span) if outputs.children(ROOT).count() == 1 => Some(outputs.str(span)),
            _ => None,
        }
    }

    /// The path and value of each integer output beyond 2^53, which JavaScript would round.
    pub fn large_integers(&self) -> Vec<(String, i128)> {
        let outputs = &self.results.outputs;
        // Scanning the flat nodes is much faster than walking the tree, and usually finds nothing.
        if !outputs.nodes.iter().any(|node| node.token.is_inexact_integer()) {
            return Vec::new();
        }
        let (mut found, mut pending) = (Vec::new(), vec![ROOT]);
        while let Some(id) = pending.pop() {
            let large = Some(outputs.token(id)).filter(|token| token.is_inexact_integer());
            found.extend(large.and_then(Token::as_integer).map(|it| (outputs.path(id), it)));
            pending.extend(outputs.children(id).map(|(id, _)| id));
        }
        found.reverse();
        found
    }

    /// The outputs as a compact JSON object, in the order of declaration.
    pub fn json(&self) -> &str {
        self.results.json.get_or_init(|| self.results.outputs.json(ROOT))
    }

    /// Whether the result has outputs, or the published definition has any.
    pub fn has_outputs(&self) -> bool {
        !self.published.0.outputs.fields().is_empty()
            || self.results.outputs.children(ROOT).next().is_some()
    }

    /// The outputs as a map.
    pub fn outputs(&self) -> Value {
        self.results.outputs.value(ROOT)
    }

    /// The output with this name.
    pub fn get(&self, name: &str) -> Option<Value> {
        Some(self.results.outputs.entry(ROOT, name))
            .filter(|id| *id != NONE)
            .map(|id| self.results.outputs.value(id))
    }

    /// The entities of type `E` among the outputs, at any depth, in order.
    pub fn entities<E: Entity>(&self) -> Vec<Ref<E>> {
        self.results.outputs.reachable_entities().filter_map(|entity| entity.downcast()).collect()
    }

    /// The value that the function returned, unwrapped from any `Result` and `Reply` and unchanged
    /// by subscribers. This is `None` if the value is not a `T`, or if it borrows from the inputs.
    pub fn returned<T: 'static>(&self) -> Option<&T> {
        self.results.typed.as_ref()?.downcast_ref()
    }

    /// The images, sounds and files that the tool attached, or the contents of a resource.
    pub fn media(&self) -> &[Media] {
        &self.results.media
    }

    /// The messages, if this is the result of a [prompt](macro@crate::prompt).
    pub fn messages(&self) -> &[Message] {
        self.returned::<Vec<Message>>().map_or(&[], Vec::as_slice)
    }

    /// Advice from subscribers on what the caller could do next.
    pub fn hints(&self) -> &[String] {
        &self.results.hints
    }

    /// The parts of the text for a model: the outputs, the message and the hints.
    ///
    /// The outputs are the [custom text](Self::custom_text), the [raw text](Self::text_output) or
    /// JSON, in that order of preference. The default message is included only if there are no
    /// outputs or attachments.
    pub fn text_parts(&self) -> impl Iterator<Item = &str> {
        let outputs = self
            .custom_text()
            .or(self.text_output())
            .or_else(|| self.has_outputs().then(|| self.json()));
        let is_empty = outputs.is_none() && self.results.media.is_empty();
        let message = (self.results.message.is_some() || is_empty).then(|| self.message());
        outputs.into_iter().chain(message).chain(self.results.hints.iter().map(String::as_str))
    }

    /// The [`text_parts`](Self::text_parts), joined by line breaks.
    pub fn text(&self) -> String {
        self.text_parts().collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs = self.results.outputs.masked(&self.tool().0.outputs);
        f.debug_struct("Outcome")
            .field("message", &self.message())
            .field("outputs", &format_args!("{outputs}"))
            .finish_non_exhaustive()
    }
}
