//! Fuzzes the MCP server. The input is everything that a client sends on stdio, and every line of
//! output must be valid JSON-RPC.
#![no_main]

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::sync::{Arc, LazyLock, Mutex};

use serde_json::value::RawValue;
use tool::mcp::Mcp;
use tool::{Caller, Runtime};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(tool_fuzz::runtime);

#[derive(Clone, Default)]
struct Sink(Arc<Mutex<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Checks one message. Its members are kept as raw JSON, because an id may be an integer of any size.
fn check(message: &str) {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(message).expect(message);
    let parsed = |name: &str| -> serde_json::Value {
        serde_json::from_str(members[name].get()).expect(message)
    };
    assert_eq!(parsed("jsonrpc"), "2.0");
    if let Some(id) = members.get("id").map(|id| id.get()) {
        assert!(id.starts_with('"') || id.bytes().all(|it| b"-0123456789".contains(&it)), "{id}");
    }
    let names: Vec<_> = members.keys().map(String::as_str).collect();
    match names[..] {
        ["id", "jsonrpc", "result"] => {
            let result = parsed("result");
            assert!(result.is_object(), "{message}");
            let text = result["content"][0]["text"].as_str().unwrap_or_default();
            assert!(!text.starts_with("internal error"), "{message}");
        }
        // MCP leaves out an id that could not be read.
        ["error", "id", "jsonrpc"] | ["error", "jsonrpc"] => {
            let error = parsed("error");
            assert!(error["message"].is_string(), "{message}");
            assert!(error["code"].as_i64().is_some_and(|code| code != -32603), "{message}");
        }
        ["id", "jsonrpc", "method", "params"] | ["jsonrpc", "method", "params"] => {
            assert!(parsed("method").is_string() && parsed("params").is_object(), "{message}");
        }
        _ => panic!("no JSON-RPC message: {message}"),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (input, sink) = (Cursor::new(data.to_vec()), Sink::default());
    let serve = Mcp::new().serve_streams(RUNTIME.clone(), Caller::new("ada"), input, sink.clone());
    tool_fuzz::EXECUTOR.block_on(serve).unwrap();

    let output = String::from_utf8(std::mem::take(&mut sink.0.lock().unwrap())).unwrap();
    assert!(output.is_empty() || output.ends_with('\n'), "{output}");
    for line in output.lines() {
        if line.starts_with('[') {
            let batch: Vec<&RawValue> = serde_json::from_str(line).expect(line);
            assert!(!batch.is_empty());
            batch.iter().for_each(|message| check(message.get()));
        } else {
            check(line);
        }
    }
});
