//! A minimal MCP client, connected by pipes to a server in the same process.

use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tool::mcp::Mcp;
use tool::{Caller, Runtime};

pub const HANDSHAKE: &str = "2025-11-25";
pub const STATELESS: &str = "2026-07-28";

pub struct Client {
    version: &'static str,
    capabilities: Value,
    input: PipeWriter,
    output: mpsc::UnboundedReceiver<Value>,
    last_id: u64,
    pub server: JoinHandle<std::io::Result<()>>,
}

impl Client {
    /// Starts a server and, if `version` has a handshake, completes it. The client can elicit.
    pub async fn connect(runtime: Runtime, mcp: Mcp, version: &'static str) -> Self {
        Self::connect_with(runtime, mcp, version, json!({"elicitation": {}})).await
    }

    /// Like [`connect`](Self::connect), for a client with these capabilities.
    pub async fn connect_with(
        runtime: Runtime,
        mcp: Mcp,
        version: &'static str,
        capabilities: Value,
    ) -> Self {
        let (server_input, input) = std::io::pipe().unwrap();
        let (lines, server_output) = std::io::pipe().unwrap();
        let serving = mcp.serve_streams(runtime, Caller::new("ada"), server_input, server_output);
        let (sender, output) = mpsc::unbounded_channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(lines).lines();
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        let mut client = Self {
            version,
            capabilities,
            input,
            output,
            last_id: 0,
            server: tokio::spawn(serving),
        };
        if version != STATELESS {
            let params = json!({"protocolVersion": version, "capabilities": client.capabilities});
            assert_eq!(client.request("initialize", params).await["protocolVersion"], version);
        }
        client
    }

    pub fn send(&mut self, message: &Value) {
        self.send_together(&[message]);
    }

    /// Sends messages in one write, so that the server reads them all before any call continues.
    pub fn send_together(&mut self, messages: &[&Value]) {
        let lines: String = messages.iter().map(|message| format!("{message}\n")).collect();
        self.input.write_all(lines.as_bytes()).unwrap();
    }

    /// Ends the server's input, by replacing the pipe with one that leads nowhere.
    pub fn close_input(&mut self) {
        self.input = std::io::pipe().unwrap().1;
    }

    pub async fn receive(&mut self) -> Value {
        tokio::time::timeout(Duration::from_secs(20), self.output.recv()).await.unwrap().unwrap()
    }

    /// Sends a request without waiting for its response, and returns its id.
    pub fn start(&mut self, method: &str, mut params: Value) -> u64 {
        if self.version == STATELESS {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = STATELESS.into();
            meta["io.modelcontextprotocol/clientCapabilities"] = self.capabilities.clone();
        }
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        id
    }

    pub fn start_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.start("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Returns the result in the next message, which must be the response to the request `id`.
    pub async fn result_of(&mut self, id: u64) -> Value {
        let mut response = self.receive().await;
        assert!(response["id"] == id && response["result"].is_object(), "{response}");
        response["result"].take()
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        self.result_of(id).await
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.start_call(tool, arguments);
        self.result_of(id).await
    }

    /// Calls `tool`, and answers each request of the server with the next of `answers`, in the way
    /// of the client's version. Returns those requests, and the result or the JSON-RPC error.
    pub async fn converse(
        &mut self,
        tool: &str,
        arguments: Value,
        answers: &[Value],
    ) -> (Vec<Value>, Value) {
        let (mut requests, mut params) =
            (Vec::new(), json!({"name": tool, "arguments": arguments}));
        self.start("tools/call", params.clone());
        loop {
            let mut message = self.receive().await;
            if message["method"].is_string() {
                self.respond(&message, &answers[requests.len()]);
                requests.push(message);
            } else if let Some(asked) = message["result"]["inputRequests"].as_object() {
                let (name, request) = asked.iter().next().unwrap();
                params["inputResponses"] = json!({name: answers[requests.len()]});
                params["requestState"] = message["result"]["requestState"].clone();
                requests.push(request.clone());
                self.start("tools/call", params.clone());
            } else {
                assert_eq!(requests.len(), answers.len(), "{message}");
                let part = if message["error"].is_null() { "result" } else { "error" };
                return (requests, message[part].take());
            }
        }
    }

    pub async fn declaration(&mut self, tool: &str) -> Value {
        let list = self.request("tools/list", json!({})).await;
        list["tools"].as_array().unwrap().iter().find(|it| it["name"] == tool).unwrap().clone()
    }

    pub fn cancel(&mut self, id: u64) {
        let params = json!({"requestId": id});
        self.send(
            &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
        );
    }

    /// Responds to a request from the server.
    pub fn respond(&mut self, request: &Value, result: &Value) {
        self.send(&json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
    }
}

pub fn accept() -> Value {
    json!({"action": "accept", "content": {"ok": true}})
}

/// The text of a result's first block.
pub fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"))
}
