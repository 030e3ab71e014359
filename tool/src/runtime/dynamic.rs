use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::registry::{Body, Step};
use crate::context::{Context, Result};
use crate::definition::field::Field;
use crate::definition::{InputDefinition, Operation, OutputDefinition, ToolData, ToolDefinition};
use crate::value::reply::Returned;
use crate::value::{Reply, Value};

/// A tool that is made at run time, from configuration or a database's schema. Give it to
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
    data: ToolData,
    inputs: Vec<Arc<Field>>,
    outputs: Vec<Arc<Field>>,
    pub(super) run: Body,
}

impl DynamicTool {
    /// A tool whose `body` gets a map of the inputs, with defaults filled in and entities loaded.
    /// It gives a map of the outputs, null for none, or a [`Reply`] of either.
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
        let run: Body = Arc::new(move |inputs, cx| {
            let future = body(inputs.document.value(inputs.id), cx.clone());
            Ok(Step::pending(future, |reply| Returned::from_value(reply?.into())))
        });
        let data = ToolData::new(id, description.into(), Location::caller());
        Self { data, inputs: Vec::new(), outputs: Vec::new(), run }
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

    /// Sets the name for people.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.data.label = label.into();
        self
    }

    /// Sets what it does to the world, which is `Write` otherwise.
    pub fn operation(mut self, operation: Operation) -> Self {
        self.data.operation = operation;
        self
    }

    /// Says that it is hard to undo.
    pub fn destructive(mut self) -> Self {
        self.data.destructive = true;
        self
    }

    /// Sets whether a person is asked before this destructive tool runs. The default is `true`.
    pub fn confirm(mut self, confirm: bool) -> Self {
        self.data.confirm = confirm;
        self
    }

    /// Declares that the tool only adds, and never changes or removes anything.
    pub fn additive(mut self) -> Self {
        self.data.additive = true;
        self
    }

    /// Declares that repeating a call has no further effect.
    pub fn idempotent(mut self) -> Self {
        self.data.idempotent = true;
        self
    }

    /// Declares whether the tool reaches systems outside the application.
    pub fn open_world(mut self, is_open: bool) -> Self {
        self.data.open_world = Some(is_open);
        self
    }

    /// Sets the URL of the tool's icon.
    pub fn icon(mut self, url: impl Into<String>) -> Self {
        self.data.icon = Some(url.into());
        self
    }

    /// Sets the JSON object that MCP clients receive as the tool's `_meta`.
    pub fn meta(mut self, meta: serde_json::Value) -> Self {
        self.data.meta = Some(meta);
        self
    }

    /// Lets the tool run at the same time as other writes from the same connection.
    pub fn concurrent(mut self) -> Self {
        self.data.concurrent = true;
        self
    }

    /// Sets whether results may have attachments. With `false`, MCP clients get an output schema.
    pub fn attaches(mut self, attaches: bool) -> Self {
        self.data.attaches = attaches;
        self
    }

    /// Sets what a caller needs to see and call it.
    pub fn permission(mut self, permission: impl Into<String>) -> Self {
        self.data.permission = Some(permission.into());
        self
    }

    /// Sets its deadline under a connector.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.data.timeout = Some(timeout);
        self
    }

    /// Says that the body blocks, so that connectors run it off the executor's threads.
    pub fn blocking(mut self) -> Self {
        self.data.is_async = false;
        self
    }

    pub(super) fn definition(&self) -> ToolDefinition {
        let [inputs, outputs] =
            [&self.inputs, &self.outputs].map(|all| Arc::new(Field::record(all.clone())));
        ToolDefinition(Arc::new(ToolData { inputs, outputs, ..self.data.clone() }))
    }
}

impl fmt::Debug for DynamicTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definition().fmt(f)
    }
}
