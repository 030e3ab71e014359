//! One caller: writes requests in each protocol, and makes the checks that every answer must pass.

use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde_json::Value;
use tool::invoker::{MCP, ORCHESTRATION};

use crate::ledger::Ledger;
use crate::server::{CALLERS, secret};
use crate::tools::PRIVATE;
use crate::wire::{Connection, Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Orchestration,
    Mcp2025,
    Mcp2026,
}

/// What the callers of one server have in common.
pub struct Shared<'a> {
    pub address: SocketAddr,
    pub salt: &'a str,
    pub ledger: &'a Ledger,
    pub requests: AtomicU64,
    pub turned_away: AtomicU64,
    pub is_stopping: AtomicBool,
    /// What each caller was given last, for their neighbour to try.
    pub given: [Mutex<Given>; CALLERS],
}

#[derive(Clone, Default)]
pub struct Given {
    pub article: Option<Value>,
    pub handle: Option<Value>,
    pub cursor: Option<String>,
}

#[derive(Debug)]
pub struct Answer {
    pub protocol: Protocol,
    pub status: u16,
    pub is_success: bool,
    /// The error, or all that a model would read.
    pub text: String,
    pub outputs: Value,
}

impl Answer {
    pub fn wrong(&self, expected: impl Display) -> Stop {
        Stop::Wrong(format!("expected {expected}, got {:.400}", format!("{self:?}")))
    }

    pub fn output(&self, name: &str) -> Result<Value, Stop> {
        self.outputs.get(name).cloned().ok_or_else(|| self.wrong(format!("the output {name}")))
    }

    pub fn gives(&self, name: &str, value: impl Into<Value>) -> Result<(), Stop> {
        let value = value.into();
        (self.outputs[name] == value).then_some(()).ok_or_else(|| self.wrong(value))
    }

    /// Checks for a failed call. Its `status` is for Orchestration, since MCP's is 200.
    pub fn fails(&self, status: u16, words: &str) -> Result<(), Stop> {
        self.refuses(if self.protocol == Protocol::Orchestration { status } else { 200 }, words)
    }

    pub fn refuses(&self, status: u16, words: &str) -> Result<(), Stop> {
        let is_it = !self.is_success && self.status == status && self.text.contains(words);
        is_it.then_some(()).ok_or_else(|| self.wrong(format!("{status} with {words:?}")))
    }

    pub fn is_busy(&self) -> bool {
        let words = "too many calls are running";
        self.text.contains(words) && self.fails(503, words).is_ok()
    }
}

pub struct Client<'a> {
    pub shared: &'a Shared<'a>,
    pub number: usize,
    pub protocol: Protocol,
    pub random: fastrand::Rng,
    connection: Option<Connection>,
    id: u64,
}

impl<'a> Client<'a> {
    pub fn new(shared: &'a Shared<'a>, number: usize, random: fastrand::Rng) -> Self {
        Self { shared, number, protocol: Protocol::Orchestration, random, connection: None, id: 0 }
    }

    /// A text that is never used again, and shows whose it is wherever it turns up.
    pub fn mark(&mut self) -> String {
        format!("owner:{}:{:x}", self.number, self.random.u64(..))
    }

    /// Calls a tool, and again for as long as the server says that it is full.
    pub fn call(&mut self, tool: &str, arguments: impl Display) -> Result<Answer, Stop> {
        for _ in 0..3000 {
            let request = self.request(tool, &arguments);
            let mut connection = self.connection.take().map_or_else(|| self.connect(), Ok)?;
            connection.send(request.as_bytes())?;
            let answer = self.answer(&mut connection)?;
            self.connection = Some(connection);
            if !answer.is_busy() {
                return Ok(answer);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(Stop::Wrong("the server stays full".into()))
    }

    /// A new connection. The usual one is closed, since the server would not let it idle for long.
    pub fn connect(&mut self) -> Result<Connection, Stop> {
        self.connection = None;
        Connection::open(self.shared.address)
    }

    pub fn request(&mut self, tool: &str, arguments: impl Display) -> String {
        self.request_with_meta(tool, arguments, "")
    }

    /// `meta` is the fields of MCP's `_meta`, each with a comma after it.
    pub fn request_with_meta(&mut self, tool: &str, arguments: impl Display, meta: &str) -> String {
        self.id += 1;
        self.shared.requests.fetch_add(1, Relaxed);
        let mcp = |version: &str, headers: &str, era: &str| {
            let (id, meta) = (self.id, format!("{meta}{era}"));
            let meta = meta.trim_end_matches(',');
            let params =
                format!(r#"{{"name":"{tool}","arguments":{arguments},"_meta":{{{meta}}}}}"#);
            let body =
                format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{params}}}"#);
            let accept = "Accept: application/json, text/event-stream";
            ("/mcp", MCP, format!("{accept}\r\nMCP-Protocol-Version: {version}\r\n{headers}"), body)
        };
        let (path, invoker, headers, body) = match self.protocol {
            Protocol::Orchestration => {
                let body = format!(r#"{{"id":"tool::{tool}","config":{arguments}}}"#);
                ("/orchestration/service/execute", ORCHESTRATION, String::new(), body)
            }
            Protocol::Mcp2025 => mcp("2025-11-25", "", ""),
            Protocol::Mcp2026 => mcp(
                "2026-07-28",
                &format!("Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\n"),
                r#""io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}"#,
            ),
        };
        format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n{headers}\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            secret(self.shared.salt, invoker, self.number),
            body.len(),
        )
    }

    /// Reads the answer to the last request. A second answer would be taken for the next one's, and
    /// fail there.
    pub fn answer(&self, connection: &mut Connection) -> Result<Answer, Stop> {
        let (status, body) = connection.receive()?;
        let wrong = |what| Stop::Wrong(format!("{what}: {status} {body:.400}"));
        // The end of a page may cut a mark short.
        let owners = body.split("owner:").skip(1).filter_map(|rest| rest.split_once(':'));
        if owners.filter_map(|(owner, _)| owner.parse().ok()).any(|it: usize| it != self.number) {
            return Err(wrong("another caller's data"));
        }
        if body.contains(PRIVATE) {
            return Err(wrong("an internal error's text"));
        }
        let mut json: Value = serde_json::from_str(&body).map_err(|_| wrong("not JSON"))?;
        let is_mcp = self.protocol != Protocol::Orchestration;
        if is_mcp && status == 200 && json["id"] != self.id {
            return Err(wrong("another request's answer"));
        }
        let error = json["error"].as_str().or(json["error"]["message"].as_str());
        let (is_success, text, outputs) = if let Some(error) = error {
            (false, error.to_owned(), Value::Null)
        } else if is_mcp {
            let parts = json["result"]["content"].as_array().into_iter().flatten();
            let parts: Vec<_> = parts.filter_map(|part| part["text"].as_str()).collect();
            // A tool whose only output is a string sends that string raw.
            let outputs = parts.first().map(|first| {
                serde_json::from_str(first).unwrap_or_else(|_| serde_json::json!({"result": first}))
            });
            (json["result"]["isError"] != true, parts.join("\n"), outputs.unwrap_or_default())
        } else {
            (true, String::new(), json["outputs"].take())
        };
        let answer = Answer { protocol: self.protocol, status, is_success, text, outputs };
        if is_success && status != 200 {
            return Err(wrong("a failure without a reason"));
        }
        if answer.is_busy() {
            self.shared.turned_away.fetch_add(1, Relaxed);
        }
        Ok(answer)
    }
}
