use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Newsroom(pub TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Newsroom {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_newsroom"));
        command.current_dir(&self.0).env("NEWSROOM_DB", self.0.path().join("test.db"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs with arguments that are parted by spaces. A `~` stands for a space within one.
    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, stdin: &[u8]) -> Ran {
        let arguments = arguments.split_whitespace().map(|argument| argument.replace('~', " "));
        let mut child = self.command().args(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self, arguments: &str) -> Value {
        let ran = self.run(&format!("{arguments} --json"));
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr))
    }

    /// The outputs of a call that must succeed.
    pub fn outputs(&self, call: &str) -> Value {
        let mut result = self.json(&format!("run {call}"));
        assert_eq!(result["success"], true, "{result}");
        result["outputs"].take()
    }
}
