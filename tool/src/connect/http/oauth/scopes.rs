//! Relates OAuth scopes to the permissions that tools declare. A scope grants the permission that
//! has the same name.

use std::collections::BTreeSet;

use crate::definition::Role;
use crate::invoker::MCP;
use crate::{Caller, Runtime, ToolDefinition};

/// Returns whether `name` is a valid scope (RFC 6749, section 3.3) that may become a permission.
pub(super) fn is_grantable(name: &str) -> bool {
    // Many issuers let a client request any scope, so accepting `*` would let a client grant itself
    // every permission.
    !matches!(name, "" | "*" | "offline_access")
        && name.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte))
}

/// Returns every scope in the permissions of the tools, prompts and resources that MCP offers.
pub(super) fn supported(runtime: &Runtime) -> BTreeSet<String> {
    let all = [Role::Tool, Role::Prompt, Role::Resource].map(|role| runtime.definitions(role));
    let offered = all.iter().flatten().filter(|it| {
        runtime.call_to(it.role(), it.uri().unwrap_or(it.wire_name()), MCP).tool().is_some()
    });
    offered.flat_map(named_by).map(str::to_owned).collect()
}

/// Returns a smallest set of further scopes with which `caller` may use `tool`, or `None` if no
/// scopes would be enough.
pub(super) fn missing<'a>(caller: &Caller, tool: &'a ToolDefinition) -> Option<Vec<&'a str>> {
    let is_enough =
        |scopes: &[&str]| scopes.iter().copied().fold(caller.clone(), Caller::grant).may_use(tool);
    let mut scopes: Vec<_> = named_by(tool).collect();
    for index in (0..scopes.len()).rev() {
        let scope = scopes.remove(index);
        if !is_enough(&scopes) {
            scopes.insert(index, scope);
        }
    }
    is_enough(&scopes).then_some(scopes)
}

/// Returns the scopes in a tool's permission, which is one name or text such as `any(a, b)`.
fn named_by(tool: &ToolDefinition) -> impl Iterator<Item = &str> {
    let text = tool.permission().unwrap_or_default();
    let is_compound = text.starts_with("any(") || text.starts_with("all(");
    let separators: &[char] = if is_compound { &['(', ')', ','] } else { &[] };
    let operands = text.split_inclusive(separators).filter(|part| !part.ends_with('('));
    operands
        .map(move |part| part.trim_end_matches(separators).trim_matches([' ', '"']))
        .filter(|name| is_grantable(name))
}
