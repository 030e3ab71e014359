//! Lists prompts and resources, and converts the results of `prompts/get` and `resources/read`.
//!
//! `calls` runs both as it runs a tool. Unlike a tool's, their failures are JSON-RPC errors.

use serde_json::{Value, json};

use super::jsonrpc::{self, RpcError};
use super::listing::CacheHints;
use super::results::{Block, Resource, push_attachment};
use super::version::Version;
use crate::definition::Role;
use crate::invoker::MCP;
use crate::value::Content;
use crate::{Call, CallError, Caller, Error, ErrorKind, Outcome, Runtime, ToolDefinition};

/// A list other than that of the tools.
#[derive(Clone, Copy)]
pub(super) enum List {
    Prompts,
    Resources,
    Templates,
}

impl List {
    /// Lists what `caller` may use.
    pub async fn result(
        self,
        runtime: &Runtime,
        caller: &Caller,
        version: Version,
    ) -> Result<Value, RpcError> {
        let (role, field) = match self {
            Self::Prompts => (Role::Prompt, "prompts"),
            Self::Resources => (Role::Resource, "resources"),
            Self::Templates => (Role::Resource, "resourceTemplates"),
        };
        let mut all = runtime.catalog_of(role, MCP, caller).await?;
        all.retain(|it| is_template(it) == matches!(self, Self::Templates));
        let mut result = json!(CacheHints::list(version));
        result[field] = all.iter().map(|it| declare(it, version)).collect();
        Ok(result)
    }
}

fn is_template(definition: &ToolDefinition) -> bool {
    definition.uri().is_some_and(|uri| uri.contains('{'))
}

fn declare(it: &ToolDefinition, version: Version) -> Value {
    let arguments = it.inputs().map(|input| {
        let (name, required) = (input.name(), input.is_required() && !input.is_nullable());
        json!({"name": name, "description": input.description(), "required": required})
    });
    let has_title_and_meta = version.has_tool_title_and_meta();
    let fields = [
        ("name", Some(it.wire_name().into())),
        ("title", has_title_and_meta.then(|| it.label().into())),
        ("description", Some(it.description().into())),
        ("arguments", (it.role() == Role::Prompt).then(|| arguments.collect())),
        (if is_template(it) { "uriTemplate" } else { "uri" }, it.uri().map(Value::from)),
        ("mimeType", it.media_type().map(Value::from)),
        ("icons", it.icon().filter(|_| version.has_icons()).map(|src| json!([{"src": src}]))),
        ("_meta", it.meta().filter(|_| has_title_and_meta).cloned()),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Converts the result of the prompt `name`, or of the resource whose URI is `name`.
pub(super) fn result(
    role: Role,
    name: &str,
    result: Result<Outcome, CallError>,
    version: Version,
) -> Result<Value, RpcError> {
    let outcome = result.map_err(|it| error(role, name, &it, version))?;
    if role == Role::Resource {
        // Nothing says how long the contents stay fresh, and they may depend on the caller.
        let mut result = json!(CacheHints::private(0, version));
        let contents = outcome.media().iter().map(|it| Resource::new(it, || name.into()));
        result["contents"] = json!(contents.collect::<Vec<_>>());
        return Ok(result);
    }
    let mut messages = Vec::new();
    for (index, message) in outcome.messages().iter().enumerate() {
        let mut blocks = Vec::new();
        match &message.content {
            Content::Text(text) => blocks.push(Block::Text { text: text.into() }),
            Content::Media(media) => push_attachment(&mut blocks, media, index, version),
        }
        let role = if message.is_assistant { "assistant" } else { "user" };
        messages.extend(blocks.iter().map(|block| json!({"role": role, "content": block})));
    }
    Ok(json!({"description": outcome.published().description(), "messages": messages}))
}

/// Converts the failure of a request for the prompt or the resource `name`.
pub(super) fn error(role: Role, name: &str, error: &CallError, version: Version) -> RpcError {
    let is_missing = matches!(error.kind(), ErrorKind::UnknownTool | ErrorKind::InvalidInput);
    let code = match error.kind() {
        // A URI whose variables are not valid names no resource.
        _ if is_missing && role == Role::Resource && version.has_handshake() => {
            jsonrpc::RESOURCE_NOT_FOUND
        }
        _ if is_missing => jsonrpc::INVALID_PARAMS,
        ErrorKind::Denied | ErrorKind::Unconfirmed => jsonrpc::INVALID_PARAMS,
        _ => jsonrpc::INTERNAL_ERROR,
    };
    let data = (role == Role::Resource).then(|| json!({"uri": name}).into());
    RpcError { data, ..RpcError::refused(code, error.to_string()) }
}

/// Fails if `uri` is the resource's template itself, such as `notes://{id}`. Only a completion request may
/// name a resource that way.
pub(super) fn check_uri(call: &Call, uri: &str, version: Version) -> Result<(), RpcError> {
    match call.tool() {
        Some(it) if is_template(it) && it.uri() == Some(uri) => {
            Err(error(Role::Resource, uri, &no_resource().into(), version))
        }
        _ => Ok(()),
    }
}

fn no_resource() -> Error {
    Error::new(ErrorKind::UnknownTool, "no resource has this URI")
}

/// Fails unless `uri` matches a resource and `caller` has the permission for that resource.
pub(super) fn check_subscription(
    runtime: &Runtime,
    uri: &str,
    caller: &Caller,
    version: Version,
) -> Result<(), RpcError> {
    let call = runtime.call_to(Role::Resource, uri, MCP);
    let refusal = match call.tool() {
        Some(resource) if caller.may_use(resource) => return check_uri(&call, uri, version),
        Some(_) => Error::denied("you lack the permission to read this resource"),
        None => no_resource(),
    };
    Err(error(Role::Resource, uri, &refusal.into(), version))
}
