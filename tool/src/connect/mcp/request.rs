//! Turns the bytes of a line or an HTTP body into validated messages.
//!
//! There are two kinds of protocol version. Up to 2025-11-25, the `initialize` handshake fixes the
//! client's version and capabilities. From 2026-07-28, each request is stateless, and carries the
//! version and capabilities in its `_meta`.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::changes::Filter;
use super::completion::Completion;
use super::content::List;
use super::incoming::{Envelope, Object, Params, as_id, as_text, is_object};
use super::jsonrpc::{self, Id, RpcError};
use super::version::{Client, Version};
use crate::connect::turns::Turn;
use crate::definition::Role;
use crate::diagnostics::{excerpt, shorten};
use crate::{LogLevel, Signal, Value};

/// The most messages that a batch may have.
const MAX_BATCH: usize = 100;

/// The most bytes in a URI. The length is limited because the server stores each subscription's URI.
const MAX_URI: usize = 8 << 10;

/// The contents of one line or one HTTP body.
pub(super) enum Incoming {
    One(Message),
    Batch(Vec<Message>),
}

pub(super) enum Message {
    Request(Request),
    /// A message that gets an error, with its id if that could be read.
    Invalid(Option<Id>, RpcError),
    /// A notification that cancels the request with this id.
    Cancel(Id),
    /// The client's response to a request from the server: the result, or `None` for an error.
    Response(Id, Option<Box<RawValue>>),
    /// A notification or response that the server has no use for.
    Ignored,
}

pub(super) struct Request {
    pub id: Id,
    pub client: Client,
    pub method: Method,
}

pub(super) enum Method {
    Initialize,
    Discover,
    Ping,
    ListTools,
    List(List),
    Complete(Box<Completion>),
    /// `tools/call`, `prompts/get` or `resources/read`.
    CallTool(ToolCall),
    /// `subscriptions/listen`, with the notifications that the client wants.
    Listen(Box<Filter>),
    /// A change to what a client with a handshake receives. The transport applies it.
    Configure(Setting),
}

#[cfg(feature = "oauth")]
impl Method {
    /// The tool, prompt or resource whose permission the request needs.
    pub fn target(&self) -> Option<(Role, &str)> {
        match self {
            Self::CallTool(call) => Some((call.role, &call.name)),
            Self::Complete(completion) => Some(completion.target()),
            Self::Configure(Setting::Subscribe(uri)) => Some((Role::Resource, uri)),
            _ => None,
        }
    }
}

/// Something that a client with a handshake asks the server to remember.
pub(super) enum Setting {
    LogLevel(LogLevel),
    Subscribe(String),
    Unsubscribe(String),
}

/// The parameters of a call to a tool, a prompt or a resource.
pub(super) struct ToolCall {
    pub role: Role,
    /// The name, or the URI of a resource.
    pub name: String,
    /// The arguments as JSON, or empty if there are none. The runtime validates and repairs them.
    pub arguments: String,
    pub progress_token: Option<Id>,
    /// The lowest log level that the client may want, or `None` if it wants no log lines.
    pub log_level: Option<LogLevel>,
    pub retry: Option<Box<Retry>>,
    /// The call's place among its connection's writes, if the transport orders writes.
    pub turn: Option<Turn>,
    /// The signal that the transport raises when it reads a cancellation of this request.
    pub signal: Option<Signal>,
}

/// What a stateless client adds when it repeats a call that ended with a question.
pub(super) struct Retry {
    /// The `requestState` that came with the question. A client that sends answers with its first
    /// request has no state.
    pub state: Option<String>,
    /// The `inputResponses`, or null if they are missing.
    pub responses: Value,
}

/// What the transport knows about a message, apart from its text.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// A stream such as stdio, with the client that the latest handshake described.
    Stream(Client),
    /// An HTTP request, with its MCP headers, and the client that its session id describes.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Http {
        version: Option<&'a str>,
        method: Option<&'a str>,
        name: Option<&'a str>,
        session: Option<Client>,
    },
}

