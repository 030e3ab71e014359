//! The public definition of a tool.

use std::any::Any;
use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::tables::Definition;
use crate::definition::{Field, Kind, Role, ToolInfo};
use crate::{Caller, InputDefinition, Operation, OutputDefinition};

/// A tool's definition. It is cheap to clone.
///
/// This is either the definition that the author declared, or the one that is *published* to an
/// invoker after that invoker's subscribers have changed it.
#[derive(Clone)]
pub struct ToolDefinition(pub(crate) Arc<ToolData>);

pub(crate) struct ToolData {
    pub info: Arc<ToolInfo>,
    /// A record of the inputs, including the locked ones.
    pub inputs: Definition,
    /// A record of the outputs.
    pub outputs: Definition,
    pub promises_outputs: bool,
    /// For a published definition, the declared one that it was derived from.
    pub declared: Option<ToolDefinition>,
    pub cache: Mutex<Vec<(String, Arc<dyn Any + Send + Sync>)>>,
}

impl ToolData {
    pub fn new(info: impl Into<Arc<ToolInfo>>, inputs: Definition, outputs: Definition) -> Self {
        let (info, cache) = (info.into(), Mutex::default());
        Self { info, inputs, outputs, promises_outputs: true, declared: None, cache }
    }

    pub fn share(self) -> ToolDefinition {
        ToolDefinition(Arc::new(self))
    }
}

impl Caller {
    /// Whether this caller may see and call `tool`.
    pub fn may_use(&self, tool: &ToolDefinition) -> bool {
        tool.permission().is_none_or(|permission| self.has(permission))
    }
}

impl ToolDefinition {
    /// The id: `name` or `prefix:name`.
    pub fn id(&self) -> &str {
        &self.0.info.id
    }

    /// The name that models and MCP clients use. It is the id with `__` in place of `:`. In a definition that
    /// is published to a model provider, `.` is also replaced with `_`. For a prompt or a resource, it is the
    /// name without `prompt:` or `resource:`.
    pub fn wire_name(&self) -> &str {
        &self.0.info.wire_name
    }

    /// Whether this is a tool, a prompt or a resource.
    pub fn role(&self) -> Role {
        self.0.info.role
    }

    /// The URI or URI template, if this is a resource.
    pub fn uri(&self) -> Option<&str> {
        self.0.info.uri
    }

    /// The media type, if this is a resource that declares one.
    pub fn media_type(&self) -> Option<&str> {
        self.0.info.media_type
    }

    /// The name that people see.
    pub fn label(&self) -> &str {
        &self.0.info.label
    }

    /// What the tool does, in Markdown.
    pub fn description(&self) -> &str {
        &self.0.info.description
    }

    /// The kind of effect that the tool has.
    pub fn operation(&self) -> Operation {
        self.0.info.operation
    }

    /// Whether the tool's effect is hard to undo.
    pub fn is_destructive(&self) -> bool {
        self.0.info.flags.destructive
    }

    /// Whether invokers with `Confirmation` ask a person before the tool runs.
    pub fn needs_confirmation(&self) -> bool {
        self.is_destructive() && !self.0.info.flags.skips_confirmation
    }

    /// Whether the tool takes [`Roots`](crate::Roots), and cannot run without them.
    pub fn requires_roots(&self) -> bool {
        self.0.info.flags.requires_roots
    }

    /// The `ask` inputs that are hidden from the invoker, and so are not among the
    /// [`inputs`](Self::inputs).
    pub fn questions(&self) -> impl Iterator<Item = InputDefinition> {
        self.0.info.questions.iter().map(|field| InputDefinition(self.0.inputs.inner(field)))
    }

    /// Whether the author declared that the tool only adds, and never changes or removes anything.
    pub fn is_additive(&self) -> bool {
        self.0.info.flags.additive
    }

    /// Whether the author declared that repeating a call has no further effect.
    pub fn is_idempotent(&self) -> bool {
        self.0.info.flags.idempotent
    }

    /// Whether the tool reaches systems outside the application, if the author declared that.
    pub fn open_world(&self) -> Option<bool> {
        self.0.info.open_world
    }

    /// The URL of the tool's icon.
    pub fn icon(&self) -> Option<&str> {
        self.0.info.icon.as_deref()
    }

