//! The connectors, each behind a feature, and the helpers that they share.
//!
//! A connector turns the requests of one kind of caller into calls. Everything here uses only the
//! crate's public API, so another crate could write the same connectors.

#[cfg(feature = "agent")]
pub mod agent;
#[cfg(feature = "runner")]
mod blocking;
#[cfg(feature = "catalog")]
pub mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(any(feature = "agent", feature = "cli", feature = "http", feature = "mcp"))]
mod encoding;
#[cfg(feature = "explorer")]
pub mod explorer;
#[cfg(feature = "runner")]
mod future;
#[cfg(feature = "http")]
pub mod http;
#[cfg(any(feature = "cli", feature = "http"))]
mod interrupt;
#[cfg(feature = "mcp")]
mod logs;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(any(feature = "cli", feature = "explorer"))]
mod offered;
#[cfg(feature = "orchestration")]
pub mod orchestration;
#[cfg(any(feature = "mcp", feature = "explorer"))]
mod parked;
#[cfg(any(feature = "mcp", feature = "explorer"))]
mod progress;
#[cfg(any(feature = "cli", feature = "http"))]
mod report;
#[cfg(feature = "runner")]
mod round;
#[cfg(feature = "runner")]
mod runner;
#[cfg(feature = "runner")]
mod running;
#[cfg(any(feature = "explorer", feature = "mcp", all(feature = "http", feature = "cli")))]
mod token;
#[cfg(feature = "runner")]
mod turns;

#[cfg(feature = "runner")]
pub use self::runner::Runner;