pub(super) fn parse(bytes: &[u8], origin: Origin<'_>) -> Incoming {
    let invalid = |error| Incoming::One(Message::Invalid(None, error));
    let json = match str::from_utf8(bytes) {
        Ok(json) => json.trim_start_matches('\u{feff}').trim_ascii_start(),
        Err(why) => return invalid(RpcError::unreadable(jsonrpc::PARSE_ERROR, &why)),
    };
    if !json.starts_with('[') {
        return Incoming::One(parse_message(json, origin));
    }
    let has_batches = origin.handshake_client().is_ok_and(|client| client.version.has_batches());
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Err(why) => invalid(RpcError::unreadable(jsonrpc::PARSE_ERROR, &why)),
        Ok(batch) if has_batches && (1..=MAX_BATCH).contains(&batch.len()) => {
            Incoming::Batch(batch.iter().map(|one| parse_message(one.get(), origin)).collect())
        }
        Ok(_) => invalid(RpcError::malformed(
            jsonrpc::INVALID_REQUEST,
            format!("only 2025-03-26 has batches, and a batch has 1 to {MAX_BATCH} messages"),
        )),
    }
}

fn parse_message(json: &str, origin: Origin<'_>) -> Message {
    let envelope = match serde_json::from_str::<Envelope<'_>>(json) {
        Ok(envelope) if json.starts_with('{') => envelope,
        other => return unreadable(json, other.err()),
    };
    let (id, params) = (as_id(envelope.id), envelope.params.unwrap_or_default().0);
    let invalid =
        |id, why| Message::Invalid(id, RpcError::malformed(jsonrpc::INVALID_REQUEST, why));
    if as_text(envelope.jsonrpc).as_deref() != Some("2.0") {
        return invalid(id, r#"a message needs "jsonrpc": "2.0""#);
    }
    match (as_text(envelope.method), id) {
        (Some(method), Some(id)) => match validate_request(&method, &params, origin) {
            Ok((client, method)) => Message::Request(Request { id, client, method }),
            Err(error) => Message::Invalid(Some(id), error),
        },
        (Some(_), None) if envelope.id.is_some() => {
            invalid(None, "an id must be a string or an integer")
        }
        (Some(method), None) => as_id(params.request_id)
            .filter(|_| method == "notifications/cancelled")
            .map_or(Message::Ignored, Message::Cancel),
        (None, id) if envelope.result.or(envelope.error).is_some() => {
            let result = envelope.result.map(RawValue::to_owned);
            id.map_or(Message::Ignored, |id| Message::Response(id, result))
        }
        (None, id) => invalid(id, "a request needs a method"),
    }
}

/// Chooses the error for a message that did not parse. The message is parsed again without its
/// `params`, to find the id that lets the client match the error to its request.
fn unreadable(json: &str, why: Option<serde_json::Error>) -> Message {
    let why = why.map_or("it is not an object".to_owned(), |why| why.to_string());
    match serde_json::from_str::<Envelope<'_, IgnoredAny>>(json) {
        Ok(Envelope { id: None, method: Some(_), .. }) => Message::Ignored,
        Ok(envelope) if json.starts_with('{') => {
            let error = RpcError::unreadable(jsonrpc::INVALID_PARAMS, &why);
            Message::Invalid(as_id(envelope.id), error)
        }
        _ => {
            let error = match serde_json::from_str::<IgnoredAny>(json) {
                Ok(_) => RpcError::unreadable(jsonrpc::INVALID_REQUEST, &why),
                Err(why) => RpcError::unreadable(jsonrpc::PARSE_ERROR, &why),
            };
            Message::Invalid(None, error)
        }
    }
}

