use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, Cmd, FromRedisValue, cmd};

use super::{Entry, Store};
use crate::context::{Error, Result, log};

/// Its arguments are the owner's prefix, the lifetime, and each entry's key, value and alias.
const PUT: &str = "
local prefix, lifetime, keys = ARGV[1], ARGV[2], {}
for at = 3, #ARGV, 3 do
  local key, alias = ARGV[at], ARGV[at + 2]
  if alias ~= '' then
    key = redis.call('GET', prefix .. alias) or key
    redis.call('SET', prefix .. alias, key, 'PX', lifetime)
  end
  redis.call('SET', prefix .. key, ARGV[at + 1], 'PX', lifetime)
  keys[#keys + 1] = key
end
return keys";

/// A store in Redis 6.2 or later, or in Valkey, which replicas can share. Not for a cluster.
///
/// Its keys start with `tool:`. Give each application a database of its own.
pub struct Redis(ConnectionManager);

impl Redis {
    /// The store at `redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`. It connects at first use,
    /// and again after a failure.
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
            .map(Self)
            .map_err(|why| Error::failed(format!("the store's URL cannot be used: {why}")))
    }

    async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        let mut connection = self.0.clone();
        let mut result = command.query_async(&mut connection).await;
        // A connection that was closed while idle shows only now, and is replaced for the next try.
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
        let millis = ttl.as_millis().clamp(1, u32::MAX.into()).to_string();
        command.arg(PUT).arg(0).arg(prefix(owner)).arg(millis);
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
