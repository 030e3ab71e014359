//! The command `mcp`, which serves MCP on stdin and stdout.

use clap::Command;

use super::args::mcp_flags;
use super::console::Failure;
use super::invocation::Invocation;
use crate::connect::future::run_until;
use crate::connect::interrupt::interrupt;
use crate::invoker::{Capability, MCP};
use crate::mcp::Mcp;

pub(super) fn command() -> Command {
    Command::new("mcp").about("Serve MCP on stdin and stdout").args(mcp_flags())
}

pub(super) async fn run(invocation: &Invocation<'_>) -> Result<(), Failure> {
    invocation.report_hidden_tools();
    let mcp = configure(invocation)?;
    let runner = mcp.runner.clone().unwrap_or_default();
    let serving = mcp
        .with_runner(runner.clone())
        .serve_stdio(invocation.runtime.clone(), invocation.caller.clone());
    let served = run_until(interrupt(), serving).await;
    // MCP hosts stop a server with SIGTERM. Running calls finish first, so no write is left half
    // done.
    run_until(interrupt(), runner.drain()).await;
    served.unwrap_or(Ok(())).map_err(|why| Failure::Failed(format!("the stream failed: {why}")))
}

/// Applies `--compact` and `--no-confirm` to the MCP server that the program configured.
pub(super) fn configure(invocation: &Invocation<'_>) -> Result<Mcp, Failure> {
    let invoker = invocation.runtime.invokers().into_iter().find(|invoker| invoker.id() == MCP);
    if let Some(invoker) = invoker.filter(|_| invocation.is_set("compact")) {
        invocation.rebuild(|builder| builder.invoker(invoker.with(Capability::Reduction)))?;
    }
    let mcp = invocation.settings.mcp.clone();
    Ok(if invocation.is_set("no-confirm") { mcp.no_confirm(true) } else { mcp })
}
