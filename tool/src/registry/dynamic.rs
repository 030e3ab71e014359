//! Tools that are defined at run time instead of with `#[tool]`.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::spec::{Body, Declared};
use crate::definition::{Field, ToolInfo, Types};
use crate::event::Step;
use crate::schema::import::{Source, import};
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
    inputs: Family,
    outputs: Family,
    /// The names and texts given to `describe`.
    descriptions: Vec<(String, String)>,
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
        let (inputs, outputs, descriptions) = Default::default();
        Self { info, inputs, outputs, descriptions, body }
    }

    /// Adds an input.
    pub fn input(mut self, input: InputDefinition) -> Self {
        self.inputs.listed.push(input.0);
        self
    }

    /// Adds an output.
    pub fn output(mut self, output: OutputDefinition) -> Self {
        self.outputs.listed.push(output.0);
        self
    }

    /// Takes the inputs from the JSON Schema of an object, in any version from draft-07 to 2020-12.
    ///
    /// The schema means what the specification says:
    ///
    /// - An object takes other properties unless `additionalProperties` forbids them.
    /// - Where the schema allows null, the body receives null, and that satisfies `required`.
    /// - `default` is published if it is valid, but is never filled in.
    /// - Unknown keywords and formats are ignored. The [formats](crate::definition::Format) that
    ///   this crate knows are enforced.
    ///
    /// [`build`](crate::Builder::build) fails if the schema has a keyword that cannot be enforced,
    /// and names the keyword and its path. Those are `not`, `if`, `contains`, `prefixItems`,
    /// `patternProperties`, `propertyNames`, `minProperties`, `maxProperties`, the `dependent…` and
    /// `unevaluated…` keywords, a `$ref` that is not a pointer into the same schema, and a `oneOf`
    /// whose schemas do not differ in type, constant or required property.
    ///
    /// ```standalone_crate
    /// use serde_json::json;
    /// use tool::{DynamicTool, Runtime, Value};
    ///
    /// # #[tokio::main]
    /// # async fn main() -> tool::Result<()> {
    /// let schema = json!({"properties": {"X-Retries": {"enum": [1, 3, 5]}}, "required": ["X-Retries"]});
    /// let tool = DynamicTool::new("http.get", "Fetches a page.", async |_, _| Ok(Value::Null))
    ///     .input_schema(&schema)
    ///     .describe("X-Retries", "How often to try.");
    /// let call = Runtime::builder().tool(tool).build()?.call("http.get");
    /// assert!(call.clone().input("X-Retries", 3).execute().await.is_ok());
    /// assert!(call.input("X-Retries", 2).execute().await.is_err());
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn input_schema(mut self, schema: &serde_json::Value) -> Self {
        self.inputs.imported = Some(import(schema, Source::Standalone, true));
        self
    }

    /// Takes the outputs from the JSON Schema of an object, as
    /// [`input_schema`](Self::input_schema) does for the inputs. It also sets
    /// [`attaches`](Self::attaches) to `false`, so that MCP clients get the schema.
    #[track_caller]
    pub fn output_schema(mut self, schema: &serde_json::Value) -> Self {
        self.outputs.imported = Some(import(schema, Source::Standalone, true));
        self.attaches(false)
    }

    /// Sets the description of the input or output `name`. Every input and output needs a description, so use
    /// this method where an imported schema has none. If an input and an output share the name, both get the
    /// description.
    pub fn describe(mut self, name: &str, description: impl Into<String>) -> Self {
        self.descriptions.push((name.to_owned(), description.into()));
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
        let [mut inputs, outputs] =
            [&self.inputs, &self.outputs].map(|family| family.record(&self.descriptions));
        // If a schema could not be imported, the names given to `describe` are not checked, because they
        // would all be reported as missing.
        let is_complete =
            [&inputs, &outputs].iter().all(|it| it.field.constraints.rejected.is_empty());
        for (name, _) in self.descriptions.iter().filter(|_| is_complete) {
            if !inputs.fields().iter().chain(outputs.fields()).any(|field| field.name == *name) {
                let problem = format!("`describe` names `{name}`, which is no input or output");
                Field::edit(&mut inputs.field).constraints.rejected.push(problem);
            }
        }
        let data = ToolData::new(self.info.clone(), inputs, outputs);
        let (definition, body) = (data.share(), Arc::clone(&self.body));
        Declared { definition, body, returns_struct: false, capability: None, needs: &[] }
    }
}

/// The inputs or the outputs of a dynamic tool.
#[derive(Clone, Default)]
struct Family {
    /// The definitions that were added with `input` or `output`.
    listed: Vec<Definition>,
    /// A record of the definitions that were imported from a schema.
    imported: Option<Definition>,
}

impl Family {
    fn record(&self, descriptions: &[(String, String)]) -> Definition {
        let parts = self.listed.iter().cloned();
        let records =
            [Definition::compose(parts, Field::listed)].into_iter().chain(self.imported.clone());
        Definition::compose(records, |records| {
            let (mut members, mut rejected) = (Vec::new(), Vec::new());
            for record in records {
                members.extend_from_slice(Types::default().members(&record));
                rejected.extend_from_slice(&record.constraints.rejected);
            }
            for (name, description) in descriptions {
                for member in members.iter_mut().filter(|member| member.name == *name) {
                    Field::edit(member).description.clone_from(description);
                }
            }
            let mut record = Field::record(members);
            record.constraints.rejected = rejected;
            record
        })
    }
}

impl fmt::Debug for DynamicTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declare().definition.fmt(f)
    }
}
