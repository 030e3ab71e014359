//! The store keeps handles, the later pages of results, and pending confirmations between calls.
//!
//! The default is [`Memory`]. To share a store between replicas, give
//! [`Builder::store`](crate::Builder::store) a `Redis` (feature `redis`) or your own [`Store`].

mod backend;
mod memory;
#[cfg(feature = "redis")]
mod redis;
pub(crate) mod scoped;

pub use self::backend::{Entry, Store};
pub use self::memory::Memory;
#[cfg(feature = "redis")]
pub use self::redis::Redis;
pub use self::scoped::Locker;