fn validate_request(
    method: &str,
    params: &Params<'_>,
    origin: Origin<'_>,
) -> Result<(Client, Method), RpcError> {
    let refused = |why| RpcError::refused(jsonrpc::INVALID_PARAMS, why);
    let is_stateless = params.meta().version.is_some()
        || method == "server/discover"
        || (method != "initialize" && origin.handshake_client().is_err());
    if method == "initialize" && !is_stateless {
        let requested = as_text(params.protocol_version)
            .ok_or_else(|| refused("initialize needs a protocolVersion"))?;
        let version = Version::parse(&requested).filter(|version| version.has_handshake());
        let client = Client::new(version.unwrap_or(Version::November2025), params.capabilities);
        return Ok((client, Method::Initialize));
    }
    let client = match is_stateless {
        true => stateless_client(method, params, origin)?,
        false => origin.handshake_client()?,
    };
    let method = match method {
        "tools/call" => Method::CallTool(tool_call(Role::Tool, params, is_stateless)?),
        "prompts/get" => Method::CallTool(tool_call(Role::Prompt, params, is_stateless)?),
        "resources/read" => Method::CallTool(tool_call(Role::Resource, params, is_stateless)?),
        "tools/list" | "prompts/list" | "resources/list" | "resources/templates/list"
            if params.cursor.is_some() =>
        {
            return Err(refused("the list has only one page, so send no cursor"));
        }
        "tools/list" => Method::ListTools,
        "prompts/list" => Method::List(List::Prompts),
        "resources/list" => Method::List(List::Resources),
        "resources/templates/list" => Method::List(List::Templates),
        "completion/complete" => Method::Complete(Box::new(Completion {
            reference: field("ref", params.reference)?,
            argument: field("argument", params.argument)?,
            context: field("context", params.context)?,
        })),
        "server/discover" => Method::Discover,
        "ping" if !is_stateless => Method::Ping,
        "subscriptions/listen" if is_stateless => {
            Method::Listen(field::<Object<Filter>>("notifications", params.notifications)?.0.into())
        }
        "logging/setLevel" if !is_stateless => {
            Method::Configure(Setting::LogLevel(log_level(params.level)?))
        }
        "resources/subscribe" if !is_stateless => {
            Method::Configure(Setting::Subscribe(uri(params)?))
        }
        "resources/unsubscribe" if !is_stateless => {
            Method::Configure(Setting::Unsubscribe(uri(params)?))
        }
        unknown => {
            let message = format!("no method {}", excerpt(unknown));
            // To a client with a handshake, 404 would mean that its session has expired.
            let status = if is_stateless { 404 } else { 200 };
            return Err(RpcError {
                status,
                ..RpcError::refused(jsonrpc::METHOD_NOT_FOUND, message)
            });
        }
    };
    Ok((client, method))
}

/// Reads the client from a stateless request's `_meta`, and checks that the HTTP headers agree
/// with the body.
fn stateless_client(
    method: &str,
    params: &Params<'_>,
    origin: Origin<'_>,
) -> Result<Client, RpcError> {
    let meta = params.meta();
    let capabilities = meta.capabilities.filter(|raw| is_object(raw));
    let Some(requested) = as_text(meta.version).filter(|_| capabilities.is_some()) else {
        let message = "`_meta` needs io.modelcontextprotocol/protocolVersion and \
                       io.modelcontextprotocol/clientCapabilities";
        return Err(match origin {
            Origin::Http { version: Some(header), .. } if Version::parse(header).is_none() => {
                unsupported_version(header)
            }
            _ => RpcError::malformed(jsonrpc::INVALID_PARAMS, message),
        });
    };
    if let Origin::Http { version, .. } = origin {
        check_header("MCP-Protocol-Version", version, &requested)?;
    }
    let version = Version::parse(&requested).filter(|version| !version.has_handshake());
    let version = version.ok_or_else(|| unsupported_version(&requested))?;
    if let Origin::Http { method: method_header, name: name_header, .. } = origin {
        check_header("Mcp-Method", method_header, method)?;
        let name = match method {
            "tools/call" | "prompts/get" => params.name,
            "resources/read" => params.uri,
            _ => None,
        };
        if let Some(name) = as_text(name) {
            check_header("Mcp-Name", name_header, &name)?;
        }
    }
    Ok(Client::new(version, capabilities))
}

