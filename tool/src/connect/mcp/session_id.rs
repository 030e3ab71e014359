//! Issues and verifies the session ids of clients that use a handshake on HTTP.
//!
//! An id holds the client's version and capabilities, and a signature that also covers the caller's
//! name. A replica that knows the signing key can verify an id without reading the store.
//!
//! The replicas agree on the signing key through the store, at each handshake and whenever they
//! cannot verify an id. Each replica proposes the key that it used last, and the store keeps the
//! first proposal. This restores the key if its entry expired or was evicted. If a new replica
//! proposes first, its new key wins. The other replicas then sign with the new key and still accept
//! their earlier keys. The new replica refuses ids signed with those earlier keys, so such a client
//! starts a new session.

use std::sync::{PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::json;
use super::version::Client;
use crate::connect::token::random_token;
use crate::store::Entry;
use crate::{Caller, Result, Runtime};

/// How long a session lasts. Each handshake renews the signing key for the same time, so the key
/// outlives the ids that it signed.
const LIFETIME: Duration = Duration::from_hours(7 * 24);

/// How many keys a replica accepts.
const MAX_KEYS: usize = 4;

/// The owner of the signing key's entry in the store. Each owner has a separate quota, so callers'
/// handles cannot use up the space for the key.
const KEY_OWNER: &str = "mcp:sessions";

/// The data that a session id carries.
#[derive(Deserialize, Serialize)]
pub(super) struct Claims {
    /// A random token that identifies the session.
    pub nonce: String,
    pub client: Client,
    /// When the session ends, in seconds since 1970.
    expires: u64,
}

impl Claims {
    pub fn time_left(&self) -> Duration {
        Duration::from_secs(self.expires).saturating_sub(now())
    }
}

pub(super) struct Signer {
    runtime: Runtime,
    /// The signing keys that the store has chosen, the latest first.
    keys: RwLock<Vec<String>>,
}

impl Signer {
    pub fn new(runtime: Runtime) -> Self {
        Self { runtime, keys: RwLock::default() }
    }

    /// Returns the id of a new session. Fails if the store is down.
    pub async fn issue(&self, client: Client, caller: &Caller) -> Result<String> {
        let claims =
            Claims { nonce: random_token()?, client, expires: (now() + LIFETIME).as_secs() };
        let payload = BASE64.encode(json::to_string(&claims));
        let signature = sign(&Box::pin(self.elect_key()).await?, &payload, caller);
        Ok(format!("{payload}.{signature}"))
    }

    /// Returns the claims of `id`, or `None` if it has expired or was not issued to `caller`. Fails
    /// if no known key matches the signature and the store is down.
    pub async fn verify(&self, id: &str, caller: &Caller) -> Result<Option<Claims>> {
        let Some((payload, signature)) = id.split_once('.') else { return Ok(None) };
        let fits =
            |key: &String| sign(key, payload, caller).as_bytes().ct_eq(signature.as_bytes()).into();
        let is_known = self.keys.read().unwrap_or_else(PoisonError::into_inner).iter().any(fits);
        if !is_known && !fits(&Box::pin(self.elect_key()).await?) {
            return Ok(None);
        }
        let claims =
            BASE64.decode(payload).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Ok(claims.filter(|claims: &Claims| !claims.time_left().is_zero()))
    }

    /// Proposes a key, and returns the one that the store has chosen.
    async fn elect_key(&self) -> Result<String> {
        let latest = self.keys.read().unwrap_or_else(PoisonError::into_inner).first().cloned();
        // The signing key goes in `Entry::key`, because that is the part that `put` keeps if the alias
        // already exists. `put` would overwrite `Entry::value`.
        let key = latest.map_or_else(random_token, Ok)?;
        let entry = Entry { key, value: String::new(), alias: Some("signing-key".into()) };
        let call = self.runtime.call("").caller(Caller::new(KEY_OWNER)).conversation(KEY_OWNER);
        let elected = call.context().locker().lifetime(LIFETIME).put(vec![entry]).await?.pop();
        let elected = elected.ok_or("the store returned no key for an entry")?;
        let mut keys = self.keys.write().unwrap_or_else(PoisonError::into_inner);
        keys.retain(|key| *key != elected);
        keys.insert(0, elected.clone());
        keys.truncate(MAX_KEYS);
        Ok(elected)
    }
}

/// Signs the payload and the caller's name, joined by a dot. The payload contains no dot, so no
/// other payload and name give the same signed text.
fn sign(key: &str, payload: &str, caller: &Caller) -> String {
    BASE64.encode(hmac_sha256::HMAC::mac([payload, ".", caller.name()].concat(), key))
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
