//! A temporary tree of files, and a small MCP client for a server that runs in it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Tree(TempDir);

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, content)| tree.write(path, content));
        tree
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn link(&self, path: &str, target: impl Into<PathBuf>) {
        std::os::unix::fs::symlink(target.into(), self.path(path)).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_files"));
        command.args(arguments).current_dir(&self.0);
        command
    }

    pub fn serve(&self, arguments: &[&str]) -> Server {
        self.serve_with_roots(arguments, None)
    }

    /// `roots` is the client's response to `roots/list`, without its id.
    pub fn serve_with_roots(&self, arguments: &[&str], roots: Option<Value>) -> Server {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let capabilities = if roots.is_some() { json!({"roots": {}}) } else { json!({}) };
        let mut server = Server { child, output, roots, requests: 0 };
        let handshake = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": capabilities,
            "clientInfo": {"name": "test", "version": "1"},
        });
        server.request("initialize", handshake);
        server.send(json!({"method": "notifications/initialized"}));
        server
    }
}

pub struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    pub roots: Option<Value>,
    requests: u32,
}

impl Server {
    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let line = format!("{message}\n");
        self.child.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(json!({"id": self.requests, "method": method, "params": params}));
        loop {
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            let mut message: Value = serde_json::from_str(&line).unwrap();
            if message["method"] != "roots/list" {
                assert!(message["result"].is_object(), "{message}");
                return message["result"].take();
            }
            let mut response = self.roots.clone().unwrap();
            response["id"] = message["id"].take();
            self.send(response);
        }
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, is_error: bool) -> Vec<String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"] == true, is_error, "{tool} {arguments}: {result}");
        let blocks = result["content"].as_array().unwrap();
        blocks.iter().map(|block| block["text"].as_str().unwrap().to_owned()).collect()
    }

    /// Returns the text blocks of a call that must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Vec<String> {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, expected: &str) {
        let error = self.call(tool, arguments.clone(), true).concat();
        assert!(error.contains(expected), "{tool} {arguments}: {error}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // `wait` closes stdin, which ends the server.
        let _ = self.child.wait();
    }
}
