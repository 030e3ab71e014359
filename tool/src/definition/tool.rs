use std::any::Any;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::field::{Field, Kind};
use super::{InputDefinition, OutputDefinition};

/// What a tool does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Describes how something works.
    Explain,
    /// Fetches data.
    Read,
    /// Computes from its inputs.
    Transform,
    /// Sets something off, such as a message or a job.
    Trigger,
    /// Changes data.
    Write,
}

impl Operation {
    /// Whether it changes nothing: explain, read and transform.
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Explain | Self::Read | Self::Transform)
    }

    /// The name in `#[tool(operation = "..")]`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Explain => "explain",
            Self::Read => "read",
            Self::Transform => "transform",
            Self::Trigger => "trigger",
            Self::Write => "write",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A tool's definition: its own, or as an invoker is told it. Cheap to clone.
#[derive(Clone)]
pub struct ToolDefinition(pub(crate) Arc<ToolData>);

#[derive(Clone)]
pub(crate) struct ToolData {
    pub id: String,
    pub wire_name: String,
    /// The ids of the tools that this one offers again.
    pub origins: Vec<String>,
    pub label: String,
    pub description: String,
    pub operation: Operation,
    pub destructive: bool,
    pub permission: Option<String>,
    pub timeout: Option<Duration>,
    pub is_async: bool,
    pub location: &'static Location<'static>,
    /// Whether it is a `#[tool]` function, and so the only tool at its location with its id.
    pub is_annotated: bool,
    /// A record of the inputs, locked ones too.
    pub inputs: Arc<Field>,
    /// A record of the outputs.
    pub outputs: Arc<Field>,
    pub promises_outputs: bool,
    pub additive: bool,
    pub idempotent: bool,
    pub open_world: Option<bool>,
    pub icon: Option<String>,
    pub meta: Option<serde_json::Value>,
    pub confirm: bool,
    pub concurrent: bool,
    pub attaches: bool,
    pub sensitive_attachments: bool,
    /// Whether an output is an entity in the tool's own definition, whatever it is published as.
    pub entity_outputs: Vec<String>,
    pub cache: Cache,
}

#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<(String, Arc<dyn Any + Send + Sync>)>>);

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl ToolData {
    pub fn new(id: &str, description: String, location: &'static Location<'static>) -> Self {
        let nothing = Arc::new(Field::record(Vec::new()));
        Self {
            id: id.to_owned(),
            wire_name: id.replace(':', "__"),
            origins: Vec::new(),
            label: super::text::label(id),
            description,
            operation: Operation::Write,
            destructive: false,
            permission: None,
            timeout: None,
            is_async: true,
            location,
            is_annotated: false,
            inputs: nothing.clone(),
            outputs: nothing,
            promises_outputs: true,
            additive: false,
            idempotent: false,
            open_world: None,
            icon: None,
            meta: None,
            confirm: true,
            concurrent: false,
            attaches: true,
            sensitive_attachments: false,
            entity_outputs: Vec::new(),
            cache: Cache::default(),
        }
    }

    /// Whether what is set up for the tool `id` is for this one.
    pub fn answers_to(&self, id: &str) -> bool {
        self.id == id || self.origins.iter().any(|origin| origin == id)
    }
}

impl ToolDefinition {
    /// The id: `name` or `prefix:name`.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The name for models and MCP: the id, with `:` as `__`.
    pub fn wire_name(&self) -> &str {
        &self.0.wire_name
    }

    /// The name for people.
    pub fn label(&self) -> &str {
        &self.0.label
    }

    /// What the tool does, in Markdown.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// What the tool does to the world.
    pub fn operation(&self) -> Operation {
        self.0.operation
    }

    /// Whether what it does is hard to undo, so that some invokers ask first.
    pub fn is_destructive(&self) -> bool {
        self.0.destructive
    }

    /// Whether invokers with `Confirmation` ask a person before it runs.
    pub fn needs_confirmation(&self) -> bool {
        self.0.destructive && self.0.confirm
    }

    /// Whether the author declared that it only adds, and never changes or removes anything.
    pub fn is_additive(&self) -> bool {
        self.0.additive
    }

    /// Whether the author declared that repeating a call has no further effect.
    pub fn is_idempotent(&self) -> bool {
        self.0.idempotent
    }

    /// Whether it reaches systems outside the application, if the author declared that.
    pub fn open_world(&self) -> Option<bool> {
        self.0.open_world
    }

    /// The URL of its icon.
    pub fn icon(&self) -> Option<&str> {
        self.0.icon.as_deref()
    }

    /// The JSON object that MCP clients receive as its `_meta`.
    pub fn meta(&self) -> Option<&serde_json::Value> {
        self.0.meta.as_ref()
    }

    /// Whether it may run at the same time as other writes from the same connection.
    pub fn is_concurrent(&self) -> bool {
        self.0.concurrent
    }

    /// Whether its results may have attachments.
    pub fn can_attach(&self) -> bool {
        self.0.attaches
    }

    /// Whether it is a `#[tool]` function, as opposed to an alias or a `DynamicTool`.
    pub fn is_annotated(&self) -> bool {
        self.0.is_annotated
    }

    /// The output of this name.
    pub fn output(&self, name: &str) -> Option<OutputDefinition> {
        self.outputs().find(|output| output.name() == name)
    }

    /// The only output, if it is a required string that is neither an entity nor a choice.
    pub fn text_output(&self) -> Option<OutputDefinition> {
        let [only] = self.0.outputs.fields() else { return None };
        let is_text = matches!(only.kind, Kind::String) && only.constraints.choices.is_none();
        (is_text && only.required && !only.nullable && !self.0.entity_outputs.contains(&only.name))
            .then(|| OutputDefinition(Arc::clone(only)))
    }

    /// Returns the value that `make` derives from this definition, computing it once for each key.
    pub fn cached<T: Any + Send + Sync>(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let entries = || self.0.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = (entries().iter().filter(|(known, _)| known == key))
            .find_map(|(_, value)| Arc::clone(value).downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            entries().push((key.to_owned(), value.clone()));
            value
        })
    }

    /// What a caller must have been granted to see and call it.
    pub fn permission(&self) -> Option<&str> {
        self.0.permission.as_deref()
    }

    /// The deadline that connectors give it, in place of their own.
    pub fn timeout(&self) -> Option<Duration> {
        self.0.timeout
    }

    /// Whether the function is `async`. Connectors run any other off the executor's threads.
    pub fn is_async(&self) -> bool {
        self.0.is_async
    }

    /// Where it is defined.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    /// The inputs, in the order of declaration. Locked ones are left out.
    pub fn inputs(&self) -> impl Iterator<Item = InputDefinition> {
        self.0.inputs.fields().iter().filter(|field| !field.locked).cloned().map(InputDefinition)
    }

    /// The input of this name, unless it is locked.
    pub fn input(&self, name: &str) -> Option<InputDefinition> {
        self.inputs().find(|input| input.name() == name)
    }

    /// The outputs, in the order of declaration.
    pub fn outputs(&self) -> impl Iterator<Item = OutputDefinition> {
        self.0.outputs.fields().iter().cloned().map(OutputDefinition)
    }

    /// Whether every result is sure to fit [`outputs`](Self::outputs). It is not when a
    /// [`PostInvoke`](crate::event::PostInvoke) subscriber without `keeps_shape` applies.
    pub fn promises_outputs(&self) -> bool {
        self.0.promises_outputs
    }
}

impl fmt::Debug for ToolDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolDefinition")
            .field("id", &self.id())
            .field("inputs", &self.inputs().collect::<Vec<_>>())
            .field("outputs", &self.outputs().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
