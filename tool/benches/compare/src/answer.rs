//! Checks every answer, cheaply enough to leave the cores to the server.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Parses an answer only if its bytes differ from the last correct answer.
#[derive(Clone)]
pub struct Checker {
    outputs: Value,
    known: Option<Vec<u8>>,
}

impl Checker {
    pub fn new(outputs: &Value) -> Self {
        Self { outputs: outputs.clone(), known: None }
    }

    /// Checks a `CallToolResult`.
    pub fn result(&mut self, result: &[u8]) -> Result<()> {
        if self.known.as_deref() != Some(result) {
            self.verify(&serde_json::from_slice(result)?).with_context(|| wrong(result))?;
            self.known = Some(result.to_vec());
        }
        Ok(())
    }

    /// Checks a JSON-RPC response, and returns its id.
    pub fn response(&mut self, response: &[u8]) -> Result<u64> {
        let split = split_id(response);
        if let Some((id, rest)) = split
            && self.known.as_deref() == Some(rest)
        {
            return Ok(id);
        }
        let parsed: Value = serde_json::from_slice(response).with_context(|| wrong(response))?;
        self.verify(&parsed["result"]).with_context(|| wrong(response))?;
        self.known = split.map(|(_, rest)| rest.to_vec());
        parsed["id"].as_u64().with_context(|| wrong(response))
    }

    fn verify(&self, result: &Value) -> Result<()> {
        ensure!(result["isError"] != true, "the call failed");
        ensure!(result["structuredContent"] == self.outputs, "structuredContent differs");
        let text = result["content"][0]["text"].as_str().context("there is no text")?;
        ensure!(serde_json::from_str::<Value>(text)? == self.outputs, "the text differs");
        Ok(())
    }
}

fn split_id(response: &[u8]) -> Option<(u64, &[u8])> {
    let rest = response.strip_prefix(br#"{"jsonrpc":"2.0","id":"#)?;
    let (id, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
    Some((str::from_utf8(id).ok()?.parse().ok()?, rest))
}

fn wrong(answer: &[u8]) -> String {
    format!("a wrong answer: {:.400}", String::from_utf8_lossy(answer))
}
