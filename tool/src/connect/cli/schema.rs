//! The command `schema`, which prints the tool declarations that a model provider or an MCP client
//! would be sent.

use clap::Command;

use super::args::{flag, option};
use super::console::{Failure, note, print};
use super::invocation::Invocation;
use crate::Value;

pub(super) fn command() -> Command {
    let readers = ["openai", "openai-responses", "anthropic", "gemini", "mcp"];
    Command::new("schema")
        .about("Print the tools' declarations for a model's provider, or for MCP")
        .arg(
            option("for", "READER", "The provider or protocol to declare the tools for")
                .required(true)
                .value_parser(readers),
        )
        .arg(flag("strict", "Use strict mode for each tool that supports it"))
}

pub(super) async fn run(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let is_mcp = invocation.value("for") == Some("mcp");
    let (tools, notes) =
        if is_mcp { for_mcp(invocation).await? } else { for_provider(invocation).await? };
    print(&format!("{:#}", Value::List(tools)))?;
    notes.iter().for_each(|line| note(line));
    invocation.report_hidden_tools();
    Ok(())
}

/// The declarations, and warnings for the tools' author.
type Declared = Result<(Vec<Value>, Vec<String>), Failure>;

#[cfg(feature = "agent")]
async fn for_provider(invocation: &Invocation<'_>) -> Declared {
    use crate::agent::{Agent, Provider};

    let provider = match invocation.value("for") {
        Some("openai") => Provider::OpenAi,
        Some("openai-responses") => Provider::OpenAiResponses,
        Some("anthropic") => Provider::Anthropic,
        _ => Provider::Gemini,
    };
    let agent = Agent::new(invocation.runtime.clone(), provider, invocation.caller.clone());
    let declared = agent.strict(invocation.is_set("strict")).declarations().await?;
    Ok((declared.tools, declared.notes))
}

#[cfg(not(feature = "agent"))]
async fn for_provider(_: &Invocation<'_>) -> Declared {
    Err(Failure::missing_feature("agent"))
}

#[cfg(feature = "mcp")]
async fn for_mcp(invocation: &Invocation<'_>) -> Declared {
    let Invocation { runtime, caller, .. } = invocation;
    let tools = runtime.catalog(crate::invoker::MCP, caller).await?;
    Ok((crate::mcp::declarations(runtime, &tools), runtime.unsupplied(crate::invoker::MCP, caller)))
}

#[cfg(not(feature = "mcp"))]
async fn for_mcp(_: &Invocation<'_>) -> Declared {
    Err(Failure::missing_feature("mcp"))
}
