//! The Streamable HTTP transport: its routes, and the headers that it reads.
//!
//! A POST carries messages from the client, which an [`Exchange`] answers. A GET opens the stream
//! on which a client with a session learns of changes. Any replica can answer any request.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::sync::oneshot;

use super::config::Mcp;
use super::endpoint::Endpoint;
use super::exchange::{Exchange, Service};
use super::request::{self, Incoming, Message, Method, Origin};
use super::session::Session;
use super::session_id::Signer;
use super::version::Version;
use crate::Caller;
use crate::connect::http::{Admitted, Refusal, Server, stream};
use crate::invoker::MCP;

const SESSION_ID: &str = "mcp-session-id";
const PROTOCOL_VERSION: &str = "mcp-protocol-version";

impl Mcp {
    /// Returns a router that serves MCP at `/mcp`.
    ///
    /// Clients keep streams open to learn of changes. If you do not serve the router with
    /// [`Server::serve`], end those streams at shutdown by [draining](crate::Runner::drain) the
    /// server's runner.
    pub fn router<S: Clone + Send + Sync + 'static>(self, server: &Server) -> Router<S> {
        let endpoint = Endpoint::new(self, server.runtime().clone(), server.runner());
        endpoint.warn_of_unsupplied(&Caller::anonymous().grant("*"));
        let connector = Connector {
            service: Arc::new(Service { server: server.clone(), endpoint }),
            signer: Signer::new(server.runtime().clone()),
            streams: Mutex::default(),
        };
        server.router([("/mcp", post(answer).get(listen))]).with_state(Arc::new(connector))
    }
}

struct Connector {
    service: Arc<Service>,
    signer: Signer,
    /// A sender for each session that has a GET stream on this replica. Dropping the sender ends the stream.
    streams: Mutex<HashMap<String, oneshot::Sender<()>>>,
}

impl Connector {
    /// Returns the request's session, if it has one. Fails if the session id is not valid.
    async fn session(
        &self,
        headers: &HeaderMap,
        caller: &Caller,
    ) -> Result<Option<Session>, Refusal> {
        let Some(id) = text(headers, SESSION_ID) else { return Ok(None) };
        let version = text(headers, PROTOCOL_VERSION).and_then(Version::parse);
        if version.is_some_and(|version| !version.has_handshake()) {
            return Ok(None);
        }
        match self.signer.verify(id, caller).await {
            Ok(Some(claims)) => {
                Ok(Some(Session::new(claims, self.service.server.runtime(), caller)))
            }
            Ok(None) => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "this session has expired or is not this caller's; send initialize again",
            )),
            // The id cannot be checked while the store is down, but most requests need no session.
            Err(_) => Ok(None),
        }
    }
}

async fn answer(State(this): State<Arc<Connector>>, request: Request) -> Result<Response, Refusal> {
    let Admitted { caller, head, body } = this.service.server.admit(MCP, request).await?;
    let session = this.session(&head.headers, &caller).await;
    let name = text(&head.headers, "mcp-name").map(decode_header);
    let origin = Origin::Http {
        version: text(&head.headers, PROTOCOL_VERSION),
        method: text(&head.headers, "mcp-method"),
        name: name.as_deref(),
        session: session.as_ref().ok().and_then(Option::as_ref).map(|it| it.claims.client),
    };
    let incoming = request::parse(&body, origin);
    drop(body);
    #[cfg(feature = "oauth")]
    if let Incoming::One(Message::Request(request)) = &incoming
        && let Some((role, name)) = request.method.target()
    {
        this.service.server.check_scopes(&caller, role, name)?;
    }
    let (session, new_id) = match &incoming {
        // If the store is down, the client gets no session id, and continues without a session.
        Incoming::One(Message::Request(it)) if matches!(it.method, Method::Initialize) => {
            (None, this.signer.issue(it.client, &caller).await.ok())
        }
        _ => (session?, None),
    };
    let exchange = Exchange::new(Arc::clone(&this.service), caller, session);
    let mut response = exchange.answer(incoming, stream::is_accepted(&head.headers)).await?;
    if let Some(id) = new_id.and_then(|id| HeaderValue::try_from(id).ok()) {
        response.headers_mut().insert(SESSION_ID, id);
    }
    Ok(response)
}

async fn listen(State(this): State<Arc<Connector>>, request: Request) -> Result<Response, Refusal> {
    let version = text(request.headers(), PROTOCOL_VERSION).map(Version::parse);
    if version == Some(None) {
        return Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            "this protocol version is not supported",
        ));
    }
    let is_stateless = version.flatten().is_some_and(|version| !version.has_handshake());
    if is_stateless || !request.headers().contains_key(SESSION_ID) {
        let refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "GET needs an MCP session");
        return Ok(([(header::ALLOW, "POST")], refusal).into_response());
    }
    let Admitted { caller, head, .. } = this.service.server.admit(MCP, request).await?;
    let session = this.session(&head.headers, &caller).await?.ok_or_else(|| {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the store is unavailable; try again shortly")
    })?;
    // A notification may be sent on only one stream, so a new stream replaces the session's
    // previous stream.
    let (sender, replaced) = oneshot::channel();
    let mut streams = this.streams.lock().unwrap_or_else(PoisonError::into_inner);
    streams.retain(|_, stream| !stream.is_closed());
    streams.insert(session.claims.nonce.clone(), sender);
    Ok(Exchange::new(Arc::clone(&this.service), caller, Some(session)).stream_changes(replaced))
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Decodes a header's value if it has the form `=?base64?..?=`.
fn decode_header(value: &str) -> Cow<'_, str> {
    let encoded = value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?="));
    let text = encoded.and_then(|it| String::from_utf8(BASE64_STANDARD.decode(it).ok()?).ok());
    text.map_or(value.into(), Cow::Owned)
}
