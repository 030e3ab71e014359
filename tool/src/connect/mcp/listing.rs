//! Tools as MCP declares them.

use super::version::Version;
use crate::invoker::{Capability, MCP};
use crate::{Invoker, Operation, Runtime, ToolDefinition, Value};

/// All that a declaration depends on besides its tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Form {
    version: Version,
    is_compact: bool,
}

impl Form {
    pub fn new(runtime: &Runtime, version: Version) -> Self {
        let reduces = |it: &Invoker| it.id() == MCP && it.has(Capability::Reduction);
        Self { version, is_compact: runtime.invokers().iter().any(reduces) }
    }
}

#[cfg(feature = "cli")]
pub(in crate::connect) fn declarations(runtime: &Runtime, tools: &[ToolDefinition]) -> Vec<Value> {
    let form = Form::new(runtime, Version::July2026);
    tools.iter().map(|tool| declare(tool, form)).collect()
}

pub(super) fn declare(tool: &ToolDefinition, Form { version, is_compact }: Form) -> Value {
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
