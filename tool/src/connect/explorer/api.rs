//! The JSON endpoints that the page calls to list, describe and run tools.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::mpsc;

use crate::connect::http::{Refusal, Server, json, stream};
use crate::connect::progress::{self, Report};
use crate::connect::{envelope, report, unless};
use crate::invoker::{CLI, Capability, EXPLORER, ORCHESTRATION};
use crate::{Call, CallError, Caller, Invoker, Outcome, ToolDefinition, Value};

/// The permission to see and run tools as another invoker. That invoker may be offered more tools
/// than the explorer, and may have different locked inputs.
pub const VIEW_AS_INVOKER: &str = "view_as_invoker";

/// The body of a request to any endpoint. Each endpoint ignores the fields that it does not need.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ApiRequest {
    tool: String,
    invoker: Option<String>,
    inputs: Option<Box<RawValue>>,
    confirmed: bool,
    #[serde(skip)]
    caller: Caller,
}

impl ApiRequest {
    async fn admit(server: &Server, request: Request) -> Result<Self, Refusal> {
        let admitted = server.admit(EXPLORER, request).await?;
        let request: Self = envelope(&admitted.body).map_err(|why| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("the request cannot be read: {why}"))
        })?;
        if request.invoker() != EXPLORER && !admitted.caller.has(VIEW_AS_INVOKER) {
            let message = format!("choosing an invoker needs the permission {VIEW_AS_INVOKER:?}");
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        Ok(Self { caller: admitted.caller, ..request })
    }

    fn invoker(&self) -> &str {
        self.invoker.as_deref().unwrap_or(EXPLORER)
    }

    fn call(&self, server: &Server) -> Call {
        let call = server.runtime().call_as(&self.tool, self.invoker());
        let call =
            call.caller(self.caller.clone()).json(self.inputs.as_deref().map_or("", RawValue::get));
        if self.confirmed { call.by_person().confirmed() } else { call.by_person() }
    }
}

/// Lists the caller's tools, and the invokers that the caller may choose.
pub(super) async fn tools(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Response, Refusal> {
    let (request, runtime) = (ApiRequest::admit(&server, request).await?, server.runtime());
    let tools = runtime.catalog(request.invoker(), &request.caller).await?;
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
    let tool = request.call(&server).definition().await?;
    let mut subscribers =
        server.runtime().subscribers(&request.tool, request.invoker(), &request.caller)?;
    // Subscribers reveal the paths of the program's source files, so not every caller sees them.
    subscribers.retain(|_| request.caller.has(VIEW_AS_INVOKER));
    Ok(json(StatusCode::OK, report::details(&tool, &subscribers).to_string()))
}

/// Runs a tool and responds with the result. If the client accepts server-sent events, any
/// `{"progress"}` events come before the result.
pub(super) async fn run(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Response, Refusal> {
    let accepts_events = stream::is_accepted(request.headers());
    let request = ApiRequest::admit(&server, request).await?;
    if !accepts_events {
        return Ok(json(StatusCode::OK, execute(&server, &request, |_| async {}).await));
    }
    let (sender, mut events) = mpsc::channel(1);
    tokio::spawn(async move {
        let report = |Report { done, total, message }| {
            let progress =
                [("done", Value::from(done)), ("total", total.into()), ("message", message.into())];
            sender.send(Value::map([("progress", Value::map(progress))]).to_string())
        };
        if let Some(result) = unless(sender.closed(), execute(&server, &request, report)).await {
            drop(sender.send(result).await);
        }
    });
    Ok(stream::events(events.recv().await.unwrap_or_default(), events))
}

async fn execute<F: Future>(
    server: &Server,
    request: &ApiRequest,
    report: impl Fn(Report) -> F,
) -> String {
    let (call, started) = (request.call(server), Instant::now());
    let invoker = call.context().invoker().cloned();
    let result = progress::run(server.runner(), call, report).await;
    let milliseconds = started.elapsed().as_micros() as f64 / 1000.0;
    let summary = match &result {
        Ok(outcome) => report::success(outcome),
        Err(error) => report::with_entries(
            report::failure(error, error.to_string()),
            [("question", error.question().into())],
        ),
    };
    let received = invoker
        .filter(|invoker| invoker.id() != EXPLORER)
        .map(|invoker| received(&invoker, result));
    report::with_entries(
        summary,
        [("received", received.into()), ("milliseconds", milliseconds.into())],
    )
    .to_string()
}

/// Returns the text that the invoker's own connector would send to its client.
fn received(invoker: &Invoker, result: Result<Outcome, CallError>) -> String {
    match (result, invoker.id(), invoker.has(Capability::Reduction)) {
        #[cfg(feature = "mcp")]
        (result, crate::invoker::MCP, false) => crate::mcp::call_result(&result),
        (Ok(outcome), _, true) => outcome.text(),
        (Ok(outcome), CLI, _) => report::success(&outcome).to_string(),
        (Ok(outcome), ..) => report::for_platforms(&outcome),
        (Err(error), CLI, _) => report::failure(&error, error.to_string()).to_string(),
        (Err(error), ORCHESTRATION, _) => Refusal::from(error).body(),
        (Err(error), ..) => error.to_string(),
    }
}
