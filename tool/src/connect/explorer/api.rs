//! What the page asks. Each request is `{"tool", "invoker", "inputs", "confirmed"}`, or part of that.

use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::mpsc;

use super::{Connector, Explorer, VIEW_AS_INVOKER};
use crate::connect::http::{Refusal, json, stream};
use crate::connect::progress::{self, Report};
use crate::connect::{envelope, report, unless};
use crate::invoker::{CLI, Capability, EXPLORER, ORCHESTRATION};
use crate::{Call, CallError, Caller, Invoker, Outcome, ToolDefinition, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Asked {
    tool: String,
    invoker: Option<String>,
    inputs: Option<Box<RawValue>>,
    confirmed: bool,
    #[serde(skip)]
    caller: Caller,
}

impl Asked {
    async fn admit(explorer: &Explorer, request: Request) -> Result<Self, Refusal> {
        let request = explorer.server.admit(EXPLORER, request).await?;
        let asked: Self = envelope(&request.body).map_err(|why| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("the request cannot be read: {why}"))
        })?;
        if asked.invoker() != EXPLORER && !request.caller.has(VIEW_AS_INVOKER) {
            let message = format!("choosing an invoker needs the permission {VIEW_AS_INVOKER:?}");
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        Ok(Self { caller: request.caller, ..asked })
    }

    fn invoker(&self) -> &str {
        self.invoker.as_deref().unwrap_or(EXPLORER)
    }

    fn call(&self, explorer: &Explorer) -> Call {
        let call = explorer.server.runtime().call_as(&self.tool, self.invoker());
        let call =
            call.caller(self.caller.clone()).json(self.inputs.as_deref().map_or("", RawValue::get));
        if self.confirmed { call.by_person().confirmed() } else { call.by_person() }
    }
}

pub(super) async fn tools(State(this): Connector, request: Request) -> Result<Response, Refusal> {
    let (asked, runtime) = (Asked::admit(&this, request).await?, this.server.runtime());
    let tools = runtime.catalog(asked.invoker(), &asked.caller).await?;
    let invokers = runtime.invokers();
    let choices = invokers.iter().map(Invoker::id).filter(|_| asked.caller.has(VIEW_AS_INVOKER));
    let program = std::env::current_exe().unwrap_or_default();
    let answer = Value::map([
        ("program", program.file_stem().and_then(|name| name.to_str()).into()),
        ("caller", asked.caller.name().into()),
        ("invokers", choices.collect()),
        ("tools", tools.iter().map(ToolDefinition::to_value).collect::<Value>()),
    ]);
    Ok(json(StatusCode::OK, answer.to_string()))
}

pub(super) async fn describe(
    State(this): Connector,
    request: Request,
) -> Result<Response, Refusal> {
    let asked = Asked::admit(&this, request).await?;
    let tool = asked.call(&this).definition().await?;
    let mut subscribers =
        this.server.runtime().subscribers(&asked.tool, asked.invoker(), &asked.caller)?;
    // Where the program's source is kept is for its authors to know.
    subscribers.retain(|_| asked.caller.has(VIEW_AS_INVOKER));
    Ok(json(StatusCode::OK, report::details(&tool, &subscribers).to_string()))
}

/// Answers with the result; or, if events are accepted, with `{"progress"}`s and then the result.
pub(super) async fn run(State(this): Connector, request: Request) -> Result<Response, Refusal> {
    let streams = stream::is_accepted(request.headers());
    let asked = Asked::admit(&this, request).await?;
    if !streams {
        return Ok(json(StatusCode::OK, finish(&this, &asked, |_| async {}).await));
    }
    let (sender, mut events) = mpsc::channel(1);
    tokio::spawn(async move {
        let report = |Report { done, total, message }| {
            let progress =
                [("done", Value::from(done)), ("total", total.into()), ("message", message.into())];
            sender.send(Value::map([("progress", Value::map(progress))]).to_string())
        };
        if let Some(result) = unless(sender.closed(), finish(&this, &asked, report)).await {
            drop(sender.send(result).await);
        }
    });
    Ok(stream::events(events.recv().await.unwrap_or_default(), events))
}

async fn finish<F: Future>(
    explorer: &Explorer,
    asked: &Asked,
    report: impl Fn(Report) -> F,
) -> String {
    let (call, started) = (asked.call(explorer), Instant::now());
    let invoker = call.context().invoker().cloned();
    let result = progress::run(explorer.server.runner(), call, report).await;
    let milliseconds = started.elapsed().as_micros() as f64 / 1000.0;
    let ending = match &result {
        Ok(outcome) => report::success(outcome),
        Err(error) => report::extended(
            report::failure(error, error.to_string()),
            [("question", error.question().into())],
        ),
    };
    let received = invoker.filter(|it| it.id() != EXPLORER).map(|it| received(&it, result));
    report::extended(ending, [("received", received.into()), ("milliseconds", milliseconds.into())])
        .to_string()
}

/// What the invoker's own connector would hand on.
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
