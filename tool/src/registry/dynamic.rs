//! Tools that are defined at run time instead of with `#[tool]`.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::spec::{Body, Declared};
use crate::definition::{Field, ToolInfo};
use crate::event::Step;
use crate::value::{Definition, Returned, ToolData};
use crate::{Context, InputDefinition, Operation, OutputDefinition, Reply, Result, Value};

/// A tool that is defined at run time, for example from configuration or a database's schema. Give it to
/// [`Builder::tool`](crate::Builder::tool).
///
/// Its inputs and outputs are checked exactly as those of a [`#[tool]`](macro@crate::tool).
///
/// ```standalone_crate
/// use tool::{DynamicTool, InputDefinition, Operation, OutputDefinition, Runtime, Value};
///
/// # #[tokio::main]
/// # async fn main() -> tool::Result<()> {
/// let mut builder = Runtime::builder();
/// for (unit, metres) in [("feet", 0.3048), ("yards", 0.9144)] {
///     let convert = move |inputs: Value, _cx| async move {
///         Ok(Value::map([("metres", inputs[unit].as_f64().map(|length| length * metres))]))
///     };
///     let tool = DynamicTool::new(&format!("from_{unit}"), format!("Converts {unit}."), convert)
///         .operation(Operation::Transform)
///         .input(InputDefinition::new::<f64>(unit, "The length.").min(0))
///         .output(OutputDefinition::new::<f64>("metres", "The same length."));
///     builder = builder.tool(tool);
/// }
/// let outcome = builder.build()?.call("from_yards").input("yards", 2).execute().await?;
/// assert_eq!(outcome.json(), r#"{"metres":1.8288}"#);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct DynamicTool {
    pub(super) info: ToolInfo,
    inputs: Vec<Definition>,
    outputs: Vec<Definition>,
    body: Body,
}

impl DynamicTool {
    /// Creates a tool. `body` receives a map of the inputs, with defaults filled in and entities
    /// loaded. It returns a map of the outputs, null if there are none, or a [`Reply`] of either.
    #[track_caller]
    pub fn new<F, R>(
        id: &str,
        description: impl Into<String>,
        body: impl Fn(Value, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<R>> + Send + 'static,
        R: Into<Reply<Value>>,
    {
        let body: Body = Arc::new(move |inputs, cx| {
            let future = body(inputs.to_value(), cx.clone());
            Ok(Step::pending(future, |reply| Returned::from_value(reply?.into())))
        });
        let info = ToolInfo::new(id, description.into(), Location::caller());
        Self { info, inputs: Vec::new(), outputs: Vec::new(), body }
    }

    /// Adds an input.
    pub fn input(mut self, input: InputDefinition) -> Self {
        self.inputs.push(input.0);
        self
    }

    /// Adds an output.
    pub fn output(mut self, output: OutputDefinition) -> Self {
        self.outputs.push(output.0);
        self
    }

    /// Sets the name that people see.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.info.label = label.into();
        self
    }

    /// Sets the kind of effect that the tool has. The default is `Write`.
    pub fn operation(mut self, operation: Operation) -> Self {
        self.info.operation = operation;
        self
    }

    /// Declares that the tool's effect is hard to undo.
    pub fn destructive(mut self) -> Self {
        self.info.flags.destructive = true;
        self
    }

    /// Sets whether a person is asked before this destructive tool runs. The default is `true`.
    pub fn confirm(mut self, confirm: bool) -> Self {
        self.info.flags.skips_confirmation = !confirm;
        self
    }

    /// Declares that the tool only adds, and never changes or removes anything.
    pub fn additive(mut self) -> Self {
        self.info.flags.additive = true;
        self
    }

    /// Declares that repeating a call has no further effect.
    pub fn idempotent(mut self) -> Self {
        self.info.flags.idempotent = true;
        self
    }

    /// Declares whether the tool reaches systems outside the application.
    pub fn open_world(mut self, is_open: bool) -> Self {
        self.info.open_world = Some(is_open);
        self
    }

    /// Sets the URL of the tool's icon.
    pub fn icon(mut self, url: impl Into<String>) -> Self {
        self.info.icon = Some(url.into());
        self
    }

    /// Sets the JSON object that MCP clients receive as the tool's `_meta`.
    pub fn meta(mut self, meta: serde_json::Value) -> Self {
        self.info.meta = Some(meta);
        self
    }

    /// Lets the tool run at the same time as other writes from the same connection.
    pub fn concurrent(mut self) -> Self {
        self.info.flags.concurrent = true;
        self
    }

    /// Sets whether results may have attachments. With `false`, MCP clients get an output schema.
    pub fn attaches(mut self, attaches: bool) -> Self {
        self.info.flags.never_attaches = !attaches;
        self
    }

    /// Sets the permission that a caller needs to see and call the tool.
    pub fn permission(mut self, permission: impl Into<String>) -> Self {
        self.info.permission = Some(permission.into());
        self
    }

    /// Sets the tool's time limit, which replaces that of the connector.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.info.timeout = Some(timeout);
        self
    }

    /// Declares that the body blocks, so that connectors run it on a blocking thread.
    pub fn blocking(mut self) -> Self {
        self.info.flags.blocking = true;
        self
    }

    pub(super) fn declare(&self) -> Declared {
        let record =
            |fields: &[Definition]| Definition::compose(fields.iter().cloned(), Field::listed);
        let data = ToolData::new(self.info.clone(), record(&self.inputs), record(&self.outputs));
        let (definition, body) = (data.share(), Arc::clone(&self.body));
        Declared { definition, body, returns_struct: false, capability: None, needs: &[] }
    }
}

impl fmt::Debug for DynamicTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declare().definition.fmt(f)
    }
}
