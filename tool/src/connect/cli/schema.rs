//! `schema`

use clap::Command;

use super::console::{Failure, note, print};
use super::{Host, flag, option};
use crate::Value;

pub(super) fn command() -> Command {
    let readers = ["openai", "openai-responses", "anthropic", "gemini", "mcp"];
    Command::new("schema")
        .about("Print the tools' declarations for a model's provider, or for MCP")
        .arg(option("for", "READER", "Who is to read them").required(true).value_parser(readers))
        .arg(flag("strict", "Declare in strict mode each tool that can be"))
}

pub(super) async fn run(host: &Host<'_>) -> Result<(), Failure> {
    let is_mcp = host.value("for") == Some("mcp");
    let (tools, notes) = if is_mcp { for_mcp(host).await? } else { for_provider(host).await? };
    print(&format!("{:#}", Value::List(tools)))?;
    notes.iter().for_each(|line| note(line));
    host.mention_hidden();
    Ok(())
}

/// The declarations, and what their author should know.
type Declared = Result<(Vec<Value>, Vec<String>), Failure>;

#[cfg(feature = "agent")]
async fn for_provider(host: &Host<'_>) -> Declared {
    use crate::agent::{Agent, Provider};

    let provider = match host.value("for") {
        Some("openai") => Provider::OpenAi,
        Some("openai-responses") => Provider::OpenAiResponses,
        Some("anthropic") => Provider::Anthropic,
        _ => Provider::Gemini,
    };
    let agent = Agent::new(host.runtime.clone(), provider, host.caller.clone());
    let declared = agent.strict(host.is_set("strict")).declarations().await?;
    Ok((declared.tools, declared.notes))
}

#[cfg(not(feature = "agent"))]
async fn for_provider(_: &Host<'_>) -> Declared {
    Err(Failure::missing_feature("agent"))
}

#[cfg(feature = "mcp")]
async fn for_mcp(host: &Host<'_>) -> Declared {
    let Host { runtime, caller, .. } = host;
    let tools = runtime.catalog(crate::invoker::MCP, caller).await?;
    Ok((crate::mcp::declarations(runtime, &tools), runtime.unsupplied(crate::invoker::MCP, caller)))
}

#[cfg(not(feature = "mcp"))]
async fn for_mcp(_: &Host<'_>) -> Declared {
    Err(Failure::missing_feature("mcp"))
}
