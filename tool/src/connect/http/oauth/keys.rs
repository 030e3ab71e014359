//! Caches the issuer's public keys, and limits how often they are downloaded.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::{CommonParameters, Jwk, KeyOperations, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Header};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use super::issuer::Issuer;
use crate::diagnostics::log;

/// The longest that a key is still trusted after the issuer has withdrawn it.
const MAX_AGE: Duration = Duration::from_secs(600);
/// The shortest time between downloads. Anyone can cause a download by sending an unknown key id.
const DOWNLOAD_INTERVAL: Duration = Duration::from_secs(1);

/// A public key that the issuer signs with.
pub(super) struct Key {
    parameters: CommonParameters,
    pub decoding: DecodingKey,
}

impl Key {
    fn from_jwk(jwk: Jwk) -> Option<Self> {
        let decoding = DecodingKey::from_jwk(&jwk).ok()?;
        let CommonParameters { public_key_use: usage, key_operations: operations, .. } =
            &jwk.common;
        let is_for_signatures = matches!(usage, None | Some(PublicKeyUse::Signature))
            && operations.as_ref().is_none_or(|listed| listed.contains(&KeyOperations::Verify));
        is_for_signatures.then_some(Self { parameters: jwk.common, decoding })
    }

    /// Returns whether this key could have signed a token that has this header.
    pub fn matches(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.parameters.key_id)
            && self.decoding.family() == header.alg.family()
            && self.parameters.key_algorithm.is_none_or(|only| only == header.alg.into())
    }
}

pub(super) struct KeyCache {
    issuer: Issuer,
    /// The last keys that were downloaded, and when they expire.
    keys: RwLock<(Arc<[Key]>, Instant)>,
    /// Locked during a download, so that concurrent requests share it.
    downloads: Mutex<Downloads>,
}

#[derive(Default)]
struct Downloads {
    last_start: Option<Instant>,
    /// When the last successful download started.
    last_success: Option<Instant>,
    /// When the last failed download ended.
    last_failure: Option<Instant>,
}

impl KeyCache {
    pub fn new(issuer: Issuer) -> Self {
        Self {
            issuer,
            keys: RwLock::new((Arc::new([]), Instant::now())),
            downloads: Mutex::default(),
        }
    }

    /// Returns the cached keys, or an empty list if they have expired.
    pub fn cached(&self) -> Arc<[Key]> {
        let (keys, expiry) = &*self.keys.read().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() < *expiry { keys.clone() } else { Arc::new([]) }
    }

    /// Returns keys from a download that started after this call, or `None` if the issuer is down.
    ///
    /// A request that comes too soon after a download waits for the next download. Refusing the
    /// request instead would make a client discard a valid token just after a key rotation.
    pub async fn refresh(&self) -> Option<Arc<[Key]>> {
        let asked = Some(Instant::now());
        let mut downloads = self.downloads.lock().await;
        if downloads.last_success > asked {
            return Some(self.cached());
        }
        if downloads.last_failure > asked {
            return None;
        }
        if let Some(last_start) = downloads.last_start {
            sleep_until(last_start + DOWNLOAD_INTERVAL).await;
        }
        downloads.last_start = Some(Instant::now());
        match self.issuer.fetch_keys().await {
            Ok(published) => {
                let keys: Arc<[Key]> = published.into_iter().filter_map(Key::from_jwk).collect();
                *self.keys.write().unwrap_or_else(PoisonError::into_inner) =
                    (keys.clone(), Instant::now() + MAX_AGE);
                downloads.last_success = downloads.last_start;
                Some(keys)
            }
            Err(why) => {
                log(format_args!("cannot download the OAuth issuer's keys: {why}"));
                downloads.last_failure = Some(Instant::now());
                None
            }
        }
    }
}
