use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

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

/// A running `serve`, which is stopped when this is dropped.
pub struct Serving {
    pub child: Child,
    pub url: String,
    /// What it said before it listened.
    pub banner: String,
}

impl Newsroom {
    pub fn key(&self, user: u32, connector: &str) -> String {
        let issued = self
            .outputs(&format!("issue_key user={user} connector={connector} --grant administer"));
        issued["key"].as_str().unwrap().to_owned()
    }

    pub fn serve(&self, arguments: &[&str]) -> Serving {
        let mut child = self
            .command()
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(arguments)
            .spawn()
            .unwrap();
        let mut banner = String::new();
        for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
            if let Some(url) = line.strip_prefix("listening on ") {
                return Serving { child, url: url.to_owned(), banner };
            }
            banner += &format!("{line}\n");
        }
        panic!("serve ended with {}: {banner}", child.wait().unwrap());
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
