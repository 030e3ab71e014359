//! Nothing locked, sensitive or internal is in what a model is sent.

use std::io::{Cursor, read_to_string};

use serde_json::{Value as Json, json};
use tool::agent::{Agent, Provider};
use tool::invoker::{AI_AGENTS, Capability, MCP};
use tool::mcp::Mcp;
use tool::{Caller, DynamicTool, InputDefinition, Invoker, OutputDefinition, Runtime};

use crate::definitions::Family;
use crate::fixture::{LOCKED, SECRET};
use crate::harness::{Tape, check};
use crate::values::Values;

const INTERNAL: &str = "1nternal";

/// A runtime with the tool `act`, which may fail at any step, and arguments for it.
fn case(tape: &mut Tape) -> (Runtime, Json) {
    let (inputs, outputs) = (InputDefinition::fields(tape, 2), OutputDefinition::fields(tape, 2));
    let mut sent = Values::new(tape).marking_secrets().map(&inputs).to_json();
    let given = Values::new(tape).marking_secrets().map(&outputs);
    let fate = tape.below(12);
    let body = move |_, _| {
        std::future::ready(match fate {
            1 => Err(std::io::Error::other(INTERNAL).into()),
            // A panic, without the hook that prints it.
            2 => std::panic::resume_unwind(Box::new(INTERNAL)),
            _ => Ok(given.clone()),
        })
    };
    let refiner = move |tenant: InputDefinition, _, _| async move {
        match fate {
            3 => Err(std::io::Error::other(INTERNAL).into()),
            4 => Ok(tenant.choices(["another"])),
            _ => Ok(tenant.choices([LOCKED])),
        }
    };
    let tenant = InputDefinition::new::<String>("tenant", "Whose.");
    let tenant = if fate < 6 { tenant.refine(&[], refiner) } else { tenant };
    let tool = DynamicTool::new("act", "Acts.", body).input(tenant);
    let tool = inputs.into_iter().fold(tool, DynamicTool::input);
    let tool = outputs.into_iter().fold(tool, DynamicTool::output);
    let builder = Runtime::builder().tool(if fate == 11 { tool.destructive() } else { tool });
    let builder = match tape.one_in(2) {
        true => builder.lock_for(MCP, "act", "tenant", LOCKED),
        false => builder.lock("act", "tenant", LOCKED),
    };
    let mut builder = builder.lock_for(AI_AGENTS, "act", "tenant", LOCKED);
    if tape.one_in(3) {
        builder = builder.invoker(Invoker::mcp().with(Capability::Reduction));
    }
    if tape.one_in(12) {
        sent[tape.pick(&["tenant", "tenants"])] = json!("mine");
    }
    (builder.build().unwrap(), sent)
}

async fn to_agent(runtime: &Runtime, tape: &mut Tape, sent: &Json) -> String {
    let text = sent.to_string();
    let (provider, message) = tape.pick(&[
        (
            Provider::OpenAi,
            json!({"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "act", "arguments": text}}]}),
        ),
        (
            Provider::OpenAiResponses,
            json!([{"type": "function_call", "call_id": "1", "name": "act", "arguments": text}]),
        ),
        (
            Provider::Anthropic,
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "act", "input": sent}]}),
        ),
        (
            Provider::Gemini,
            json!({"role": "model", "parts": [{"functionCall": {"name": "act", "args": sent}}]}),
        ),
    ]);
    let agent = Agent::new(runtime.clone(), provider, Caller::new("ada")).strict(tape.one_in(2));
    let declared = agent.declarations().await.unwrap().tools;
    let answers = agent.answer(&message).await.unwrap();
    assert_eq!(answers.len(), 1);
    json!([declared, answers]).to_string()
}

async fn to_mcp_client(runtime: &Runtime, sent: &Json) -> String {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    });
    let list =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": meta}});
    let params = json!({"name": "act", "arguments": sent, "_meta": meta});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params});
    let (input, (read, write)) =
        (Cursor::new(format!("{list}\n{call}\n")), std::io::pipe().unwrap());
    let reader = std::thread::spawn(|| read_to_string(read).unwrap());
    Mcp::new().serve_streams(runtime.clone(), Caller::new("ada"), input, write).await.unwrap();
    let output = reader.join().unwrap();
    assert_eq!(output.matches(r#","result":{"#).count(), 2, "{output}");
    output
}

/// Handles and log references are random digits, which could spell a secret by chance.
fn assert_clean(text: &str, sent: &Json) {
    let mut words = text.split(|char: char| !char.is_ascii_alphanumeric());
    let leak = words.find(|word| [LOCKED, SECRET, INTERNAL].contains(word));
    assert_eq!(leak, None, "{text}\nfor {sent}");
}

#[test]
fn no_locked_sensitive_or_internal_text_reaches_a_model() {
    let tally = check(400, async |tape, tally| {
        let (runtime, sent) = case(tape);
        assert_clean(&to_agent(&runtime, tape, &sent).await, &sent);
        assert_clean(&to_mcp_client(&runtime, &sent).await, &sent);

        // Count only the cases that had something to give away.
        let has_secret = sent.to_string().contains(SECRET);
        let mut call = runtime.call("act").json(sent.to_string());
        if runtime.tools()[0].input("tenant").is_some() {
            call = call.input("tenant", LOCKED);
        }
        match call.execute().await {
            Ok(outcome) if outcome.json().contains(SECRET) => tally.count("secret output"),
            Err(error) if format!("{error:?}").contains(INTERNAL) => tally.count("internal"),
            Err(error) if has_secret && !error.tool_ran() => tally.count("secret refused"),
            Ok(_) if has_secret => tally.count("secret accepted"),
            _ => {}
        }
    });
    tally.reached(10, &["secret output", "internal", "secret refused", "secret accepted"]);
}
