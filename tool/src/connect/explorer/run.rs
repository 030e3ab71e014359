//! The endpoint that runs a tool.
//!
//! A destructive tool takes two requests. The first gets a question and a token, and the second
//! repeats the call with the token and the person's answer. In between, the question is
//! [parked](crate::connect::parked) in the store, so the tool runs with the inputs that were shown.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use tokio::sync::mpsc;

use super::request::ApiRequest;
use crate::connect::future::run_until;
use crate::connect::http::{Refusal, Server, json, stream};
use crate::connect::progress::{self, Report};
use crate::connect::round::Round;
use crate::connect::{parked, report};
use crate::invoker::{CLI, Capability, EXPLORER, ORCHESTRATION};
use crate::{Call, CallError, Error, ErrorKind, Invoker, Outcome, Runner, Value};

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
        if let Some(result) = run_until(sender.closed(), execute(&server, &request, report)).await {
            drop(sender.send(result).await);
        }
    });
    Ok(stream::events(events.recv().await.unwrap_or_default(), events))
}

/// Runs the call until it ends or has a question, and returns the JSON for the page.
async fn execute<F: Future>(
    server: &Server,
    request: &ApiRequest,
    send_progress: impl Fn(Report) -> F,
) -> String {
    let (call, started) = (request.call(server), Instant::now());
    let invoker = call.context().invoker().cloned();
    let run = |call| run_round(server.runner(), request, call);
    let result = match progress::forward(call, send_progress, run).await {
        Ok(Round::Done(outcome)) => Ok(outcome),
        Ok(Round::Question(question)) => {
            let text = question.text().to_owned();
            match parked::park(question, &subject(request), request.inputs()).await {
                Ok(token) => return ask(request, text, token).to_string(),
                Err(error) => Err(error),
            }
        }
        Err(error) => Err(error),
    };
    let milliseconds = started.elapsed().as_micros() as f64 / 1000.0;
    let summary = match &result {
        Ok(outcome) => report::success(outcome),
        Err(error) => report::failure(error, error.to_string()),
    };
    let other_invoker = invoker.filter(|invoker| invoker.id() != EXPLORER);
    let received = other_invoker.map(|invoker| received(&invoker, result));
    let details = [("received", received.into()), ("milliseconds", milliseconds.into())];
    report::with_entries(summary, details).to_string()
}

/// Starts `call`, or resumes it if the request answers a question.
async fn run_round(
    runner: &Runner,
    request: &ApiRequest,
    mut call: Call,
) -> Result<Round, CallError> {
    if let Some(token) = &request.token {
        let resumed = parked::redeem(call, &subject(request), request.inputs(), token).await?;
        call = resumed.ok_or_else(|| {
            let message = "the question has expired or was already answered; run the tool again";
            Error::new(ErrorKind::Unconfirmed, message)
        })?;
        if !request.confirmed {
            return runner.refuse(call, unconfirmed(request)).await;
        }
    }
    runner.run_round(if request.confirmed { call.confirmed() } else { call }, None).await
}

/// Names what a token is valid for. It includes the invoker, because invokers can lock an input to
/// different values.
fn subject(request: &ApiRequest) -> String {
    format!("{} {}", request.invoker(), request.tool)
}

/// Returns the response that asks a question. A client that cannot answer reads it as a failure.
fn ask(request: &ApiRequest, question: String, token: String) -> Value {
    let error = CallError::from(unconfirmed(request));
    let failure = report::failure(&error, error.to_string());
    report::with_entries(failure, [("question", question.into()), ("token", token.into())])
}

fn unconfirmed(request: &ApiRequest) -> Error {
    let message = format!("{} is destructive, and the call was not confirmed", request.tool);
    Error::new(ErrorKind::Unconfirmed, message)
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