    /// The JSON object that MCP clients receive as the tool's `_meta`.
    pub fn meta(&self) -> Option<&serde_json::Value> {
        self.0.info.meta.as_ref()
    }

    /// Whether the tool may run at the same time as other writes from the same connection.
    pub fn is_concurrent(&self) -> bool {
        self.0.info.flags.concurrent
    }

    /// Whether the tool's results may have attachments.
    pub fn can_attach(&self) -> bool {
        !self.0.info.flags.never_attaches
    }

    /// Whether this is a `#[tool]` function, as opposed to an alias or a `DynamicTool`.
    pub fn is_annotated(&self) -> bool {
        self.0.info.flags.annotated
    }

    /// The output of this name.
    pub fn output(&self, name: &str) -> Option<OutputDefinition> {
        self.outputs().find(|output| output.name() == name)
    }

    /// The tool's only output, if that is a required string and neither an entity nor a choice.
    /// Models receive such an output as raw text instead of JSON.
    pub fn text_output(&self) -> Option<OutputDefinition> {
        self.text_field().map(|field| OutputDefinition(self.0.outputs.inner(field)))
    }

    pub(crate) fn text_field(&self) -> Option<&Arc<Field>> {
        let [only] = self.0.outputs.tables.members(&self.0.outputs.field) else { return None };
        let is_text = matches!(only.kind, Kind::String)
            && !only.name.is_empty()
            && only.constraints.choices.is_none();
        // An entity is published as a string to invokers that use handles.
        let is_entity =
            |it: &Arc<Field>| it.name == only.name && matches!(it.kind, Kind::Entity(_));
        let was_entity = || self.declared().0.outputs.fields().iter().any(is_entity);
        (is_text && only.required && !only.nullable && !was_entity()).then_some(only)
    }

    pub(crate) fn declared(&self) -> &Self {
        self.0.declared.as_ref().unwrap_or(self)
    }

    /// A copy of this definition with other inputs.
    pub(crate) fn with_inputs(&self, inputs: Definition) -> Self {
        ToolData::new(Arc::clone(&self.0.info), inputs, self.0.outputs.clone()).share()
    }

    /// Returns the value that `make` derives from this definition, computing it once for each key.
    ///
    /// A connector can use this to render a tool's declaration only once. The value is dropped with the
    /// definition, so it is not reused for the new tools after a [replacement](crate::Runtime::replace).
    pub fn cached<T: Any + Send + Sync>(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let entries = || self.0.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let known = (entries().iter().filter(|(known, _)| known == key))
            .find_map(|(_, value)| Arc::clone(value).downcast().ok());
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            entries().push((key.to_owned(), value.clone()));
            value
        })
    }

    /// The permission that a caller needs to see and call the tool.
    pub fn permission(&self) -> Option<&str> {
        self.0.info.permission.as_deref()
    }

    /// The tool's time limit, which replaces that of the connector.
    pub fn timeout(&self) -> Option<Duration> {
        self.0.info.timeout
    }

    /// Whether the function is `async`. Connectors run a sync tool on a blocking thread.
    pub fn is_async(&self) -> bool {
        !self.0.info.flags.blocking
    }

    /// Where the tool is defined in the source code.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.info.location
    }

    /// The inputs, in the order of declaration. Locked ones are left out.
    pub fn inputs(&self) -> impl Iterator<Item = InputDefinition> {
        let inputs = &self.0.inputs;
        inputs.tables.visible(&inputs.field).map(|field| InputDefinition(inputs.inner(field)))
    }

    /// If the tool also takes inputs that it does not list, the definition of their values.
    pub fn other_inputs(&self) -> Option<InputDefinition> {
        InputDefinition(self.0.inputs.clone()).other_values()
    }

    /// The input of this name, unless it is locked.
    pub fn input(&self, name: &str) -> Option<InputDefinition> {
        self.inputs().find(|input| input.name() == name)
    }

    /// The outputs, in the order of declaration.
    pub fn outputs(&self) -> impl Iterator<Item = OutputDefinition> {
        self.0.outputs.fields().iter().map(|field| OutputDefinition(self.0.outputs.inner(field)))
    }

    /// Whether every result is guaranteed to fit [`outputs`](Self::outputs). This is false when a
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
