//! The Streamable HTTP transport. It keeps no sessions, so any replica can answer any request.

use std::borrow::Cow;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::sync::{mpsc, oneshot};

use super::config::Mcp;
use super::endpoint::Endpoint;
use super::jsonrpc::{self, ServerParams};
use super::peer::Peer;
use super::request::{self, Incoming, Message, Method, Origin};
use crate::connect::future::run_until;
use crate::connect::http::{Admitted, Refusal, Server, json, stream};
use crate::invoker::MCP;
use crate::{CallError, Caller, Error};

impl Mcp {
    /// Returns a router that serves MCP at `/mcp`.
    pub fn router<S: Clone + Send + Sync + 'static>(self, server: &Server) -> Router<S> {
        let endpoint = Endpoint::new(self, server.runtime().clone(), server.runner());
        endpoint.warn_of_unsupplied(&Caller::anonymous().grant("*"));
        let connector = Connector { server: server.clone(), endpoint };
        server.router([("/mcp", post(answer))]).with_state(Arc::new(connector))
    }
}

struct Connector {
    server: Server,
    endpoint: Endpoint,
}

async fn answer(State(this): State<Arc<Connector>>, request: Request) -> Result<Response, Refusal> {
    let Admitted { caller, head, body } = this.server.admit(MCP, request).await?;
    let header = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let name = header("mcp-name").map(decode_header);
    let origin = Origin::Http {
        version: header("mcp-protocol-version"),
        method: header("mcp-method"),
        name: name.as_deref(),
    };
    let incoming = request::parse(&body, origin);
    drop(body);
    let request = match incoming {
        Incoming::One(Message::Request(request)) => request,
        Incoming::One(Message::Invalid(id, error)) => {
            return Ok(to_http(jsonrpc::Response::failure(id.as_ref(), &error)));
        }
        // A cancellation is ignored too. Without sessions, its request id could be any client's.
        Incoming::One(_) => return Ok(StatusCode::ACCEPTED.into_response()),
        Incoming::Batch(messages) => return detach(answer_batch(this, messages, caller)).await,
    };

    let wants_progress =
        matches!(&request.method, Method::CallTool(call) if call.progress_token.is_some());
    if wants_progress && stream::is_accepted(&head.headers) {
        return Ok(answer_with_events(this, request, caller).await);
    }
    let has_handshake = request.client.version.has_handshake();
    let response = async move { to_http(this.endpoint.answer(request, &caller, &NoStream).await) };
    if has_handshake { detach(response).await } else { Ok(response.await) }
}

fn to_http(response: jsonrpc::Response) -> Response {
    json(StatusCode::from_u16(response.status).unwrap_or(StatusCode::BAD_REQUEST), response.json)
}

/// Runs `work` in its own task, so that it continues if the client disconnects. Before 2026-07-28,
/// a disconnect does not cancel a request.
async fn detach(
    work: impl Future<Output = Response> + Send + 'static,
) -> Result<Response, Refusal> {
    Ok(tokio::spawn(work).await.map_err(|why| CallError::from(Error::from(why)))?)
}

async fn answer_batch(this: Arc<Connector>, messages: Vec<Message>, caller: Caller) -> Response {
    let mut responses = Vec::new();
    for message in messages {
        responses.push(match message {
            Message::Request(request) => this.endpoint.answer(request, &caller, &NoStream).await,
            Message::Invalid(id, error) => jsonrpc::Response::failure(id.as_ref(), &error),
            _ => continue,
        });
    }
    match jsonrpc::batch(&responses) {
        Some(batch) => json(StatusCode::OK, batch),
        None => StatusCode::ACCEPTED.into_response(),
    }
}

/// Answers with a stream of events: the notifications, and then the response. The stream does not
/// start until it has a message, so that an early error can still set the HTTP status.
async fn answer_with_events(
    this: Arc<Connector>,
    request: request::Request,
    caller: Caller,
) -> Response {
    let (events, mut messages) = mpsc::channel(1);
    let (error_sender, error) = oneshot::channel();
    let has_handshake = request.client.version.has_handshake();
    tokio::spawn(async move {
        let peer = EventStream(events);
        let cancelled = async {
            if has_handshake { std::future::pending().await } else { peer.0.closed().await }
        };
        match run_until(cancelled, this.endpoint.answer(request, &caller, &peer)).await {
            Some(response) if response.status == 200 => drop(peer.0.send(response.json).await),
            Some(response) => drop(error_sender.send(response)),
            None => {}
        }
    });
    match messages.recv().await {
        Some(first) => stream::events(first, messages),
        None => error.await.map_or(StatusCode::INTERNAL_SERVER_ERROR.into_response(), to_http),
    }
}

/// Decodes a header's value if it has the form `=?base64?..?=`.
fn decode_header(value: &str) -> Cow<'_, str> {
    let encoded = value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?="));
    let text = encoded.and_then(|it| String::from_utf8(BASE64_STANDARD.decode(it).ok()?).ok());
    text.map_or(value.into(), Cow::Owned)
}

/// A client that gets a plain JSON response, and so no notifications.
struct NoStream;

impl Peer for NoStream {
    async fn notify(&self, _: impl ServerParams + Send) {}
}

/// A client that gets notifications as server-sent events.
struct EventStream(mpsc::Sender<String>);

impl Peer for EventStream {
    async fn notify(&self, params: impl ServerParams + Send) {
        drop(self.0.send(params.to_notification()).await);
    }
}
