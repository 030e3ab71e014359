//! The default store, in the memory of one process.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::backend::{Entry, PER_CALLER, Store, needed, weight};
use crate::{Error, Result};

/// A store in this process's memory.
///
/// Each caller has a quota. A caller who exceeds it loses their own least recently used entries.
/// When the whole store is full, it refuses new entries until old ones expire.
#[derive(Debug)]
pub struct Memory {
    per_caller: usize,
    total: usize,
    contents: Mutex<Contents>,
}

#[derive(Debug)]
struct Contents {
    shares: HashMap<String, Share>,
    bytes: usize,
    swept: Instant,
}

struct Share {
    /// Each value with its expiry time.
    entries: LruCache<String, (String, Instant)>,
    bytes: usize,
}

impl Memory {
    /// Creates a store with 64 MiB for each caller and 1 GiB in total.
    pub fn new() -> Self {
        Self::with_capacity(PER_CALLER, 1 << 30)
    }

    /// Creates a store with these limits, in bytes.
    pub fn with_capacity(per_caller: usize, total: usize) -> Self {
        let contents = Contents { shares: HashMap::new(), bytes: 0, swept: Instant::now() };
        Self { per_caller, total, contents: Mutex::new(contents) }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}

impl Store for Memory {
    async fn put(&self, owner: &str, entries: Vec<Entry>, ttl: Duration) -> Result<Vec<String>> {
        let needed = needed(&entries, self.per_caller)?;
        let (contents, now) = (&mut *self.contents(), Instant::now());
        let is_nearly_full = contents.bytes + needed > self.total;
        if now - contents.swept > Duration::from_secs(if is_nearly_full { 1 } else { 60 }) {
            contents.sweep(now);
        }
        let held = contents.shares.get(owner).map_or(0, |share| share.bytes);
        let room = self.per_caller.min(self.total - (contents.bytes - held));
        if needed > room {
            return Err(Error::unavailable("the store is full; try again later"));
        }

        let new = || Share { entries: LruCache::unbounded(), bytes: 0 };
        let share = contents.shares.entry(owner.to_owned()).or_insert_with(new);
        let expires = now + ttl;
        let keys = entries.into_iter().map(|Entry { mut key, value, alias }| {
            if let Some(alias) = alias {
                key = share.get(&alias, now).unwrap_or(key);
                share.put(alias, key.clone(), expires);
            }
            share.put(key.clone(), value, expires);
            key
        });
        let keys = keys.collect();
        share.evict(|share| share.bytes > room);
        contents.bytes = contents.bytes - held + share.bytes;
        Ok(keys)
    }

    async fn get(&self, owner: &str, keys: &[String]) -> Result<Vec<Option<String>>> {
        let (mut contents, now) = (self.contents(), Instant::now());
        let mut share = contents.shares.get_mut(owner);
        Ok(keys.iter().map(|key| share.as_mut()?.get(key, now)).collect())
    }

    async fn take(&self, owner: &str, key: &str) -> Result<Option<String>> {
        let contents = &mut *self.contents();
        Ok(contents.shares.get_mut(owner).and_then(|share| {
            let (value, expires) = share.entries.pop(key)?;
            share.bytes -= weight(key, &value);
            contents.bytes -= weight(key, &value);
            (expires > Instant::now()).then_some(value)
        }))
    }
}

impl Contents {
    fn sweep(&mut self, now: Instant) {
        self.shares.retain(|_, share| {
            share.evict(|share| share.entries.peek_lru().is_some_and(|(_, (_, end))| *end <= now));
            !share.entries.is_empty()
        });
        (self.bytes, self.swept) = (self.shares.values().map(|share| share.bytes).sum(), now);
    }
}

impl Share {
    fn get(&mut self, key: &str, now: Instant) -> Option<String> {
        self.entries.get(key).filter(|(_, expires)| *expires > now).map(|(value, _)| value.clone())
    }

    fn put(&mut self, key: String, value: String, expires: Instant) {
        self.bytes += weight(&key, &value);
        if let Some((key, (old, _))) = self.entries.push(key, (value, expires)) {
            self.bytes -= weight(&key, &old);
        }
    }

    fn evict(&mut self, should_evict: impl Fn(&Self) -> bool) {
        while should_evict(self)
            && let Some((key, (value, _))) = self.entries.pop_lru()
        {
            self.bytes -= weight(&key, &value);
        }
    }
}

impl std::fmt::Debug for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.bytes)
    }
}
