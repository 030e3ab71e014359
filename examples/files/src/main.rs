//! An MCP server that lets a coding agent read, search and edit files in given directories.
//!
//! `tools` defines what the agent can call. Every path goes through `sandbox`, which keeps it inside
//! the directories.

mod error;
mod page;
mod sandbox;
mod search;
mod text;
mod tools;
mod walk;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;
use tool::mcp::Mcp;
use tool::{Caller, Runtime};

use crate::sandbox::Sandbox;
use crate::tools::Files;

/// Lets a coding agent read, search and edit files. It serves MCP on stdin and stdout.
#[derive(Parser)]
#[command(version)]
struct Flags {
    /// The directories that the agent may use. Relative paths start at the first one.
    #[arg(required = true, value_name = "DIRECTORY")]
    directories: Vec<PathBuf>,
    /// Leave out the tools that change files.
    #[arg(long)]
    read_only: bool,
    /// Allow all the directories, even those outside the host's open project.
    #[arg(long)]
    ignore_roots: bool,
    /// The most text that one call returns. Some hosts cut the middle out of a longer result.
    #[arg(long, value_name = "BYTES", default_value_t = 10_000)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1000..))]
    max_output: usize,
}

#[tokio::main]
async fn main() -> ExitCode {
    match serve(Flags::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(flags: Flags) -> Result<(), Box<dyn std::error::Error>> {
    tool::diagnostics::install_panic_hook();
    let files =
        Files::new(Sandbox::open(&flags.directories)?, flags.max_output, flags.ignore_roots);
    let runtime = Runtime::builder()
        .state(files)
        .only(move |tool| tool.operation().is_read_only() || !flags.read_only)
        .build()?;
    let mcp = Mcp::new().name("files", env!("CARGO_PKG_VERSION"));
    Ok(mcp.serve_stdio(runtime, Caller::new("agent")).await?)
}
