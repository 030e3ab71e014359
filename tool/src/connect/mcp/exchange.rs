//! One HTTP request and its response, which is plain JSON or a stream of server-sent events.
//!
//! The stream does not start until there is a message to send before the response. So a plain call
//! gets plain JSON, and an early error can still set the HTTP status.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::{mpsc, oneshot};

use super::endpoint::Endpoint;
use super::json::Verbatim;
use super::jsonrpc::{self, Id, RpcError};
use super::peer::Peer;
use super::request::{Incoming, Message, Method, Request};
use super::session::Session;
use crate::connect::future::run_until;
use crate::connect::http::{Refusal, Server, json, stream};
use crate::connect::token::random_token;
use crate::{CallError, Caller, Error, LogLevel, Value};

/// The time between the comments that keep a proxy from closing a quiet stream.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

const NO_SESSION: &str = "this request needs a session: send the Mcp-Session-Id from initialize, \
                          or try again if the server's store is down";

/// What all the exchanges of one router share.
pub(super) struct Service {
    pub server: Server,
    pub endpoint: Endpoint,
}

pub(super) struct Exchange {
    service: Arc<Service>,
    caller: Caller,
    session: Option<Session>,
    /// The response's events, if the response may be a stream.
    events: Option<mpsc::Sender<String>>,
    has_sent_event: AtomicBool,
}

impl Exchange {
    pub fn new(service: Arc<Service>, caller: Caller, session: Option<Session>) -> Self {
        Self { service, caller, session, events: None, has_sent_event: false.into() }
    }

    /// Answers the body of a POST.
    pub async fn answer(
        mut self,
        incoming: Incoming,
        accepts_events: bool,
    ) -> Result<Response, Refusal> {
        let (is_stateless, may_stream) = match &incoming {
            Incoming::One(Message::Request(request)) => {
                let may_stream = match &request.method {
                    Method::CallTool(call) => {
                        let asks = call.progress_token.is_some() || call.log_level.is_some();
                        accepts_events && (asks || self.session.is_some())
                    }
                    method => matches!(method, Method::Listen(_)),
                };
                (!request.client.version.has_handshake(), may_stream)
            }
            Incoming::One(_) => (false, false),
            Incoming::Batch(_) => (false, accepts_events && self.session.is_some()),
        };
        if !may_stream && is_stateless {
            return self.respond(incoming).await.map(to_http);
        }
        // The work runs in its own task, because before 2026-07-28 a disconnect does not cancel it.
        let joined = |why| CallError::from(Error::from(why));
        if !may_stream {
            let task = tokio::spawn(async move { self.respond(incoming).await });
            return task.await.map_err(joined)?.map(to_http);
        }
        let (events, mut messages) = mpsc::channel(1);
        self.events = Some(events);
        let task = tokio::spawn(async move {
            let response = self.respond(incoming);
            let response = run_until(self.keep_alive(is_stateless), response).await;
            match response.unwrap_or(Ok(None)) {
                Ok(Some(response)) if self.has_sent_event.load(Relaxed) => {
                    self.send(response.json).await;
                }
                // The request was cancelled, so its stream ends without a response.
                Ok(None) => self.send(String::new()).await,
                response => return response,
            }
            Ok(None)
        });
        match messages.recv().await {
            Some(first) => Ok(stream::events(first, messages)),
            None => task.await.map_err(joined)?.map(to_http),
        }
    }

    /// Answers a GET with the session's changes, until the session ends or `replaced` completes.
    pub fn stream_changes(mut self, replaced: oneshot::Receiver<()>) -> Response {
        let (events, messages) = mpsc::channel(1);
        self.events = Some(events);
        let changes = self.service.endpoint.changes(&self.caller);
        tokio::spawn(async move {
            let Some(session) = &self.session else { return };
            // A GET has no request id, so the id is left empty. `forward` sends only notifications,
            // which do not use the id.
            let peer = RequestPeer { exchange: &self, session: None, id: &Verbatim(String::new()) };
            let forward = changes.forward(|changed| session.subscribed(changed), &peer);
            let forward = tokio::time::timeout(session.claims.time_left(), forward);
            let closed = run_until(self.stopping(), run_until(replaced, self.keep_alive(true)));
            run_until(closed, forward).await;
        });
        stream::events(String::new(), messages)
    }

    /// Returns the response, or `None` if there was no request or it was cancelled.
    async fn respond(&self, incoming: Incoming) -> Result<Option<jsonrpc::Response>, Refusal> {
        let messages = match incoming {
            Incoming::One(message) => return self.handle(message).await,
            Incoming::Batch(messages) => messages,
        };
        let mut responses = Vec::new();
        for message in messages {
            responses.extend(Box::pin(self.handle(message)).await?);
        }
        Ok(jsonrpc::batch(&responses).map(|json| jsonrpc::Response { json, status: 200 }))
    }

