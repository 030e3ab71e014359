//! The command line on a real terminal, and with a tool that panics. This program runs itself as
//! the command line under test.

use std::process::{Command, ExitCode, Output, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use tool::event::Finished;
use tool::{Context, LogLevel, Runtime, subscriber, tool};

fn next_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Voids an invoice.
#[tool(destructive)]
fn void(
    /// The invoice's number.
    #[input(default = next_number())]
    number: u32,
) {
    println!("voided {number}");
}

/// Panics with its input in the message.
#[tool(operation = "read")]
fn sign_in(
    /// The password.
    #[input(sensitive)]
    password: &str,
) {
    panic!("the server refused {password}");
}

/// Logs two lines.
#[tool(operation = "read")]
fn build(cx: &Context) {
    cx.log(LogLevel::Info, "compiling");
    cx.log(LogLevel::Warning, "unused import");
}

/// Needs a permission.
#[tool::prompt(permission = "staff")]
fn briefing() -> &'static str {
    "Secret."
}

#[subscriber(invoker = "*")]
fn report(event: &Finished<'_>) {
    println!("finished: {}", event.error().map_or("ok", |error| error.kind().as_str()));
}

fn run(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("BE_THE_CLI", "1").arg("run").args(arguments).stdout(Stdio::piped());
    command
}

fn stdout(output: &Output) -> (Option<i32>, &str) {
    (output.status.code(), str::from_utf8(&output.stdout).unwrap())
}

fn a_panic_does_not_print_a_sensitive_input() {
    let output = run(&["sign_in", "password=open-sesame"]).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains("panicked at") && stderr.contains("the server refused"), "{stderr}");
    assert!(!stderr.contains("open-sesame"), "{stderr}");
}

fn a_prompt_is_hidden_without_its_permission() {
    for arguments in [&["list"][..], &["info", "prompt:briefing"]] {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let denied = command.env("BE_THE_CLI", "1").args(arguments).output().unwrap();
        assert!(!stdout(&denied).1.contains("briefing"));
        assert!(str::from_utf8(&denied.stderr).unwrap().contains("--grant staff"));
        let granted = command.args(["--grant", "staff"]).output().unwrap();
        assert!(stdout(&granted).1.contains("prompt:briefing"));
    }
}

fn log_lines_go_to_stderr() {
    let output = run(&["build"]).output().unwrap();
    assert_eq!(str::from_utf8(&output.stderr), Ok("info: compiling\nwarning: unused import\n"));
}

fn without_a_terminal_a_destructive_tool_needs_yes() {
    assert_eq!(stdout(&run(&["void"]).output().unwrap()), (Some(1), "finished: unconfirmed\n"));
    let output = run(&["void", "--yes", "number=7"]).output().unwrap();
    assert_eq!(stdout(&output), (Some(0), "voided 7\nfinished: ok\nVoid succeeded.\n"));
}

#[cfg(unix)]
mod terminal {
    use std::fs::File;
    use std::io::{BufRead, BufReader, Write};
    use std::process::Child;

    use rustix::fs::{Mode, OFlags, open};
    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    use super::{run, stdout};

    /// Runs `void` on a new terminal until it asks. Returns the process, the terminal, and the
    /// number that the question shows.
    fn ask() -> (Child, File, String) {
        let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
        let path = ptsname(&terminal, Vec::new()).unwrap();
        let device = || open(&*path, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).unwrap();
        let child = run(&["void"]).stdin(device()).stderr(device()).spawn().unwrap();
        let terminal = File::from(terminal);
        let lines = BufReader::new(&terminal).lines().map(Result::unwrap);
        let question: Vec<_> = lines.take_while(|line| !line.starts_with("Type yes")).collect();
        let number = question[1].strip_prefix("  number: ").unwrap().to_owned();
        (child, terminal, number)
    }

    pub fn the_confirmed_default_is_the_one_that_runs() {
        let (child, mut terminal, number) = ask();
        terminal.write_all(b"yes\n").unwrap();
        let expected = format!("voided {number}\nfinished: ok\nVoid succeeded.\n");
        assert_eq!(stdout(&child.wait_with_output().unwrap()), (Some(0), expected.as_str()));
    }

    pub fn a_declined_call_finishes_once() {
        let (child, mut terminal, _) = ask();
        terminal.write_all(b"no\n").unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(stdout(&output), (Some(1), "finished: unconfirmed\n"));
    }

    pub fn an_interrupted_question_finishes_once() {
        let (child, _terminal, _) = ask();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(stdout(&output), (Some(1), "finished: cancelled\n"));
    }
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    if std::env::var_os("BE_THE_CLI").is_some() {
        return Ok(tool::cli::main(Runtime::builder().build()?).await);
    }
    let tests: &[fn()] = &[
        a_panic_does_not_print_a_sensitive_input,
        a_prompt_is_hidden_without_its_permission,
        log_lines_go_to_stderr,
        without_a_terminal_a_destructive_tool_needs_yes,
        #[cfg(unix)]
        terminal::the_confirmed_default_is_the_one_that_runs,
        #[cfg(unix)]
        terminal::a_declined_call_finishes_once,
        #[cfg(unix)]
        terminal::an_interrupted_question_finishes_once,
    ];
    tests.iter().for_each(|test| test());
    println!("test result: ok. {} passed", tests.len());
    Ok(ExitCode::SUCCESS)
}
