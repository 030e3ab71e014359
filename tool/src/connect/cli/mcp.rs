//! `mcp`

use clap::Command;

use super::console::Failure;
use super::{Cli, Host, mcp_flags};
use crate::connect::interrupt::interrupt;
use crate::connect::unless;
use crate::invoker::{Capability, MCP};
use crate::mcp::Mcp;

pub(super) fn command() -> Command {
    Command::new("mcp").about("Serve MCP on stdin and stdout").args(mcp_flags())
}

pub(super) async fn run(host: &Host<'_>, cli: &Cli) -> Result<(), Failure> {
    host.mention_hidden();
    let mcp = configure(host, cli)?;
    let runner = mcp.runner.clone().unwrap_or_default();
    let serving =
        mcp.with_runner(runner.clone()).serve_stdio(host.runtime.clone(), host.caller.clone());
    let served = unless(interrupt(), serving).await;
    // Hosts end a server with SIGTERM, which must not cut a write in half.
    unless(interrupt(), runner.drain()).await;
    served.unwrap_or(Ok(())).map_err(|why| Failure::Failed(format!("the stream failed: {why}")))
}

pub(super) fn configure(host: &Host<'_>, cli: &Cli) -> Result<Mcp, Failure> {
    let invoker = host.runtime.invokers().into_iter().find(|invoker| invoker.id() == MCP);
    if let Some(invoker) = invoker.filter(|_| host.is_set("compact")) {
        host.rebuild(|builder| builder.invoker(invoker.with(Capability::Reduction)))?;
    }
    let mcp = cli.mcp.clone();
    Ok(if host.is_set("no-confirm") { mcp.no_confirm(true) } else { mcp })
}