    async fn handle(&self, message: Message) -> Result<Option<jsonrpc::Response>, Refusal> {
        let stored = match (message, &self.session) {
            (Message::Request(request), _) => return Ok(self.run(request).await),
            (Message::Invalid(id, error), _) => {
                return Ok(Some(jsonrpc::Response::failure(id.as_ref(), &error)));
            }
            (Message::Cancel(id), Some(session)) => Box::pin(session.cancel(&id)).await,
            (Message::Response(id, result), Some(session)) => {
                Box::pin(session.deliver(&id, result.as_ref().map_or("null", |it| it.get()))).await
            }
            // Without a session, the id in a cancellation or a response could be any client's.
            _ => Ok(()),
        };
        Ok(stored.map(|()| None).map_err(CallError::from)?)
    }

    async fn run(&self, mut request: Request) -> Option<jsonrpc::Response> {
        let (id, has_stream) = (request.id.clone(), self.events.is_some());
        let refuse = |error| Some(jsonrpc::Response::failure(Some(&id), &error));
        let invalid = |why| RpcError::refused(jsonrpc::INVALID_REQUEST, why);
        let session = self.session.as_ref().filter(|_| request.client.version.has_handshake());
        if let Err(error) = self.service.endpoint.check_subscription(&request, &self.caller) {
            return refuse(error);
        }
        match (&mut request.method, session) {
            (Method::Configure(setting), Some(session)) => {
                if let Err(error) = Box::pin(session.apply(setting)).await {
                    return refuse(CallError::from(error).into());
                }
            }
            (Method::Configure(_), None) => return refuse(invalid(NO_SESSION)),
            (Method::Listen(_), _) if !has_stream => {
                return refuse(invalid("a batch cannot listen"));
            }
            // Log lines of every level are queued until `stored_log_level` has read the session's level.
            (Method::CallTool(call), Some(_)) if has_stream => {
                call.log_level = Some(LogLevel::Debug);
            }
            (Method::CallTool(_), Some(_)) => {
                (request.client.can_elicit, request.client.has_roots) = (false, false)
            }
            _ => {}
        }
        let cancelled = async {
            match session {
                Some(session) => session.cancelled(&id).await,
                None => pending().await,
            }
        };
        let peer = RequestPeer { exchange: self, session, id: &id };
        run_until(cancelled, self.service.endpoint.answer(request, &self.caller, &peer)).await
    }

    async fn send(&self, message: String) {
        if let Some(events) = &self.events {
            let is_sent = events.send(message).await.is_ok();
            self.has_sent_event.fetch_or(is_sent, Relaxed);
        }
    }

    /// Sends an SSE comment at every `KEEP_ALIVE` interval. If `ends_on_disconnect` is set, this
    /// completes when the client disconnects. Otherwise it never completes.
    async fn keep_alive(&self, ends_on_disconnect: bool) {
        while tokio::time::timeout(KEEP_ALIVE, self.disconnected()).await.is_err() {
            self.send(String::new()).await;
        }
        if !ends_on_disconnect {
            pending::<()>().await;
        }
    }

    async fn disconnected(&self) {
        if let Some(events) = &self.events {
            events.closed().await;
        }
    }

    fn stopping(&self) -> impl Future<Output = ()> + Send {
        self.service.server.runner().draining()
    }
}

fn to_http(response: Option<jsonrpc::Response>) -> Response {
    let Some(response) = response else { return StatusCode::ACCEPTED.into_response() };
    json(StatusCode::from_u16(response.status).unwrap_or(StatusCode::BAD_REQUEST), response.json)
}

/// The `Peer` through which one request in an exchange sends messages to its client.
struct RequestPeer<'a> {
    exchange: &'a Exchange,
    session: Option<&'a Session>,
    id: &'a Id,
}

impl Peer for RequestPeer<'_> {
    async fn send(&self, message: String) {
        self.exchange.send(message).await;
    }

    async fn request(&self, method: &str, params: Value) -> crate::Result<Value> {
        let Some(session) = self.session else { return Ok(Value::Null) };
        let question = Verbatim(format!("\"{}\"", random_token()?));
        // A stream cannot be resumed, so after a disconnect nobody would learn the call's result.
        let abandoned = run_until(self.stopping(), self.exchange.disconnected());
        self.exchange.send(jsonrpc::message(Some(&question), method, &params)).await;
        run_until(abandoned, session.answer(&question, self.id)).await.unwrap_or(Ok(Value::Null))
    }

    async fn stored_log_level(&self) -> Option<LogLevel> {
        let Some(session) = self.session else { return Some(LogLevel::Debug) };
        // If the store is down, every line is sent, so that the client misses none that it wanted.
        Box::pin(session.log_level()).await.unwrap_or(Some(LogLevel::Debug))
    }

    fn stopping(&self) -> impl Future<Output = ()> + Send {
        self.exchange.stopping()
    }
}
