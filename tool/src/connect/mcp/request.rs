//! Reads a message, tells the two eras apart, and makes each one's checks in order.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::version::{Client, Version};
use super::wire::{self, Envelope, Fault, Params, identifier, text};
use crate::Value;
use crate::definition::text::{excerpt, shorten};

/// The most messages in a batch.
const MAX_BATCH: usize = 100;

pub(super) enum Message {
    Request(Request),
    /// With its id, if that could be read.
    Invalid(Option<String>, Fault),
    /// The id of the request to cancel.
    Cancel(String),
    /// The id of a request of ours, and its result if it had one.
    Answer(String, Option<String>),
    Ignored,
}

pub(super) struct Request {
    pub id: String,
    pub client: Client,
    pub method: Method,
}

pub(super) enum Method {
    Initialize,
    Discover,
    Ping,
    List,
    Call(ToolCall),
}

pub(super) struct ToolCall {
    pub name: String,
    pub arguments: String,
    pub progress_token: Option<String>,
    /// What we sent with our question, and the answers.
    pub retry: Option<Box<(String, String)>>,
}

/// What the transport knows of a message.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// As of the handshake.
    Stream(Client),
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Http { version: Option<&'a str>, method: Option<&'a str>, name: Option<&'a str> },
}

/// What came in one line or one body.
pub(super) enum Incoming {
    One(Message),
    Batch(Vec<Message>),
}

pub(super) fn read(bytes: &[u8], origin: Origin<'_>) -> Incoming {
    let invalid = |fault| Incoming::One(Message::Invalid(None, fault));
    let json = match str::from_utf8(bytes) {
        Ok(json) => json.trim_start_matches('\u{feff}').trim_ascii_start(),
        Err(why) => return invalid(Fault::unreadable(wire::PARSE_ERROR, &why)),
    };
    if !json.starts_with('[') {
        return Incoming::One(message(json, origin));
    }
    let takes_batches = origin.client().is_ok_and(|client| client.version == Version::March2025);
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Err(why) => invalid(Fault::unreadable(wire::PARSE_ERROR, &why)),
        Ok(batch) if takes_batches && (1..=MAX_BATCH).contains(&batch.len()) => {
            Incoming::Batch(batch.iter().map(|one| message(one.get(), origin)).collect())
        }
        Ok(_) => invalid(Fault::malformed(
            wire::INVALID_REQUEST,
            format!("only 2025-03-26 has batches, and they take 1 to {MAX_BATCH} messages"),
        )),
    }
}

fn message(json: &str, origin: Origin<'_>) -> Message {
    let parsed = serde_json::from_str::<Envelope<'_>>(json);
    let envelope = match parsed {
        Ok(envelope) if json.starts_with('{') => envelope,
        other => return unreadable(json, other.err()),
    };
    let (id, params) = (identifier(envelope.id), envelope.params.unwrap_or_default());
    let invalid = |id, why| Message::Invalid(id, Fault::malformed(wire::INVALID_REQUEST, why));
    if text(envelope.jsonrpc).as_deref() != Some("2.0") {
        return invalid(id, r#"a message needs "jsonrpc": "2.0""#);
    }
    match (text(envelope.method), id) {
        (Some(method), Some(id)) => match request(&method, &params, origin) {
            Ok((client, method)) => Message::Request(Request { id, client, method }),
            Err(fault) => Message::Invalid(Some(id), fault),
        },
        (Some(_), None) if envelope.id.is_some() => {
            invalid(None, "an id is a string or an integer")
        }
        (Some(method), None) => identifier(params.request_id)
            .filter(|_| method == "notifications/cancelled")
            .map_or(Message::Ignored, Message::Cancel),
        (None, id) if envelope.result.or(envelope.error).is_some() => {
            let result = envelope.result.map(|result| result.get().to_owned());
            id.map_or(Message::Ignored, |id| Message::Answer(id, result))
        }
        (None, id) => invalid(id, "a request needs a method"),
    }
}

/// Reads as little as will let the client match the error to its request.
fn unreadable(json: &str, why: Option<serde_json::Error>) -> Message {
    let why = why.map_or("it is not an object".to_owned(), |why| why.to_string());
    match serde_json::from_str::<Envelope<'_, IgnoredAny>>(json) {
        Ok(Envelope { id: None, method: Some(_), .. }) => Message::Ignored,
        Ok(envelope) if json.starts_with('{') => {
            Message::Invalid(identifier(envelope.id), Fault::unreadable(wire::INVALID_PARAMS, &why))
        }
        _ => Message::Invalid(
            None,
            match serde_json::from_str::<IgnoredAny>(json) {
                Ok(_) => Fault::unreadable(wire::INVALID_REQUEST, &why),
                Err(why) => Fault::unreadable(wire::PARSE_ERROR, &why),
            },
        ),
    }
}

