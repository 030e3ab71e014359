//! The trait that stores implement, and the size accounting that the built-in stores share.

use std::time::Duration;

use crate::{Error, Result};

/// A key-value store whose entries expire. `owner` is a caller's name, and each owner has a separate key space.
///
/// Each method should take one round trip, and should fail with
/// [`Error::unavailable`](crate::Error::unavailable) while the store is down.
pub trait Store: Send + Sync + 'static {
    /// Stores the entries for `lifetime`, and returns the key of each. The returned key is the entry's own,
    /// unless the entry's [`alias`](Entry::alias) already points to another key.
    fn put(
        &self,
        owner: &str,
        entries: Vec<Entry>,
        lifetime: Duration,
    ) -> impl Future<Output = Result<Vec<String>>> + Send;

    /// Returns the value of each key. `keys` is never empty.
    fn get(
        &self,
        owner: &str,
        keys: &[String],
    ) -> impl Future<Output = Result<Vec<Option<String>>>> + Send;

    /// Removes a value and returns it. This must be atomic, so that only one caller receives it.
    fn take(&self, owner: &str, key: &str) -> impl Future<Output = Result<Option<String>>> + Send;
}

/// A value to store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A new key.
    pub key: String,
    /// The value.
    pub value: String,
    /// A second key, which points to [`key`](Self::key). If the alias already points to an older key, the
    /// entry uses the older key instead, and the lifetimes of the alias and the older key are renewed. This
    /// is how an entity keeps the same handle.
    pub alias: Option<String>,
}

/// The default quota of each caller, in bytes.
pub(super) const PER_CALLER: usize = 64 << 20;

/// Estimates the heap size of an entry, including its links and allocation headers.
pub(super) fn weight(key: &str, value: &str) -> usize {
    key.len() + value.len() + 160
}

/// Returns the total size of the entries. A batch that is larger than the caller's quota is refused,
/// because it would evict its own entries.
pub(super) fn needed(entries: &[Entry], share: usize) -> Result<usize> {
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
