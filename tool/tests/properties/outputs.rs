//! What an invoker is told is what it gets.

use tool::invoker::{AI_AGENTS, MCP, ORCHESTRATION};
use tool::{Caller, ErrorKind, OutputDefinition, Runtime};

use crate::definitions::Family;
use crate::fixture::{give, validator};
use crate::harness::check;
use crate::values::Values;

#[test]
fn every_output_fits_the_schema_that_its_invoker_was_told() {
    let tally = check(400, async |tape, tally| {
        let outputs = OutputDefinition::fields(tape, 3);
        let value = Values::new(tape).map(&outputs);
        let runtime = Runtime::builder().tool(give(outputs, value.clone())).build().unwrap();
        let mut given = Vec::new();
        for invoker in [ORCHESTRATION, MCP, AI_AGENTS] {
            let told = runtime.describe("give", invoker, &Caller::anonymous()).await.unwrap();
            let schema = told.output_schema().unwrap().to_json();
            match runtime.call_as("give", invoker).execute().await {
                Ok(outcome) => {
                    let json = outcome.json().parse().unwrap();
                    assert!(validator(&schema).is_valid(&json), "{invoker}: {json}\n{schema}");
                    given.push(json);
                }
                Err(error) => assert_eq!(error.kind(), ErrorKind::Internal, "{error:?}"),
            }
        }
        match &given[..] {
            [] => tally.count("held back"),
            [plain, mcp, _] if plain == mcp => tally.count("as returned"),
            [_, mcp, _] if mcp.to_string().contains("handle:") => tally.count("with handles"),
            [_, _, _] => tally.count("redacted"),
            _ => panic!("only some invokers got {value}: {given:?}"),
        }
    });
    tally.reached(15, &["held back", "as returned", "with handles", "redacted"]);
}