fn request(
    method: &str,
    params: &Params<'_>,
    origin: Origin<'_>,
) -> Result<(Client, Method), Fault> {
    let is_stateless = params.meta.is_some_and(|meta| meta.version.is_some())
        || method == "server/discover"
        || (method != "initialize" && origin.client().is_err());
    if method == "initialize" && !is_stateless {
        let asked = text(params.protocol_version).ok_or_else(|| {
            Fault::refused(wire::INVALID_PARAMS, "initialize needs a protocolVersion")
        })?;
        let version = Version::parse(&asked).filter(|version| version.has_handshake());
        let client = Client::new(version.unwrap_or(Version::November2025), params.capabilities);
        return Ok((client, Method::Initialize));
    }
    let client = if is_stateless { stateless(method, params, origin)? } else { origin.client()? };
    let method = match method {
        "tools/call" => Method::Call(tool_call(params)?),
        "tools/list" if params.cursor.is_none() => Method::List,
        "tools/list" => {
            return Err(Fault::refused(
                wire::INVALID_PARAMS,
                "the list is one page; send no cursor",
            ));
        }
        "server/discover" => Method::Discover,
        "ping" if !is_stateless => Method::Ping,
        // With the handshake, 404 would say that a session has expired.
        unknown => {
            let fault =
                Fault::refused(wire::UNKNOWN_METHOD, format!("no method {}", excerpt(unknown)));
            return Err(Fault { status: if is_stateless { 404 } else { 200 }, ..fault });
        }
    };
    Ok((client, method))
}

fn stateless(method: &str, params: &Params<'_>, origin: Origin<'_>) -> Result<Client, Fault> {
    let meta = params.meta.unwrap_or_default();
    let capabilities = meta.capabilities.filter(|all| all.get().starts_with('{'));
    let Some(asked) = text(meta.version).filter(|_| capabilities.is_some()) else {
        let message = "`_meta` needs io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities";
        return Err(match origin {
            Origin::Http { version: Some(named), .. } if Version::parse(named).is_none() => {
                unsupported(named)
            }
            _ => Fault::malformed(wire::INVALID_PARAMS, message),
        });
    };
    let agree = |header: &str, sent: Option<&str>, body: &str| match sent == Some(body) {
        true => Ok(()),
        false => Err(Fault::malformed(
            wire::HEADER_MISMATCH,
            format!("the header {header} must be {}, as in the body", excerpt(body)),
        )),
    };
    if let Origin::Http { version, .. } = origin {
        agree("MCP-Protocol-Version", version, &asked)?;
    }
    let version = Version::parse(&asked).filter(|version| !version.has_handshake());
    let version = version.ok_or_else(|| unsupported(&asked))?;
    if let Origin::Http { method: sent, name, .. } = origin {
        agree("Mcp-Method", sent, method)?;
        if let Some(tool) = text(params.name).filter(|_| method == "tools/call") {
            agree("Mcp-Name", name, &tool)?;
        }
    }
    Ok(Client::new(version, capabilities))
}

fn unsupported(asked: &str) -> Fault {
    let supported = Version::ALL.map(Version::as_str).into();
    let data =
        Some(Value::map([("supported", supported), ("requested", Value::from(shorten(asked)))]));
    Fault {
        data,
        ..Fault::malformed(wire::UNSUPPORTED_VERSION, "this protocol version is not supported")
    }
}

fn tool_call(params: &Params<'_>) -> Result<ToolCall, Fault> {
    let raw = |raw: Option<&RawValue>| raw.map_or("", RawValue::get).to_owned();
    let needs = |what| Fault::refused(wire::INVALID_PARAMS, format!("`{what}` must be a string"));
    let state =
        params.request_state.map(|state| text(Some(state)).ok_or_else(|| needs("requestState")));
    Ok(ToolCall {
        name: text(params.name).ok_or_else(|| needs("name"))?.into_owned(),
        arguments: raw(params.arguments),
        progress_token: params.meta.and_then(|meta| identifier(meta.progress_token)),
        retry: state
            .transpose()?
            .map(|state| Box::new((state.into_owned(), raw(params.input_responses)))),
    })
}

impl Origin<'_> {
    /// The client of a request that follows a handshake.
    fn client(self) -> Result<Client, Fault> {
        match self {
            Self::Stream(client) => Ok(client),
            Self::Http { version: None, .. } => Ok(Client::UNKNOWN),
            // Without sessions, what the handshake said of its capabilities is gone.
            Self::Http { version: Some(named), .. } => Version::parse(named)
                .filter(|version| version.has_handshake())
                .map(|version| Client { version, can_ask: false })
                .ok_or_else(|| unsupported(named)),
        }
    }
}
