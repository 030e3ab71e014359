//! The state of one session on HTTP, which lives in the store so that every replica sees it.
//!
//! A client's answer or cancellation may reach another replica than its call did. The replica that
//! receives it writes an entry, and the waiting call polls for that entry. Settings are entries
//! too, and are read only when there is a log line or a change to send.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use tokio::time::sleep;

use super::changes::Changed;
use super::jsonrpc::Id;
use super::request::Setting;
use super::session_id::Claims;
use crate::store::Entry;
use crate::{Call, Caller, LogLevel, Result, Runtime, Value, diagnostics};

/// How long a call waits before its first poll, and between polls.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// How long to wait after the store has failed.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

/// How long an answer or a cancellation waits for its call to poll.
const MESSAGE_LIFETIME: Duration = Duration::from_mins(1);

const LOG_LEVEL: &str = "log-level";

pub(super) struct Session {
    pub claims: Claims,
    runtime: Runtime,
    caller: Caller,
}

impl Session {
    pub fn new(claims: Claims, runtime: &Runtime, caller: &Caller) -> Self {
        Self { claims, runtime: runtime.clone(), caller: caller.clone() }
    }

    /// Stores a setting until the session ends. Each subscription is a separate entry, so that
    /// concurrent requests cannot overwrite each other's subscriptions.
    pub async fn apply(&self, setting: &Setting) -> Result<()> {
        let lifetime = self.claims.time_left();
        match setting {
            Setting::LogLevel(level) => self.put(LOG_LEVEL.into(), level.as_str(), lifetime).await,
            Setting::Subscribe(uri) => self.put(key("subscription", uri), "yes", lifetime).await,
            Setting::Unsubscribe(uri) => {
                self.scope().context().locker().take(&key("subscription", uri)).await.map(drop)
            }
        }
    }

    pub async fn log_level(&self) -> Result<Option<LogLevel>> {
        Ok(self.get(LOG_LEVEL).await?.and_then(|name| LogLevel::from_name(&name)))
    }

    /// Returns the changed resources that the client has subscribed to, waiting for the store if it
    /// is down. Returns `None` for `Changed::Unknown`, because the store cannot list all of a
    /// session's subscriptions.
    pub async fn subscribed(&self, changed: Changed) -> Option<Vec<String>> {
        let Changed::These(uris) = changed else {
            diagnostics::log(format_args!("an MCP client missed changes, so its stream is closed"));
            return None;
        };
        let keys: Vec<_> = uris.iter().map(|uri| key("subscription", uri)).collect();
        let keys: Vec<_> = keys.iter().map(String::as_str).collect();
        loop {
            if let Ok(found) = self.scope().context().locker().get(&keys).await {
                return Some(
                    uris.into_iter().zip(found).filter_map(|(uri, it)| it.and(Some(uri))).collect(),
                );
            }
            sleep(RETRY_INTERVAL).await;
        }
    }

    pub async fn cancel(&self, request: &Id) -> Result<()> {
        self.put(key("cancel", &request.0), "yes", MESSAGE_LIFETIME).await
    }

    /// Completes when the client has cancelled `request`. If the store fails, polling continues.
    pub async fn cancelled(&self, request: &Id) {
        sleep(POLL_INTERVAL).await;
        let key = key("cancel", &request.0);
        loop {
            match self.get(&key).await {
                Ok(Some(_)) => return,
                Ok(None) => sleep(POLL_INTERVAL).await,
                Err(_) => sleep(RETRY_INTERVAL).await,
            }
        }
    }

    /// Stores the JSON of the client's result for the server's request `question`.
    pub async fn deliver(&self, question: &Id, result: &str) -> Result<()> {
        self.put(key("answer", &question.0), result, MESSAGE_LIFETIME).await
    }

    /// Waits for the result of `question`, which was asked during `request`. Fails if the store
    /// fails, because the client then cannot deliver its answer.
    pub async fn answer(&self, question: &Id, request: &Id) -> Result<Value> {
        let answer_key = key("answer", &question.0);
        loop {
            sleep(POLL_INTERVAL).await;
            let Some(answer) = self.get(&answer_key).await? else { continue };
            // A cancellation takes precedence over the answer. If the request was cancelled, this
            // loop keeps waiting until `cancelled` next polls and ends the call.
            if self.get(&key("cancel", &request.0)).await?.is_none() {
                return Ok(answer.parse().unwrap_or_default());
            }
        }
    }

    /// Returns a placeholder call that is never run. Its context gives access to this session's
    /// entries in the store.
    fn scope(&self) -> Call {
        let conversation = format!("mcp-session:{}", self.claims.nonce);
        self.runtime.call("").caller(self.caller.clone()).conversation(conversation)
    }

    async fn put(&self, key: String, value: &str, lifetime: Duration) -> Result<()> {
        let entry = Entry { key, value: value.into(), alias: None };
        self.scope().context().locker().lifetime(lifetime).put(vec![entry]).await.map(drop)
    }

    async fn get(&self, key: &str) -> Result<Option<String>> {
        Ok(self.scope().context().locker().get(&[key]).await?.pop().flatten())
    }
}

/// The client chooses `name`, so it is hashed to give every key a short length and plain characters.
fn key(kind: &str, name: &str) -> String {
    format!("{kind}:{}", BASE64_URL_SAFE_NO_PAD.encode(hmac_sha256::Hash::hash(name.as_bytes())))
}
