//! Declares tools for `tools/list`, with only the fields that the client's version has.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::results::{self, Format};
use super::version::Version;
use crate::invoker::MCP;
use crate::{CallError, Caller, Runtime, ToolDefinition, Value};

/// The result of `tools/list`.
#[derive(Serialize)]
pub(super) struct ToolList {
    tools: Vec<CachedDeclaration>,
    #[serde(flatten)]
    cache: Option<CacheHints>,
}

impl ToolList {
    /// Lists the tools that `caller` may use.
    pub async fn new(
        runtime: &Runtime,
        caller: &Caller,
        version: Version,
    ) -> Result<Self, CallError> {
        let (tools, format) = (runtime.catalog(MCP, caller).await?, format_of(runtime, version));
        // Clients request the same list repeatedly, so each definition caches its JSON.
        let key = format!("mcp {} {}", version.as_str(), format.is_structured);
        let declare = |tool: &ToolDefinition| {
            CachedDeclaration(tool.cached(&key, || Declaration::new(tool, format).to_json()))
        };
        Ok(Self { tools: tools.iter().map(declare).collect(), cache: CacheHints::list(version) })
    }

    /// About how many bytes of JSON the list needs.
    pub fn size_hint(&self) -> usize {
        self.tools.iter().map(|tool| tool.0.get().len() + 1).sum()
    }
}

/// Declares `tools` in the latest version, for the command line to print.
#[cfg(feature = "cli")]
pub(in crate::connect) fn declarations(runtime: &Runtime, tools: &[ToolDefinition]) -> Vec<Value> {
    let format = format_of(runtime, Version::July2026);
    let declare = |tool| Declaration::new(tool, format).to_json().get().parse();
    tools.iter().map(|tool| declare(tool).expect("a declaration is JSON")).collect()
}

fn format_of(runtime: &Runtime, version: Version) -> Format {
    Format::new(version, runtime.invokers().iter().find(|invoker| invoker.id() == MCP))
}

/// Tells a stateless client how it may cache a result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CacheHints {
    ttl_ms: u32,
    cache_scope: &'static str,
}

impl CacheHints {
    /// The cache hints for a list, if `version` supports hints. A list depends on the caller's
    /// permissions, and changes when the runtime's tools are replaced or when choices that come
    /// from data change.
    pub fn list(version: Version) -> Option<Self> {
        Self::private(5000, version)
    }

    /// The hints for a result that only this caller may reuse, if `version` has them.
    pub fn private(ttl_ms: u32, version: Version) -> Option<Self> {
        (!version.has_handshake()).then_some(Self { ttl_ms, cache_scope: "private" })
    }
}

struct CachedDeclaration(Arc<Box<RawValue>>);

impl Serialize for CachedDeclaration {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Declaration<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    description: &'a str,
    input_schema: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Annotations<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    icons: Option<[Icon<'a>; 1]>,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<&'a serde_json::Value>,
}

impl<'a> Declaration<'a> {
    fn new(tool: &'a ToolDefinition, Format { version, is_structured }: Format) -> Self {
        Self {
            name: tool.wire_name(),
            title: version.has_tool_title_and_meta().then(|| tool.label()),
            description: tool.description(),
            input_schema: tool.input_schema(),
            output_schema: is_structured.then(|| results::output_schema(tool)).flatten(),
            annotations: version.has_annotations().then(|| Annotations::new(tool)),
            icons: tool.icon().filter(|_| version.has_icons()).map(|src| [Icon { src }]),
            meta: tool.meta().filter(|_| version.has_tool_title_and_meta()),
        }
    }

    fn to_json(&self) -> Box<RawValue> {
        to_raw_value(self).expect("a declaration has string keys")
    }
}

#[derive(Serialize)]
struct Icon<'a> {
    src: &'a str,
}

/// The hints from which a host decides whether to ask before a call. A hint that the author did not
/// give is left out, and the host then assumes the cautious default: the tool is destructive, is not
/// idempotent, and reaches outside the application.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotations<'a> {
    title: &'a str,
    read_only_hint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    destructive_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    idempotent_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open_world_hint: Option<bool>,
}

impl<'a> Annotations<'a> {
    fn new(tool: &'a ToolDefinition) -> Self {
        let is_destructive = tool.is_destructive();
        Self {
            title: tool.label(),
            read_only_hint: tool.operation().is_read_only(),
            destructive_hint: (is_destructive || tool.is_additive()).then_some(is_destructive),
            idempotent_hint: tool.is_idempotent().then_some(true),
            open_world_hint: tool.open_world(),
        }
    }
}
