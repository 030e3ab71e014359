//! Tools as MCP declares them.

use super::version::Version;
use crate::invoker::{Capability, MCP};
use crate::{CallError, Caller, Operation, Runtime, ToolDefinition, Value};

/// What `tools/list` gives this caller.
pub(super) async fn list(
    runtime: &Runtime,
    caller: &Caller,
    version: Version,
) -> Result<Vec<Value>, CallError> {
    let is_compact =
        runtime.invokers().iter().any(|it| it.id() == MCP && it.has(Capability::Reduction));
    let catalog = runtime.catalog(MCP, caller).await?;
    Ok(catalog.iter().map(|tool| declare(tool, version, is_compact)).collect())
}

#[cfg(feature = "cli")]
pub(in crate::connect) async fn declarations(
    runtime: &Runtime,
    caller: &Caller,
) -> Result<Vec<Value>, CallError> {
    list(runtime, caller, Version::July2026).await
}

fn declare(tool: &ToolDefinition, version: Version, is_compact: bool) -> Value {
    let operation = tool.operation();
    let is_structured =
        version.has_structured_content() && !is_compact && tool.outputs().next().is_some();
    // Without these, a client takes a tool for destructive and for one that reaches outside.
    let annotations = present([
        ("title", Some(tool.label().into())),
        ("readOnlyHint", Some(operation.is_read_only().into())),
        ("destructiveHint", Some(tool.is_destructive().into())),
        (
            "openWorldHint",
            matches!(operation, Operation::Explain | Operation::Transform).then(|| false.into()),
        ),
    ]);
    present([
        ("name", Some(tool.wire_name().into())),
        ("title", (version >= Version::June2025).then(|| tool.label().into())),
        ("description", Some(tool.description().into())),
        ("inputSchema", Some(tool.input_schema())),
        ("outputSchema", is_structured.then(|| tool.output_schema()).flatten()),
        ("annotations", Some(annotations)),
    ])
}

fn present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Value {
    Value::map(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
