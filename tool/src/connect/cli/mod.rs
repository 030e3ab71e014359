//! A ready-made command line that lists, runs and serves a program's tools.
//!
//! ```no_run
//! #[tokio::main]
//! async fn main() -> tool::Result<std::process::ExitCode> {
//!     let runtime = tool::Runtime::builder().build()?;
//!     Ok(tool::cli::main(runtime).await)
//! }
//! ```
//!
//! Run the binary with `--help` to see its commands. Results go to stdout and everything else to
//! stderr. The exit code is 0 for success, 1 for a failed call or check, and 2 for incorrect usage.

mod app;
mod args;
mod browse;
mod catalog;
mod console;
mod inputs;
mod invocation;
#[cfg(feature = "mcp")]
mod mcp;
mod progress_bar;
mod questions;
mod run;
mod schema;
#[cfg(feature = "http")]
mod serve;

pub use self::app::{Cli, main};