fn check_header(name: &str, header: Option<&str>, body: &str) -> Result<(), RpcError> {
    if header == Some(body) {
        return Ok(());
    }
    let message = format!("the header {name} must be {}, as in the body", excerpt(body));
    Err(RpcError::malformed(jsonrpc::HEADER_MISMATCH, message))
}

fn unsupported_version(requested: &str) -> RpcError {
    let supported = Value::from(Version::ALL.map(Version::as_str));
    RpcError::malformed(jsonrpc::UNSUPPORTED_VERSION, "this protocol version is not supported")
        .with_data(Value::map([("supported", supported), ("requested", shorten(requested).into())]))
}

fn log_level(raw: Option<&RawValue>) -> Result<LogLevel, RpcError> {
    let message =
        "a log level is debug, info, notice, warning, error, critical, alert or emergency";
    let level = as_text(raw).and_then(|name| LogLevel::from_name(&name));
    level.ok_or_else(|| RpcError::refused(jsonrpc::INVALID_PARAMS, message))
}

fn uri(params: &Params<'_>) -> Result<String, RpcError> {
    as_text(params.uri).filter(|uri| uri.len() <= MAX_URI).map(String::from).ok_or_else(|| {
        let message = format!("`uri` must be a string of at most {MAX_URI} bytes");
        RpcError::refused(jsonrpc::INVALID_PARAMS, message)
    })
}

fn field<T: DeserializeOwned>(name: &str, raw: Option<&RawValue>) -> Result<T, RpcError> {
    serde_json::from_str(raw.map_or("null", RawValue::get)).map_err(|why| {
        let message = format!("`{name}` is not valid: {}", shorten(&why.to_string()));
        RpcError::refused(jsonrpc::INVALID_PARAMS, message)
    })
}

fn tool_call(role: Role, params: &Params<'_>, is_stateless: bool) -> Result<ToolCall, RpcError> {
    let string = |raw, field| {
        as_text(raw).map(String::from).ok_or_else(|| {
            RpcError::refused(jsonrpc::INVALID_PARAMS, format!("`{field}` must be a string"))
        })
    };
    let retry = match params.request_state {
        None if params.input_responses.is_none() || !is_stateless => None,
        state => Some(Box::new(Retry {
            state: state.map(|_| string(state, "requestState")).transpose()?,
            responses: params
                .input_responses
                .and_then(|it| it.get().parse().ok())
                .unwrap_or_default(),
        })),
    };
    let level = params.meta().log_level.filter(|_| is_stateless);
    let (name, arguments) = match role {
        Role::Resource => (uri(params)?, None),
        _ => (string(params.name, "name")?, params.arguments),
    };
    Ok(ToolCall {
        role,
        name,
        arguments: arguments.map_or("", RawValue::get).to_owned(),
        progress_token: as_id(params.meta().progress_token),
        log_level: level.map(|level| log_level(Some(level))).transpose()?,
        retry,
        turn: None,
        signal: None,
    })
}

impl Origin<'_> {
    /// The client, assuming that the request follows a handshake. Fails if the HTTP header names a
    /// version that has no handshake or is unknown.
    fn handshake_client(self) -> Result<Client, RpcError> {
        match self {
            Self::Stream(client) => Ok(client),
            Self::Http { version: None, session, .. } => Ok(session.unwrap_or(Client::UNKNOWN)),
            Self::Http { version: Some(header), session, .. } => Version::parse(header)
                .filter(|version| version.has_handshake())
                .map(|version| Client { version, ..session.unwrap_or(Client::UNKNOWN) })
                .ok_or_else(|| unsupported_version(header)),
        }
    }
}
