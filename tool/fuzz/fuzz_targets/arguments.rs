//! Fuzzes the parsing, repair and validation of arguments. The input's first byte selects a tool,
//! and the remaining bytes are the arguments.
#![no_main]

use std::sync::LazyLock;

use tool::{CallError, ErrorKind, Runtime};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(tool_fuzz::runtime);
const TOOLS: [&str; 4] = ["scalars", "nested", "refined", "erase"];

/// The runtime turns a panic into an internal error, so any other kind of error is a finding.
fn is_refusal(error: CallError) {
    assert!(matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unconfirmed), "{error:?}");
}

async fn check(tool: &str, json: &[u8]) {
    let call = |invoker| RUNTIME.call_as(tool, invoker).json(json);
    let plain = RUNTIME.call(tool).json(json).execute().await.map_err(is_refusal);
    let repaired = call("pager").execute().await.map_err(is_refusal);
    if let Ok(plain) = plain {
        assert_eq!(Ok(plain.json()), repaired.as_ref().map(|it| it.json()), "repair changed it");
    }
    // This call exercises handles, and the masking in a destructive tool's question.
    _ = call("mcp").execute().await.map_err(is_refusal);
    _ = call("pager").definition().await.map(|tool| tool.input_schema()).map_err(is_refusal);
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((first, json)) = data.split_first() {
        tool_fuzz::EXECUTOR.block_on(check(TOOLS[usize::from(*first) % TOOLS.len()], json));
    }
});
