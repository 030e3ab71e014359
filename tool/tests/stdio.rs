//! MCP on real standard streams, with tools that misbehave. Each test starts this same program
//! again as the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitCode, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tool::{Context, Runtime, tool};

/// Prints, and lets a child process print and read.
#[tool]
fn noisy() -> tool::Result<()> {
    println!("printed by the tool");
    #[cfg(unix)]
    Command::new("sh").args(["-c", "echo printed by its child; cat"]).status()?;
    Ok(())
}

/// Blocks its thread until it is cancelled, and then writes.
#[tool]
fn block(cx: &Context) {
    cx.progress(0, None, "blocking");
    while !cx.is_cancelled() {
        std::thread::sleep(Duration::from_millis(1));
    }
    std::thread::sleep(Duration::from_millis(50));
    eprintln!("the write is whole");
}

/// Waits briefly, and returns a long text.
///
/// # Returns
///
/// The text.
#[tool(operation = "read")]
async fn slow(#[doc = "How many characters."] length: usize) -> String {
    tokio::time::sleep(Duration::from_millis(20)).await;
    assert!(length > 0, "SECRET");
    "x".repeat(length)
}

/// Cannot be undone.
#[tool(destructive)]
async fn wipe() {}

/// Needs a grant.
#[tool(permission = "audit")]
async fn audit() {}

struct Server {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

fn call(id: u32, name: &str, arguments: &Value) -> Value {
    let params = json!({"name": name, "arguments": arguments, "_meta": {"progressToken": id}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("mcp").env("SERVE", "").env_remove("TOOL_STORE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        Self { child, input, output: BufReader::new(output) }
    }

    fn send(&mut self, message: &Value) {
        self.input.write_all(format!("{message}\r\n").as_bytes()).unwrap();
    }

    fn read(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line:?}"))
    }

    fn exchange(&mut self, message: &Value) -> Value {
        self.send(message);
        self.read()
    }

    /// Closes the server's input, and returns its remaining messages and its stderr.
    fn close(self) -> (Vec<Value>, String) {
        drop(self.input);
        let rest = self.output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        let (rest, ended) = (rest.collect(), self.child.wait_with_output().unwrap());
        assert!(ended.status.success());
        (rest, String::from_utf8(ended.stderr).unwrap())
    }
}

fn ping(id: u32) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "ping"})
}

#[cfg(unix)]
fn printing_and_child_processes_leave_the_stream_alone() {
    let mut server = Server::start();
    assert_eq!(
        server.exchange(&call(1, "noisy", &json!({})))["result"]["content"][0]["text"],
        "Noisy succeeded."
    );
    assert_eq!(server.exchange(&ping(2))["id"], 2);
    let (rest, stderr) = server.close();
    assert!(rest.is_empty() && stderr.contains("printed by the tool\nprinted by its child"));
    assert!(stderr.contains("1 tool is hidden for lack of a grant: --grant audit"));
}

fn a_blocking_tool_stalls_nothing_and_gets_no_reply_once_cancelled() {
    let mut server = Server::start();
    assert_eq!(server.exchange(&call(1, "block", &json!({})))["params"]["message"], "blocking");
    let panicked = server.exchange(&call(2, "slow", &json!({"length": 0})));
    assert!(panicked["result"]["isError"] == true && !panicked.to_string().contains("SECRET"));
    server.send(
        &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}),
    );
    server.send(&call(3, "slow", &json!({"length": 1})));
    let (rest, stderr) = server.close();
    assert_eq!(rest.iter().map(|reply| &reply["id"]).collect::<Vec<_>>(), [3]);
    assert!(stderr.contains("the write is whole"));
}

fn a_bad_line_gets_an_error_and_the_next_is_served() {
    let mut server = Server::start();
    for (line, code) in [
        (&b"\xff\xfe"[..], -32700),
        (b"{", -32700),
        (b"7", -32600),
        (&vec![b'x'; 40 << 20], -32600),
    ] {
        server.input.write_all(line).unwrap();
        server.input.write_all(b"\n\n").unwrap();
        assert_eq!(server.read()["error"]["code"], code);
        assert_eq!(server.exchange(&ping(1))["result"], json!({}));
    }
    let batch = server.exchange(
        &json!([ping(1), {"jsonrpc": "2.0", "method": "notifications/initialized"}, ping(2)]),
    );
    assert_eq!((&batch[0]["id"], &batch[1]["id"]), (&json!(1), &json!(2)));
    write!(server.input, "{}", ping(9)).unwrap();
    assert_eq!(server.close().0[0]["id"], 9, "a last line needs no line break");
}

fn a_client_that_stops_reading_is_made_to_wait_and_loses_nothing() {
    let Server { mut child, mut input, mut output } = Server::start();
    let sender = std::thread::spawn(move || {
        (0..5000)
            .try_for_each(|id| writeln!(input, "{}", call(id, "slow", &json!({"length": 2000}))))
    });
    std::thread::sleep(Duration::from_secs(1));
    assert!(!sender.is_finished());
    let mut replies = String::new();
    output.read_to_string(&mut replies).unwrap();
    assert_eq!(replies.lines().filter(|line| line.contains("xxxx")).count(), 5000);
    assert!(child.wait().unwrap().success());
}

fn a_client_that_leaves_ends_the_server_quietly() {
    let Server { mut child, mut input, output } = Server::start();
    drop(output);
    writeln!(input, "{}", ping(1)).unwrap();
    assert!(child.wait().unwrap().success());
}

fn the_handshake_says_whether_the_user_can_be_asked() {
    let initialize = |capabilities| {
        let params = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities});
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
    };
    let mut server = Server::start();
    assert_eq!(server.exchange(&initialize(json!({})))["result"]["protocolVersion"], "2025-06-18");
    assert!(server.exchange(&call(1, "wipe", &json!({}))).to_string().contains("--no-confirm"));
    server.exchange(&initialize(json!({"elicitation": {}})));
    for (result, is_error) in [
        (json!({"action": "accept", "content": {"ok": true}}), Value::Null),
        (json!({"action": "accept", "content": {"ok": false}}), true.into()),
        (json!({"action": "decline"}), true.into()),
    ] {
        let question = server.exchange(&call(2, "wipe", &json!({})));
        assert_eq!(question["method"], "elicitation/create");
        let reply =
            server.exchange(&json!({"jsonrpc": "2.0", "id": question["id"], "result": result}));
        assert_eq!(reply["result"]["isError"], is_error);
    }
    let replies = (10..510).map(|id| server.exchange(&call(id, "wipe", &json!({}))));
    assert_eq!(replies.filter(|it| it.to_string().contains("too many questions")).count(), 400);
    let unanswered = server.close().0;
    assert!(unanswered.len() == 100 && unanswered.iter().all(|it| it["result"]["isError"] == true));
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    if std::env::var_os("SERVE").is_some() {
        return Ok(tool::cli::main(Runtime::builder().build()?).await);
    }
    let tests: &[fn()] = &[
        #[cfg(unix)]
        printing_and_child_processes_leave_the_stream_alone,
        a_blocking_tool_stalls_nothing_and_gets_no_reply_once_cancelled,
        a_bad_line_gets_an_error_and_the_next_is_served,
        a_client_that_stops_reading_is_made_to_wait_and_loses_nothing,
        a_client_that_leaves_ends_the_server_quietly,
        the_handshake_says_whether_the_user_can_be_asked,
    ];
    tests.iter().for_each(|test| test());
    println!("test result: ok. {} passed", tests.len());
    Ok(ExitCode::SUCCESS)
}
