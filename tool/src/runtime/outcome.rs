use std::any::Any;
use std::fmt;
use std::sync::OnceLock;

use crate::definition::ToolDefinition;
use crate::value::document::{NONE, ROOT};
use crate::value::reply::Returned;
use crate::value::{Document, Entity, Media, Ref, Value};

/// What a successful call gives, after the subscribers have had their say.
pub struct Outcome {
    tool: ToolDefinition,
    pub(super) outputs: Document,
    pub(super) message: Option<String>,
    media: Vec<Media>,
    pub(super) hints: Vec<String>,
    pub(super) text: Option<String>,
    pub(super) json: OnceLock<String>,
    default_message: OnceLock<String>,
    typed: Option<Box<dyn Any + Send + Sync>>,
}

impl Outcome {
    pub(super) fn new(tool: &ToolDefinition, returned: Returned) -> Self {
        Self {
            tool: tool.clone(),
            outputs: returned.outputs,
            message: returned.message,
            media: returned.media,
            hints: Vec::new(),
            text: None,
            json: OnceLock::new(),
            default_message: OnceLock::new(),
            typed: returned.typed,
        }
    }

    /// The tool's own definition.
    pub fn tool(&self) -> &ToolDefinition {
        &self.tool
    }

    /// The tool's message, or "LABEL succeeded.".
    pub fn message(&self) -> &str {
        let default =
            || self.default_message.get_or_init(|| format!("{} succeeded.", self.tool.label()));
        self.message.as_ref().unwrap_or_else(default)
    }

    /// The outputs as a compact JSON object, in the order of declaration.
    pub fn json(&self) -> &str {
        self.json.get_or_init(|| self.outputs.json(ROOT))
    }

    /// The outputs as a map.
    pub fn outputs(&self) -> Value {
        self.outputs.value(ROOT)
    }

    /// One output.
    pub fn get(&self, name: &str) -> Option<Value> {
        Some(self.outputs.entry(ROOT, name))
            .filter(|id| *id != NONE)
            .map(|id| self.outputs.value(id))
    }

    /// The entities of type `E` among the outputs, at any depth, in order.
    pub fn entities<E: Entity>(&self) -> Vec<Ref<E>> {
        let live = self.outputs.live_entities().into_iter();
        live.filter_map(|index| self.outputs.entities[index].downcast()).collect()
    }

    /// The value that the function returned, within any `Result` and `Reply`, as no subscriber
    /// has touched it. `None` if it is not a `T`, or borrowed from the inputs.
    pub fn returned<T: 'static>(&self) -> Option<&T> {
        self.typed.as_ref()?.downcast_ref()
    }

    /// The images, sounds and files that the tool attached.
    pub fn media(&self) -> &[Media] {
        &self.media
    }

    /// What subscribers advise the caller to do next.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// What a model should read, part by part: the outputs (as JSON, unless a subscriber replaced
    /// that text), the message if it says more than that the call succeeded, and the hints.
    pub fn text_parts(&self) -> impl Iterator<Item = &str> {
        let has_outputs = self.outputs.children(ROOT).next().is_some();
        let outputs = self.text.as_deref().or_else(|| has_outputs.then(|| self.json()));
        let is_all = outputs.is_none() && self.media.is_empty();
        let message = (self.message.is_some() || is_all).then(|| self.message());
        outputs.into_iter().chain(message).chain(self.hints.iter().map(String::as_str))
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
            .field("outputs", &format_args!("{}", self.outputs.masked(ROOT, &self.tool.0.outputs)))
            .finish_non_exhaustive()
    }
}
