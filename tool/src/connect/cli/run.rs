//! The command `run`, which makes one call, asks its questions, and prints the result.

use std::io::{self, IsTerminal};
use std::pin::pin;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::{Arg, Command};

use super::args::{flag, invoker_option, option, store_option};
use super::console::{Failure, note, print};
use super::invocation::Invocation;
use super::progress_bar::ProgressBar;
use super::{inputs, questions};
use crate::connect::future::run_until;
use crate::connect::interrupt::interrupt;
use crate::connect::report::{failure, success};
use crate::invoker::Capability;
use crate::{Call, CallError, Error, Outcome, Question, Runner, Signal};

pub(super) fn command() -> Command {
    Command::new("run")
        .about("Run a tool")
        .arg(Arg::new("ID").required(true).help("The tool"))
        .arg(Arg::new("NAME=VALUE").num_args(0..).help(
            "An input, read by its type: text as it is, a map as JSON, a list as JSON or by repeating the name",
        ))
        .arg(option("input", "JSON|@FILE|-", "The inputs as a JSON object: given here, in a file, or on stdin"))
        .args([invoker_option(), store_option(), flag("yes", "Run a destructive tool without asking")])
        .arg(flag("json", "Print the result, or the failure, as JSON"))
}

pub(super) async fn run(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let id = invocation.value("ID").unwrap_or_default();
    let call = invocation
        .runtime
        .call_as(id, invocation.invoker())
        .caller(invocation.caller.clone())
        .by_person();
    let call = inputs::add(invocation, id, call).await?;
    let call = if invocation.is_set("yes") { call.confirmed() } else { call };
    let call = if questions::can_ask() { call.ask_if_missing() } else { call };
    let runner = Runner::new().timeout(None);
    let result = run_until_interrupted(&runner, call).await;

    let printed = match &result {
        Ok(outcome) if invocation.is_set("json") => print(&success(outcome).to_string()),
        Ok(outcome) => print(&format_outcome(invocation, outcome)),
        Err(error) if invocation.is_set("json") => {
            print(&failure(error, invocation.explain(id, error)).to_string())
                .and(Err(Failure::Reported))
        }
        Err(error) => {
            note(&format!("error: {}", invocation.explain(id, error)));
            Err(Failure::Reported)
        }
    };
    // A write that was interrupted or timed out is still running. Exiting would leave it half done.
    if run_until(interrupt(), runner.drain()).await.is_none() {
        std::process::exit(130);
    }
    printed
}

/// Runs `call` with a progress bar and its questions on the terminal. Ctrl-C cancels it.
async fn run_until_interrupted(runner: &Runner, call: Call) -> Result<Outcome, CallError> {
    let (bar, signal, is_asking) = (ProgressBar::default(), Signal::new(), AtomicBool::new(false));
    let printer = bar.clone();
    let mut call = call.signal(signal.clone()).on_log(move |level, line| {
        printer.erase();
        note(&format!("{level}: {line}"));
    });
    if io::stderr().is_terminal() {
        let bar = bar.clone();
        call = call.on_progress(move |progress| bar.draw(progress));
    }
    let ask = |question: &Question| {
        let (text, topic, is_asking) =
            (question.text().to_owned(), question.topic().clone(), &is_asking);
        bar.erase();
        async move {
            is_asking.store(true, Relaxed);
            let answer = questions::ask(&text, topic).await;
            is_asking.store(false, Relaxed);
            answer
        }
    };
    let mut running = pin!(runner.run_asking(call, ask));
    let result = run_until(interrupt(), &mut running).await;
    bar.finish();
    if let Some(result) = result {
        return result;
    }
    signal.cancel();
    if is_asking.load(Relaxed) {
        // The tool has not started, so the call ends as soon as `Finished` has fired.
        return running.await;
    }
    let note = "a write that has begun is allowed to finish; interrupt again to exit immediately";
    Err(CallError::from(Error::cancelled()).with_note(note))
}

/// Formats a result for a person. If the invoker has the `Reduction` capability, returns the text
/// that a model would receive instead.
fn format_outcome(invocation: &Invocation<'_>, outcome: &Outcome) -> String {
    let mut invokers = invocation.runtime.invokers().into_iter();
    if invokers
        .any(|invoker| invoker.id() == invocation.invoker() && invoker.has(Capability::Reduction))
    {
        return outcome.text();
    }
    let outputs = outcome.has_outputs().then(|| format!("{:#}", outcome.outputs()));
    let lines = [outcome.message().to_owned()].into_iter().chain(outputs);
    let media = outcome.media().iter().map(|media| match media.text() {
        Some(text) => format!("Attached: {media}\n{text}"),
        None => format!("Attached: {media}; --json gives the data"),
    });
    lines.chain(media).chain(outcome.hints().iter().cloned()).collect::<Vec<_>>().join("\n")
}
