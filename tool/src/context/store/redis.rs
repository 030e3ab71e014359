//! A store in Redis, for replicas that share handles and confirmations.

use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, Cmd, FromRedisValue, cmd};

use super::backend::{Entry, PER_CALLER, Store, needed};
use crate::context::diagnostics::log;
use crate::{Error, Result};

const PUT: &str = include_str!("put.lua");

/// A store in Redis 6.2 or later, or in Valkey, which replicas can share. Clusters are not
/// supported.
///
/// Its keys start with `tool:`. Give each application a database of its own. A caller who exceeds
/// their quota, which is 64 MiB by default, loses their own oldest entries.
pub struct Redis {
    connection: ConnectionManager,
    per_caller: usize,
}

impl Redis {
    /// Opens the store at `redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`. It connects at first
    /// use, and reconnects after a failure.
    ///
    /// # Errors
    ///
    /// If the URL cannot be read.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub fn open(url: &str) -> Result<Self> {
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(Duration::from_secs(2)))
            .set_response_timeout(Some(Duration::from_secs(5)));
        let manager = Client::open(url)
            .and_then(|client| ConnectionManager::new_lazy_with_config(client, config));
        manager
            .map(|connection| Self { connection, per_caller: PER_CALLER })
            .map_err(|why| Error::failed(format!("the store's URL cannot be used: {why}")))
    }

    /// Sets each caller's quota, in bytes.
    #[must_use]
    pub fn with_share(self, per_caller: usize) -> Self {
        Self { per_caller, ..self }
    }

    async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        let mut connection = self.connection.clone();
        let mut result = command.query_async(&mut connection).await;
        // A connection that closed while idle fails only when used. The manager then reconnects, so the
        // command is retried once.
        if result.as_ref().is_err_and(|why| why.is_io_error() && !why.is_timeout()) {
            result = command.query_async(&mut connection).await;
        }
        result.map_err(|why| {
            log(format_args!("the store failed: {why}"));
            Error::unavailable("the store of handles is unavailable; try again shortly")
        })
    }
}

fn prefix(owner: &str) -> String {
    format!("tool:{}:{owner}:", owner.len())
}

impl Store for Redis {
    async fn put(&self, owner: &str, entries: Vec<Entry>, ttl: Duration) -> Result<Vec<String>> {
        let mut command = cmd("EVAL");
        let millis = ttl.as_millis().max(1).to_string();
        command.arg(PUT).arg(0).arg(prefix(owner)).arg(millis);
        command.arg(self.per_caller).arg(needed(&entries, self.per_caller)?);
        for Entry { key, value, alias } in entries {
            command.arg(key).arg(value).arg(alias.unwrap_or_default());
        }
        self.query(&command).await
    }

    async fn get(&self, owner: &str, keys: &[String]) -> Result<Vec<Option<String>>> {
        let keys: Vec<_> = keys.iter().map(|key| prefix(owner) + key).collect();
        self.query(cmd("MGET").arg(keys)).await
    }

    async fn take(&self, owner: &str, key: &str) -> Result<Option<String>> {
        self.query(cmd("GETDEL").arg(prefix(owner) + key)).await
    }
}

impl std::fmt::Debug for Redis {
    // The URL may hold a password.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Redis").finish_non_exhaustive()
    }
}
