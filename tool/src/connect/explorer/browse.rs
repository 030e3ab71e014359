//! The endpoints that list and describe tools.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;

use super::request::{ApiRequest, VIEW_AS_INVOKER};
use crate::connect::http::{Refusal, Server, json};
use crate::connect::{offered, report};
use crate::{Invoker, ToolDefinition, Value};

/// Lists the caller's tools, prompts and resources, and the invokers that the caller may choose.
pub(super) async fn tools(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Response, Refusal> {
    let (request, runtime) = (ApiRequest::admit(&server, request).await?, server.runtime());
    let tools = offered::catalog(runtime, request.invoker(), &request.caller).await?;
    let invokers = runtime.invokers();
    let choices = invokers.iter().map(Invoker::id).filter(|_| request.caller.has(VIEW_AS_INVOKER));
    let program = std::env::current_exe().unwrap_or_default();
    let body = Value::map([
        ("program", program.file_stem().and_then(|name| name.to_str()).into()),
        ("caller", request.caller.name().into()),
        ("invokers", choices.collect()),
        ("tools", tools.iter().map(ToolDefinition::to_value).collect::<Value>()),
    ]);
    Ok(json(StatusCode::OK, body.to_string()))
}

/// Describes one tool, with its definition refined for the inputs that have been entered so far.
pub(super) async fn describe(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Response, Refusal> {
    let request = ApiRequest::admit(&server, request).await?;
    let tool = server.runner().definition(request.call(&server)).await?;
    let mut subscribers =
        server.runtime().subscribers(&request.tool, request.invoker(), &request.caller)?;
    // Subscribers reveal the paths of the program's source files, so not every caller sees them.
    subscribers.retain(|_| request.caller.has(VIEW_AS_INVOKER));
    Ok(json(StatusCode::OK, report::details(&tool, &subscribers).to_string()))
}
