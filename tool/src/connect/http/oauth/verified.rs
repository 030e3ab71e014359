//! Remembers valid tokens, because checking a signature costs more than the rest of a request.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use jsonwebtoken::get_current_timestamp;
use lru::LruCache;

use super::keys::Key;
use crate::Caller;

const MAX_TOKENS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MAX_TOKEN_BYTES: usize = 8 << 10;

pub(super) struct VerifiedTokens(Mutex<LruCache<String, Verified>>);

struct Verified {
    caller: Caller,
    /// The token's `exp` claim, in seconds since the Unix epoch.
    expiry: u64,
    keys: Arc<[Key]>,
}

impl VerifiedTokens {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(MAX_TOKENS)))
    }

    /// Returns the token's caller, if the token has not expired and was verified with the same
    /// download of the keys as `keys`. A later download may lack the key that signed the token.
    pub fn get(&self, token: &str, keys: &Arc<[Key]>) -> Option<Caller> {
        let mut tokens = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = tokens.get(token)?;
        let is_valid = get_current_timestamp() < known.expiry && Arc::ptr_eq(&known.keys, keys);
        is_valid.then(|| known.caller.clone())
    }

    pub fn insert(&self, token: &str, caller: Caller, expiry: u64, keys: Arc<[Key]>) {
        if token.len() <= MAX_TOKEN_BYTES {
            let mut tokens = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            tokens.put(token.to_owned(), Verified { caller, expiry, keys });
        }
    }
}
