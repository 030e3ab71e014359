//! A runtime's store, and the view of it that belongs to one caller.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use super::{Entry, Memory, Store};
use crate::Result;

/// The version of the format of the entries. Every key starts with it.
const FORMAT: u32 = 1;

type Keys = Vec<String>;
type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// A [`Store`] whose type has been erased.
pub(crate) trait AnyStore: Send + Sync {
    fn put<'a>(&'a self, owner: &'a str, all: Vec<Entry>, ttl: Duration) -> Pending<'a, Keys>;
    fn get<'a>(&'a self, owner: &'a str, keys: &'a [String]) -> Pending<'a, Vec<Option<String>>>;
    fn take<'a>(&'a self, owner: &'a str, key: &'a str) -> Pending<'a, Option<String>>;
}

impl<S: Store> AnyStore for S {
    fn put<'a>(&'a self, owner: &'a str, all: Vec<Entry>, ttl: Duration) -> Pending<'a, Keys> {
        Box::pin(Store::put(self, owner, all, ttl))
    }

    fn get<'a>(&'a self, owner: &'a str, keys: &'a [String]) -> Pending<'a, Vec<Option<String>>> {
        Box::pin(Store::get(self, owner, keys))
    }

    fn take<'a>(&'a self, owner: &'a str, key: &'a str) -> Pending<'a, Option<String>> {
        Box::pin(Store::take(self, owner, key))
    }
}

/// A runtime's store, and the default lifetime of its entries.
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

/// The part of the store that belongs to one caller, in one conversation.
///
/// Get it from [`Context::locker`](crate::Context::locker).
pub struct Locker<'a> {
    store: &'a dyn AnyStore,
    owner: &'a str,
    prefix: String,
    lifetime: Duration,
}

impl Storage {
    pub fn scoped<'a>(&'a self, owner: &'a str, conversation: Option<&str>) -> Locker<'a> {
        let conversation = conversation.unwrap_or_default();
        let prefix = format!("{FORMAT}:{}:{conversation}:", conversation.len());
        Locker { store: &*self.store, owner, prefix, lifetime: self.lifetime }
    }
}

#[allow(clippy::missing_errors_doc, reason = "the errors are those of the store")]
impl Locker<'_> {
    /// Sets the lifetime of the entries, instead of the
    /// [runtime's default](crate::Builder::store_lifetime).
    #[must_use]
    pub fn lifetime(self, lifetime: Duration) -> Self {
        Self { lifetime, ..self }
    }

    /// Stores entries. See [`Store::put`].
    pub async fn put(&self, mut entries: Vec<Entry>) -> Result<Vec<String>> {
        for Entry { key, alias, .. } in &mut entries {
            alias.iter_mut().chain([key]).for_each(|key| key.insert_str(0, &self.prefix));
        }
        let lifetime = self.lifetime.min(Duration::from_hours(24 * 365));
        let keys = self.store.put(self.owner, entries, lifetime).await?;
        Ok(keys.into_iter().map(|mut key| key.split_off(self.prefix.len())).collect())
    }

    /// Reads values. See [`Store::get`].
    pub async fn get(&self, keys: &[&str]) -> Result<Vec<Option<String>>> {
        let keys: Vec<_> = keys.iter().map(|key| [&self.prefix, *key].concat()).collect();
        if keys.is_empty() { Ok(Vec::new()) } else { self.store.get(self.owner, &keys).await }
    }

    /// Removes a value and returns it. See [`Store::take`].
    pub async fn take(&self, key: &str) -> Result<Option<String>> {
        self.store.take(self.owner, &[&self.prefix, key].concat()).await
    }
}

impl std::fmt::Debug for Locker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Locker").field("owner", &self.owner).finish_non_exhaustive()
    }
}
