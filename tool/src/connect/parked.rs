//! Keeps a question in the store between the request that asks it and the request that answers it.
//!
//! Stateless MCP and the explorer both return a question as the response to a request. The client
//! gets a random token, and sends the token back with the answer and the same call. Any replica
//! that shares the store can then resume the call.
//!
//! The store entry's value is a digest of the call, followed by the call's computed defaults and
//! earlier answers (`Question::pinned`). The digest is an HMAC with the token as its secret key.
//! The token is never stored, so someone who can read the store cannot use the digest to check a
//! guess at the arguments.

use std::time::Duration;

use super::round::OpenQuestion;
use super::token::random_token;
use crate::store::Entry;
use crate::{Call, CallError, Result, Topic, Value};

/// How long a person has to answer a question.
pub(super) const ANSWER_TIMEOUT: Duration = Duration::from_mins(10);

/// Every token starts with this prefix, unless it is for a confirmation. The entry's key depends on the
/// whole token, so a client cannot change a token's kind by adding or removing the prefix.
const INPUT_PREFIX: &str = "input.";

/// Whether `token` was issued for a confirmation. No other token may confirm a call.
#[cfg(feature = "mcp")]
pub(super) fn is_for_confirmation(token: &str) -> bool {
    !token.starts_with(INPUT_PREFIX)
}

/// Stores `question` for its caller, and returns the token that [`redeem`] needs.
///
/// `tool` and `arguments` are the name and the JSON that the client sent. If the store fails, the
/// call ends with the store's error.
pub(super) async fn park(
    question: OpenQuestion,
    tool: &str,
    arguments: &str,
) -> Result<String, CallError> {
    let store = async {
        let prefix =
            if matches!(question.topic(), Topic::Confirmation) { "" } else { INPUT_PREFIX };
        let token = prefix.to_owned() + &random_token()?;
        let value = digest(&token, tool, arguments) + &question.pinned();
        let entry = Entry { key: key(&token), value, alias: None };
        question.context().locker().lifetime(ANSWER_TIMEOUT).put(vec![entry]).await?;
        Ok(token)
    };
    match store.await {
        Ok(token) => {
            // The call continues in a later request, so it must not end here as cancelled.
            drop(question.into_inner());
            Ok(token)
        }
        Err(error) => Err(question.refuse(error).await),
    }
}

/// Consumes `token`, and returns `call` with the computed defaults and earlier answers that were
/// stored with its question. The call is not yet [confirmed](Call::confirmed), because that depends
/// on the answer.
///
/// Returns `None` if the token was already used, has expired, or was issued for another caller, tool or
/// arguments.
pub(super) async fn redeem(
    call: Call,
    tool: &str,
    arguments: &str,
    token: &str,
) -> Result<Option<Call>> {
    let stored = call.context().locker().take(&key(token)).await?;
    let pinned = stored.as_ref().and_then(|it| it.strip_prefix(&digest(token, tool, arguments)));
    Ok(pinned.map(|pinned| call.pin(pinned)))
}

/// Identifies a tool and its arguments without revealing them. Spacing and key order do not matter.
fn digest(token: &str, tool: &str, arguments: &str) -> String {
    let canonical = match arguments.parse::<Value>() {
        Ok(Value::Map(entries)) if entries.is_empty() => String::new(),
        Ok(value) => value.canonical().to_string(),
        Err(_) => arguments.to_owned(),
    };
    sign(token, &format!("{tool} {canonical}"))
}

fn key(token: &str) -> String {
    format!("confirm:{}", sign(token, ""))
}

fn sign(token: &str, text: &str) -> String {
    hmac_sha256::HMAC::mac(text, token).map(|byte| format!("{byte:02x}")).concat()
}
