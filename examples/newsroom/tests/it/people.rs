//! Input as people really send it gives the clean form's result, or a message that names the cause.

use serde_json::{Value, json};

use crate::newsroom::{Newsroom, Serving};

const EXECUTE: &str = "/orchestration/service/execute";
const CALL: &str = r#"{"id":"tool::reading_time","config":{"text":"två ord"}}"#;
const PING: &str = r#"{"jsonrpc":"2.0","id":"å","method":"ping"}"#;

/// As `>` saves a text in Windows PowerShell.
fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|char| u8::try_from(char).unwrap()).collect()
}

async fn post(to: &Serving, path: &str, kind: &str, body: impl Into<Vec<u8>>) -> (u16, String) {
    let request = reqwest::Client::new().post(format!("{}{path}", to.url));
    let response = request.header("Content-Type", kind).body(body.into()).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[test]
fn a_file_in_a_legacy_encoding_is_refused_for_that() {
    let newsroom = Newsroom::new();
    std::fs::write(newsroom.0.path().join("in.json"), latin1(r#"{"text":"två"}"#)).unwrap();
    let ran = newsroom.run("run reading_time --input @in.json");
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("in.json") && ran.stderr.contains("UTF-8"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn an_argument_in_a_legacy_encoding_is_refused_for_that() {
    use std::os::unix::ffi::OsStringExt;

    let (newsroom, text) = (Newsroom::new(), std::ffi::OsString::from_vec(latin1("text=två")));
    let output = newsroom.command().args(["run", "reading_time"]).arg(text).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("UTF-8"));
}

#[test]
fn any_script_is_kept_shown_and_counted_in_characters() {
    let newsroom = Newsroom::new();
    let create = |title: &str| {
        newsroom.run(&format!("run create_article --grant * author=3 body=b title={title}"))
    };
    // The joiners are invisible, but Persian and emoji need them.
    for title in ["Cafe\u{301}", "Москва", "می\u{200c}خواهم", "👩\u{200d}🔬", &"東".repeat(120)]
    {
        assert!(create(title).stdout.contains(title), "{title}");
        assert_eq!(newsroom.outputs("latest_article author=3 --as city")["title"], title);
    }
    assert!(create(&"東".repeat(121)).stderr.contains("121"));
    assert_eq!(newsroom.outputs("search_nodes words=МОСКВА --as city")["total"], 1);
}

#[test]
fn mcp_takes_windows_lines_on_stdio() {
    let lines = format!("\u{feff}{PING}\r\n\r\n{}\r\n", PING.replace('å', "ö"));
    let answers = Newsroom::new().pipe("mcp", lines.as_bytes()).stdout;
    let mut answers: Vec<Value> = answers.lines().map(|line| line.parse().unwrap()).collect();
    answers.sort_by_key(Value::to_string);
    assert_eq!(answers, ["å", "ö"].map(|id| json!({"jsonrpc": "2.0", "id": id, "result": {}})));
}

#[tokio::test]
async fn a_charset_a_byte_order_mark_and_a_trailing_slash_change_nothing() {
    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&["--no-auth"]);
    for (path, body) in [(EXECUTE, CALL), ("/mcp", PING)] {
        let clean = post(&serving, path, "application/json", body).await;
        assert_eq!(clean.0, 200);
        let (path, body) = (format!("{path}/"), format!("\u{feff}{body}\r\n"));
        assert_eq!(post(&serving, &path, "Application/JSON; charset=\"UTF-8\"", body).await, clean);
    }
}

#[tokio::test]
async fn a_body_in_another_charset_is_refused_for_that() {
    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&["--no-auth"]);
    for (path, body) in [(EXECUTE, CALL), ("/mcp", PING)] {
        for (charset, body) in [("iso-8859-1", latin1(body)), ("utf-16", utf16(body))] {
            let kind = format!("application/json; charset={charset}");
            let (status, said) = post(&serving, path, &kind, body).await;
            assert!(status == 400 && said.to_uppercase().contains("UTF-8"), "{status} {said}");
        }
    }
}

/// A client that is given the server's URL with a slash at its end adds its path after that.
#[tokio::test]
async fn a_slash_after_the_servers_url_is_named() {
    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&["--no-auth"]);
    let (status, said) = post(&serving, &format!("/{EXECUTE}"), "application/json", CALL).await;
    assert!(status == 404 && said.contains("slash"), "{status} {said}");
}

#[test]
fn no_command_minds_a_reader_that_has_left() {
    let newsroom = Newsroom::new();
    for command in ["list", "info read_node", "catalog", "schema --for mcp", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut program = newsroom.command();
        let output =
            program.args(["--grant", "*"]).args(command.split(' ')).stdout(writer).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        assert_eq!(output.stderr, newsroom.run(&format!("--grant * {command}")).stderr.as_bytes());
    }
}

fn assert_spelt_out(commands: &[&str]) {
    let newsroom = Newsroom::new();
    for command in commands {
        let said = newsroom.run(&command.replace('%', "\x1b[2J")).stderr;
        assert!(said.contains("[2J") && !said.contains('\x1b'), "{command}: {said:?}");
    }
}

#[test]
fn an_error_spells_out_control_characters() {
    assert_spelt_out(&["run %", "info %", "run read_node %=1", "run read_node --input @%"]);
}

#[test]
fn a_usage_message_spells_out_control_characters() {
    assert_spelt_out(&["%", "list --%", "serve --rate %"]);
}

#[tokio::test]
async fn health_needs_no_credential() {
    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&[]);
    for path in ["/health", "/health/"] {
        assert_eq!(reqwest::get(serving.url.clone() + path).await.unwrap().status(), 200);
    }
}

#[test]
fn an_empty_store_variable_is_an_unset_one() {
    let newsroom = Newsroom::new();
    let mut program = newsroom.command();
    let output = program.env("TOOL_STORE", "").args(["run", "statistics"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
