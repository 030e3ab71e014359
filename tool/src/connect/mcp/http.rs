//! Streamable HTTP, without sessions, so that any replica can answer any request.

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

use super::Mcp;
use super::endpoint::{Endpoint, Peer, progress_notification};
use super::request::{self, Incoming, Message, Method, Origin};
use crate::connect::http::{Admitted, Refusal, Server, json, stream};
use crate::connect::unless;
use crate::invoker::MCP;
use crate::{CallError, Caller, Error, Value};

impl Mcp {
    /// The route `/mcp`.
    pub fn router<S: Clone + Send + Sync + 'static>(self, server: &Server) -> Router<S> {
        let endpoint = Endpoint::new(self, server.runtime().clone(), server.runner());
        endpoint.warn_of_unsupplied(&Caller::anonymous().grant("*"));
        server.router([("/mcp", post(answer))]).with_state(Arc::new((server.clone(), endpoint)))
    }
}

type Connector = Arc<(Server, Endpoint)>;

async fn answer(State(this): State<Connector>, request: Request) -> Result<Response, Refusal> {
    let Admitted { caller, head, body } = this.0.admit(MCP, request).await?;
    let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let name = text("mcp-name").map(decoded);
    let origin = Origin::Http {
        version: text("mcp-protocol-version"),
        method: text("mcp-method"),
        name: name.as_deref(),
    };
    let incoming = request::read(&body, origin);
    drop(body);
    let request = match incoming {
        Incoming::One(Message::Request(request)) => request,
        Incoming::One(Message::Invalid(id, fault)) => {
            return Ok(respond((fault.status, fault.response(id.as_deref()))));
        }
        // An id that comes on another connection could be any client's, so it cancels nothing.
        Incoming::One(_) => return Ok(StatusCode::ACCEPTED.into_response()),
        Incoming::Batch(messages) => return outlive(batch(this, messages, caller)).await,
    };

    let reports = matches!(&request.method, Method::Call(call) if call.progress_token.is_some());
    if reports && stream::is_accepted(&head.headers) {
        return Ok(with_progress(this, request, caller).await);
    }
    let has_handshake = request.client.version.has_handshake();
    let reply = async move { respond(this.1.answer(request, &caller, &Silent).await) };
    if has_handshake { outlive(reply).await } else { Ok(reply.await) }
}

fn respond((status, body): (u16, String)) -> Response {
    json(StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), body)
}

/// Before 2026-07-28, a client that disconnects has not cancelled.
async fn outlive(
    work: impl Future<Output = Response> + Send + 'static,
) -> Result<Response, Refusal> {
    Ok(tokio::spawn(work).await.map_err(|why| CallError::from(Error::from(why)))?)
}

async fn batch(this: Connector, messages: Vec<Message>, caller: Caller) -> Response {
    let mut replies = Vec::new();
    for message in messages {
        match message {
            Message::Request(request) => {
                replies.push(this.1.answer(request, &caller, &Silent).await.1)
            }
            Message::Invalid(id, fault) => replies.push(fault.response(id.as_deref())),
            _ => {}
        }
    }
    match replies.is_empty() {
        true => StatusCode::ACCEPTED.into_response(),
        false => json(StatusCode::OK, format!("[{}]", replies.join(","))),
    }
}

/// The stream starts with the first notification, so that an error can still set the status.
async fn with_progress(this: Connector, request: request::Request, caller: Caller) -> Response {
    let ((sender, mut messages), (end, ended)) = (mpsc::channel(1), oneshot::channel());
    let stays = request.client.version.has_handshake();
    tokio::spawn(async move {
        let peer = Streaming(sender);
        let left =
            async { if stays { std::future::pending().await } else { peer.0.closed().await } };
        match unless(left, this.1.answer(request, &caller, &peer)).await {
            Some((200, reply)) => drop(peer.0.send(reply).await),
            refusal => drop(end.send(refusal)),
        }
    });
    match messages.recv().await {
        Some(first) => stream::events(first, messages),
        None => respond(ended.await.ok().flatten().unwrap_or((500, String::new()))),
    }
}

/// A header's value, which may come as `=?base64?..?=`.
fn decoded(value: &str) -> Cow<'_, str> {
    let encoded = value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?="));
    let text = encoded.and_then(|it| String::from_utf8(BASE64_STANDARD.decode(it).ok()?).ok());
    text.map_or(value.into(), Cow::Owned)
}

struct Silent;

impl Peer for Silent {
    async fn progress(&self, _: Value) {}
}

struct Streaming(mpsc::Sender<String>);

impl Peer for Streaming {
    async fn progress(&self, params: Value) {
        drop(self.0.send(progress_notification(&params)).await);
    }
}
