//! Where handles, further pages and pending confirmations wait between calls.
//!
//! The default is [`Memory`]. Replicas share `Redis` (feature `redis`), or a [`Store`] of your own,
//! through [`Builder::store`](crate::Builder::store).

mod memory;
#[cfg(feature = "redis")]
mod redis;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

pub use self::memory::Memory;
#[cfg(feature = "redis")]
pub use self::redis::Redis;
use super::{Context, Error, Result};

/// The version of the entries' layout, with which every key starts.
const FORMAT: u32 = 1;

/// Texts under keys, each caller's apart, for a while.
///
/// Make each method one round trip, and fail with
/// [`Error::unavailable`](crate::Error::unavailable) while the store is down.
pub trait Store: Send + Sync + 'static {
    /// Keeps the entries for `lifetime`, and gives the key that each is under: its own, unless its
    /// [`alias`](Entry::alias) has one already.
    fn put(
        &self,
        owner: &str,
        entries: Vec<Entry>,
        lifetime: Duration,
    ) -> impl Future<Output = Result<Vec<String>>> + Send;

    /// The value under each key, of which there is at least one.
    fn get(
        &self,
        owner: &str,
        keys: &[String],
    ) -> impl Future<Output = Result<Vec<Option<String>>>> + Send;

    /// Removes a value and gives it. Of two who try at once, only one may get it.
    fn take(&self, owner: &str, key: &str) -> impl Future<Output = Result<Option<String>>> + Send;
}

/// Something to keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A new key.
    pub key: String,
    /// What to keep.
    pub value: String,
    /// A second key, whose value is the first. If it has a value already, that is used in place of
    /// [`key`](Self::key), and both are renewed. This is how an entity keeps its handle.
    pub alias: Option<String>,
}

const PER_CALLER: usize = 64 << 20;

/// About what an entry takes of the heap, with its links and its allocations' headers.
fn weight(key: &str, value: &str) -> usize {
    key.len() + value.len() + 160
}

/// What the entries weigh. More than a caller's share would push out a part of itself.
fn needed(entries: &[Entry], share: usize) -> Result<usize> {
    let weigh = |Entry { key, value, alias }: &Entry| {
        weight(key, value) + alias.as_ref().map_or(0, |alias| weight(alias, key))
    };
    match entries.iter().map(weigh).sum() {
        needed if needed <= share => Ok(needed),
        needed => Err(Error::failed(format!(
            "the result needs {needed} bytes of the store, and the limit is {share}; ask for less"
        ))),
    }
}

type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// A [`Store`] whose type has been erased.
pub(crate) trait AnyStore: Send + Sync {
    fn put<'a>(
        &'a self,
        owner: &'a str,
        all: Vec<Entry>,
        ttl: Duration,
    ) -> Pending<'a, Vec<String>>;
    fn get<'a>(&'a self, owner: &'a str, keys: &'a [String]) -> Pending<'a, Vec<Option<String>>>;
    fn take<'a>(&'a self, owner: &'a str, key: &'a str) -> Pending<'a, Option<String>>;
}

impl<S: Store> AnyStore for S {
    fn put<'a>(
        &'a self,
        owner: &'a str,
        all: Vec<Entry>,
        ttl: Duration,
    ) -> Pending<'a, Vec<String>> {
        Box::pin(Store::put(self, owner, all, ttl))
    }

    fn get<'a>(&'a self, owner: &'a str, keys: &'a [String]) -> Pending<'a, Vec<Option<String>>> {
        Box::pin(Store::get(self, owner, keys))
    }

    fn take<'a>(&'a self, owner: &'a str, key: &'a str) -> Pending<'a, Option<String>> {
        Box::pin(Store::take(self, owner, key))
    }
}

/// A runtime's store, and how long it keeps things.
#[derive(Clone)]
pub(crate) struct Storage {
    pub store: Arc<dyn AnyStore>,
    pub lifetime: Duration,
}

impl Default for Storage {
    fn default() -> Self {
        Self { store: Arc::new(Memory::new()), lifetime: Duration::from_hours(24) }
    }
}

/// The part of the store that belongs to one caller, in one conversation. See [`Context::locker`].
pub struct Locker<'a> {
    store: &'a dyn AnyStore,
    owner: &'a str,
    prefix: String,
    lifetime: Duration,
}

impl Context {
    /// The caller's own part of the [store](crate::store).
    pub fn locker(&self) -> Locker<'_> {
        let Storage { store, lifetime } = &self.states.storage;
        let conversation = self.conversation.as_deref().unwrap_or_default();
        let prefix = format!("{FORMAT}:{}:{conversation}:", conversation.len());
        Locker { store: &**store, owner: self.caller.name(), prefix, lifetime: *lifetime }
    }
}

#[allow(clippy::missing_errors_doc, reason = "they are the store's")]
impl Locker<'_> {
    /// Keeps entries for this long, and not for the
    /// [runtime's lifetime](crate::Builder::store_lifetime).
    #[must_use]
    pub fn lifetime(self, lifetime: Duration) -> Self {
        Self { lifetime, ..self }
    }

    /// As [`Store::put`].
    pub async fn put(&self, mut entries: Vec<Entry>) -> Result<Vec<String>> {
        for Entry { key, alias, .. } in &mut entries {
            alias.iter_mut().chain([key]).for_each(|key| key.insert_str(0, &self.prefix));
        }
        let lifetime = self.lifetime.min(Duration::from_hours(24 * 365));
        let keys = self.store.put(self.owner, entries, lifetime).await?;
        Ok(keys.into_iter().map(|mut key| key.split_off(self.prefix.len())).collect())
    }

    /// As [`Store::get`].
    pub async fn get(&self, keys: &[&str]) -> Result<Vec<Option<String>>> {
        let keys: Vec<_> = keys.iter().map(|key| [&self.prefix, *key].concat()).collect();
        if keys.is_empty() { Ok(Vec::new()) } else { self.store.get(self.owner, &keys).await }
    }

    /// As [`Store::take`].
    pub async fn take(&self, key: &str) -> Result<Option<String>> {
        self.store.take(self.owner, &[&self.prefix, key].concat()).await
    }
}

impl std::fmt::Debug for Locker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Locker").field("owner", &self.owner).finish_non_exhaustive()
    }
}

/// Unguessable keys: `prefix`, then 64 random bits as 20 digits, which models read three to a token.
pub(crate) fn new_keys<'a>(
    prefixes: impl ExactSizeIterator<Item = &'a str>,
) -> Result<Vec<String>> {
    let mut random = vec![[0; 8]; prefixes.len()];
    getrandom::fill(random.as_flattened_mut()).map_err(|why| why.to_string())?;
    let key = |(prefix, bits)| format!("{prefix}:{:020}", u64::from_le_bytes(bits));
    Ok(prefixes.zip(random).map(key).collect())
}
