//! Asks a client's user before a destructive call.
//!
//! Without a handshake, the question ends the request, and the answer comes with another. Between
//! them the store holds a digest of the call, under a random key that the client sends back.

use std::time::Duration;

use super::version::Version;
use crate::connect::token::random_token;
use crate::store::Entry;
use crate::{Context, Result, Value};

/// How long a person has to answer.
pub(super) const PATIENCE: Duration = Duration::from_mins(10);

/// The parameters of `elicitation/create`.
pub(super) fn question(message: &str, version: Version) -> Value {
    let ok = serde_json::json!({"type": "boolean", "title": "Go ahead"});
    let form = serde_json::json!({"type": "object", "properties": {"ok": ok}, "required": ["ok"]});
    let mode = (version >= Version::November2025).then(|| ("mode", "form".into()));
    Value::map(
        mode.into_iter()
            .chain([("message", Value::from(message)), ("requestedSchema", form.into())]),
    )
}

/// Whether the user agreed; `None` if this is no answer to our question.
pub(super) fn verdict(answer: &Value) -> Option<bool> {
    match answer["action"].as_str()? {
        "accept" => answer["content"]["ok"].as_bool(),
        "decline" | "cancel" => Some(false),
        _ => None,
    }
}

/// Stands for a tool and its arguments, however they are spelt, and gives neither away.
fn digest(state: &str, tool: &str, arguments: &str) -> String {
    let canonical = match arguments.parse::<Value>() {
        Ok(Value::Map(entries)) if entries.is_empty() => String::new(),
        Ok(value) => value.canonical().to_string(),
        Err(_) => arguments.to_owned(),
    };
    sign(state, &format!("{tool} {canonical}"))
}

/// The fields of a result that asks `message`.
pub(super) async fn ask(
    cx: &Context,
    tool: &str,
    arguments: &str,
    message: &str,
) -> Result<String> {
    let state = random_token()?;
    let entry = Entry { key: key(&state), value: digest(&state, tool, arguments), alias: None };
    cx.locker().lifetime(PATIENCE).put(vec![entry]).await?;
    let params = question(message, Version::July2026);
    Ok(format!(
        r#""inputRequests":{{"confirm":{{"method":"elicitation/create","params":{params}}}}},"requestState":"{state}""#
    ))
}

/// Whether `state` came with a question to this caller about this call. It does so once.
pub(super) async fn redeem(cx: &Context, tool: &str, arguments: &str, state: &str) -> Result<bool> {
    Ok(cx.locker().take(&key(state)).await?.is_some_and(|it| it == digest(state, tool, arguments)))
}

/// The state itself stays out of the store, so that no one there can try guesses at the digest.
fn key(state: &str) -> String {
    format!("confirm:{}", sign(state, ""))
}

fn sign(state: &str, text: &str) -> String {
    hmac_sha256::HMAC::mac(text, state).map(|byte| format!("{byte:02x}")).concat()
}
