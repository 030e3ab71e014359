//! An MCP server for the tools, as the invoker `mcp`: on stdio, and on Streamable HTTP.
//!
//! It speaks 2026-07-28 and, by handshake, 2025-03-26, 2025-06-18 and 2025-11-25.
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
//! For the reduced text alone, as `--compact` gives it, declare the invoker again:
//! `.invoker(Invoker::mcp().with(Capability::Reduction))`.

mod confirm;
mod endpoint;
#[cfg(feature = "http")]
mod http;
mod lines;
mod listing;
#[cfg(feature = "rmcp")]
mod mount;
mod request;
mod results;
mod stdio;
mod version;
mod wire;

#[cfg(feature = "cli")]
pub(super) use self::listing::declarations;
#[cfg(feature = "rmcp")]
pub use self::mount::Mount;
pub use self::results::call_result;
use crate::Runner;

/// What an MCP server says of itself, and how it runs calls.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcp {
    name: String,
    version: String,
    instructions: Option<String>,
    no_confirm: bool,
    pub(super) runner: Option<Runner>,
}

impl Default for Mcp {
    fn default() -> Self {
        Self::new()
    }
}

impl Mcp {
    /// A server that goes by the program's file name, and asks before a destructive call.
    pub fn new() -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().map_or("tool".into(), |stem| stem.to_string_lossy().into());
        Self { name, version: "0".into(), instructions: None, no_confirm: false, runner: None }
    }

    /// Sets the name and version that clients are told.
    pub fn name(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { name: name.into(), version: version.into(), ..self }
    }

    /// Tells a model how to use the tools together.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        Self { instructions: Some(instructions.into()), ..self }
    }

    /// Runs destructive tools without asking, for hosts that ask by themselves.
    pub fn no_confirm(self, no_confirm: bool) -> Self {
        Self { no_confirm, ..self }
    }

    /// Sets the time for a call and the number of calls in flight. On HTTP, they are otherwise the
    /// server's.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner: Some(runner), ..self }
    }
}
