//! An MCP server for the tools, prompts and resources, on stdio and on Streamable HTTP.
//! Its invoker is `mcp`.
//!
//! The server speaks 2026-07-28, which has no handshake, and the earlier versions 2024-11-05,
//! 2025-03-26, 2025-06-18 and 2025-11-25.
//!
//! ```no_run
//! #[tokio::main]
//! async fn main() -> tool::Result<()> {
//!     let runtime = tool::Runtime::builder().build()?;
//!     let mcp = tool::mcp::Mcp::new().name("shop", "1.0");
//!     Ok(mcp.serve_stdio(runtime, tool::Caller::new("owner").grant("*")).await?)
//! }
//! ```
//!
//! To send only reduced text, as `--compact` does, declare the invoker again with that capability:
//! `.invoker(Invoker::mcp().with(Capability::Reduction))`.

// A transport (`stdio`, `http` or `mount`) turns what it receives into a `request::Request`, and
// passes that to the `endpoint`. The endpoint answers with `listing`, or with `calls` and
// `results`. While a call runs, it reaches the client through the transport's `peer::Peer`.
// `content` and `completion` serve prompts and resources, which `calls` also runs.
// `changes` reports changed lists and resources. On HTTP, `exchange` answers one request, and
// `session_id` and `session` keep the client's state between the requests that follow a handshake.
mod calls;
mod changes;
mod completion;
mod config;
mod content;
mod elicitation;
mod endpoint;
#[cfg(feature = "http")]
mod exchange;
#[cfg(feature = "http")]
mod http;
mod incoming;
mod json;
mod jsonrpc;
mod lines;
mod listing;
#[cfg(feature = "rmcp")]
mod mount;
mod peer;
mod questions;
mod request;
mod results;
mod roots;
#[cfg(feature = "http")]
mod session;
#[cfg(feature = "http")]
mod session_id;
mod stdio;
mod version;

pub use self::changes::Notifier;
pub use self::config::Mcp;
#[cfg(feature = "cli")]
pub(super) use self::listing::declarations;
#[cfg(feature = "rmcp")]
pub use self::mount::Mount;
pub use self::results::call_result;
