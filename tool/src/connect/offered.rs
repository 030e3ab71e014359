//! What the command line and the explorer list: tools, and after them prompts and resources.

use crate::definition::Role;
use crate::invoker::{CLI, EXPLORER, MCP};
use crate::{CallError, Caller, Runtime, ToolDefinition};

/// The roles that `invoker` lists. Agents and workflow platforms are offered only tools.
pub(super) fn roles(invoker: &str) -> &'static [Role] {
    match invoker {
        CLI | EXPLORER | MCP => &[Role::Tool, Role::Prompt, Role::Resource],
        _ => &[Role::Tool],
    }
}

/// Lists the definitions of those roles that `caller` may use.
pub(super) async fn catalog(
    runtime: &Runtime,
    invoker: &str,
    caller: &Caller,
) -> Result<Vec<ToolDefinition>, CallError> {
    let mut all = Vec::new();
    for role in roles(invoker) {
        all.extend(runtime.catalog_of(*role, invoker, caller).await?);
    }
    Ok(all)
}
