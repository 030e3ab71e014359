use std::fmt;

use crate::definition::ToolDefinition;
use crate::value::document::{NONE, ROOT, Token};
use crate::value::reply::{Results, Returned};
use crate::value::{Entity, Media, Ref, Value};

/// What a successful call gives, after the subscribers have had their say.
pub struct Outcome {
    pub(super) results: Box<Results>,
    tool: ToolDefinition,
    published: ToolDefinition,
}

impl Outcome {
    pub(super) fn new(
        tool: &ToolDefinition,
        published: &ToolDefinition,
        returned: Returned,
    ) -> Self {
        Self { results: returned.0, tool: tool.clone(), published: published.clone() }
    }

    /// The tool's own definition.
    pub fn tool(&self) -> &ToolDefinition {
        &self.tool
    }

    /// The tool's message, or "LABEL succeeded.".
    pub fn message(&self) -> &str {
        let default = || {
            self.results.default_message.get_or_init(|| format!("{} succeeded.", self.tool.label()))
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
        let (outputs, definition) = (&self.results.outputs, self.published.text_output()?);
        match outputs.token(outputs.entry(ROOT, definition.name())) {
            Token::Text(span) if outputs.children(ROOT).count() == 1 => Some(outputs.str(span)),
            _ => None,
        }
    }

    /// The path and value of each integer output beyond 2^53, which JavaScript would round.
    pub fn large_integers(&self) -> Vec<(String, i128)> {
        let outputs = &self.results.outputs;
        let large = (0..).zip(&outputs.nodes).filter_map(|(id, node)| {
            Some((id, node.token.as_integer().filter(|integer| integer.abs() >= 1 << 53)?))
        });
        let large: std::collections::HashMap<_, _> = large.collect();
        let (mut found, mut pending) = (Vec::new(), vec![ROOT]);
        while let Some(id) = pending.pop().filter(|_| !large.is_empty()) {
            found.extend(large.get(&id).map(|integer| (outputs.path(id), *integer)));
            pending.extend(outputs.children(id).map(|(id, _)| id));
        }
        found.reverse();
        found
    }

    /// The outputs as a compact JSON object, in the order of declaration.
    pub fn json(&self) -> &str {
        self.results.json.get_or_init(|| self.results.outputs.json(ROOT))
    }

    /// Whether there are outputs, or the invoker was told that there could be.
    pub fn has_outputs(&self) -> bool {
        self.published.outputs().next().is_some()
            || self.results.outputs.children(ROOT).next().is_some()
    }

    /// The outputs as a map.
    pub fn outputs(&self) -> Value {
        self.results.outputs.value(ROOT)
    }

    /// One output.
    pub fn get(&self, name: &str) -> Option<Value> {
        Some(self.results.outputs.entry(ROOT, name))
            .filter(|id| *id != NONE)
            .map(|id| self.results.outputs.value(id))
    }

    /// The entities of type `E` among the outputs, at any depth, in order.
    pub fn entities<E: Entity>(&self) -> Vec<Ref<E>> {
        let live = self.results.outputs.live_entities().into_iter();
        live.filter_map(|index| self.results.outputs.entities[index].downcast()).collect()
    }

    /// The value that the function returned, within any `Result` and `Reply`, as no subscriber
    /// has touched it. `None` if it is not a `T`, or borrowed from the inputs.
    pub fn returned<T: 'static>(&self) -> Option<&T> {
        self.results.typed.as_ref()?.downcast_ref()
    }

    /// The images, sounds and files that the tool attached.
    pub fn media(&self) -> &[Media] {
        &self.results.media
    }

    /// What subscribers advise the caller to do next.
    pub fn hints(&self) -> &[String] {
        &self.results.hints
    }

    /// What a model should read, part by part: the outputs (as JSON, unless a subscriber replaced
    /// that text), the message if it says more than that the call succeeded, and the hints.
    pub fn text_parts(&self) -> impl Iterator<Item = &str> {
        let outputs = self
            .custom_text()
            .or(self.text_output())
            .or_else(|| self.has_outputs().then(|| self.json()));
        let is_all = outputs.is_none() && self.results.media.is_empty();
        let message = (self.results.message.is_some() || is_all).then(|| self.message());
        outputs.into_iter().chain(message).chain(self.results.hints.iter().map(String::as_str))
    }

    /// The [`text_parts`](Self::text_parts), each on lines of its own.
    pub fn text(&self) -> String {
        self.text_parts().collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("message", &self.message())
            .field(
                "outputs",
                &format_args!("{}", self.results.outputs.masked(ROOT, &self.tool.0.outputs)),
            )
            .finish_non_exhaustive()
    }
}
