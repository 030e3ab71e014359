use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::field::Field;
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
    #[cfg_attr(not(feature = "orchestration"), expect(dead_code))]
    pub is_annotated: bool,
    /// A record of the inputs, locked ones too.
    pub inputs: Arc<Field>,
    /// A record of the outputs.
    pub outputs: Arc<Field>,
    pub promises_outputs: bool,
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
