//! The two halves of a call, and the confirmation between them.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tool::event::Finished;
use tool::{Call, Caller, Error, ErrorKind, Input, Preparation, Question, Ref, Signal};
use tool::{subscriber, tool};

use crate::fixture::{Journal, User, journalled, runtime};

fn next_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(100_000);
    NEXT.fetch_add(1, Relaxed)
}

#[derive(Input)]
struct Line {
    /// Its number.
    #[input(default = next_number())]
    number: u32,
}

/// Cancels an invoice.
///
/// # Returns
///
/// The numbers that were used.
#[tool(destructive)]
fn void_invoice(
    /// The credit note's number.
    #[input(default = next_number())]
    number: u32,
    /// Its lines.
    lines: Vec<Line>,
    /// A one-time code.
    #[input(sensitive, default = next_number())]
    code: u32,
    /// Who is told.
    #[input(access = "read")]
    #[allow(unused_variables, reason = "it only has to be loaded")]
    user: Ref<User>,
) -> Vec<u32> {
    lines.iter().map(|line| line.number).chain([number, code]).collect()
}

#[subscriber(invoker = "cli", tool = "void_invoice")]
fn note_the_end(event: &Finished<'_>) {
    Journal::write(event.context(), event.error().map_or("done", |error| error.kind().as_str()));
}

fn void(runtime: &tool::Runtime) -> Call {
    runtime.call_as("void_invoice", "cli").json(r#"{"lines":[{},{}],"user":"7"}"#)
}

async fn ask(call: Call) -> Question {
    match call.prepare().await.unwrap() {
        Preparation::Question(question) => question,
        Preparation::Ready(_) => panic!("it did not ask"),
    }
}

/// The numbers that a question shows.
fn shown(question: &Question) -> Vec<u32> {
    let words = question.text().split(|char: char| !char.is_ascii_digit());
    words.filter(|word| word.len() == 6).map(|word| word.parse().unwrap()).collect()
}

#[tokio::test]
async fn what_runs_is_what_was_confirmed() {
    let (runtime, journal) = journalled();
    let question = ask(void(&runtime)).await;
    let shown = shown(&question);
    let Ok(Preparation::Ready(prepared)) = question.confirm().prepare().await else { panic!() };
    assert_eq!(journal.take(), ["load users 7", "load users 7"]);
    assert_eq!(prepared.run().await.unwrap().returned::<Vec<u32>>().unwrap()[..3], shown);
    assert_eq!(journal.take(), ["done"]);
}

#[tokio::test]
async fn pinned_defaults_last_between_requests_and_hold_no_secret() {
    let question = ask(void(&runtime())).await;
    let outcome = void(&runtime()).pin(&question.pinned()).confirmed().execute().await.unwrap();
    assert_eq!(outcome.returned::<Vec<u32>>().unwrap()[..3], shown(&question));
    assert!(!question.pinned().contains("code"), "{}", question.pinned());
}

#[tokio::test]
async fn a_question_that_is_refused_or_not_put_ends_the_call_once() {
    let (runtime, journal) = journalled();
    let error = ask(void(&runtime)).await.refuse(Error::denied("no")).await;
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Denied, false));
    let error = void(&runtime).execute().await.unwrap_err();
    assert!(error.question().unwrap().starts_with("Run \"Void invoice\"?"));
    assert_eq!(journal.take(), ["load users 7", "denied", "load users 7", "unconfirmed"]);
}

#[tokio::test]
async fn a_computed_default_is_never_published() {
    fn today() -> String {
        "2030-01-31".to_owned()
    }

    /// Lists a day's orders.
    #[tool(operation = "read")]
    fn orders_of(
        /// The day.
        #[input(default = today())]
        _day: String,
    ) {
    }

    let tool = runtime().describe("orders_of", None, &Caller::anonymous()).await.unwrap();
    assert!(!format!("{} {}", tool.input_schema(), tool.to_value()).contains("2030"));
    assert!(tool.input("_day").is_some_and(|day| day.has_computed_default() && !day.is_required()));
}

/// Empties the bin.
#[tool(destructive, confirm = false)]
fn empty_bin() {}

#[tokio::test]
async fn a_tool_can_be_destructive_without_a_question() {
    let outcome = runtime().call_as("empty_bin", "cli").by_person().execute().await.unwrap();
    assert!(outcome.tool().is_destructive());
}

#[tokio::test]
async fn each_of_a_calls_signals_stops_it() {
    for raised in 0..3 {
        let signals = [Signal::new(), Signal::new(), Signal::new()];
        let call = signals.iter().cloned().fold(runtime().call("empty_bin"), Call::signal);
        let Ok(Preparation::Ready(prepared)) = call.prepare().await else { panic!() };
        signals[raised].cancel();
        assert_eq!(prepared.run().await.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

#[derive(Input)]
struct Note {
    /// Its number.
    number: u32,
    /// Its PIN.
    #[input(sensitive)]
    pin: Option<String>,
}

fn notes() -> Vec<Note> {
    [None, Some("s3cret".to_owned())].map(|pin| Note { number: next_number(), pin }).into()
}

/// Shreds notes.
///
/// # Returns
///
/// Their numbers and PINs.
#[tool(destructive)]
fn shred(
    /// The notes.
    #[input(default = notes())]
    notes: Vec<Note>,
) -> Vec<String> {
    notes.iter().map(|note| format!("{} {:?}", note.number, note.pin)).collect()
}

#[tokio::test]
async fn the_part_of_a_default_that_was_shown_is_pinned() {
    let call = || runtime().call_as("shred", "cli");
    let question = ask(call()).await;
    let (pinned, shown) = (question.pinned(), shown(&question));
    assert!(!pinned.contains("s3cret"), "{pinned}");
    let outcome = call().pin(&pinned).confirmed().execute().await.unwrap();
    let expected = [format!("{} None", shown[0]), format!(r#"{} Some("s3cret")"#, shown[1])];
    assert_eq!(outcome.returned::<Vec<String>>().unwrap(), &expected);

    // The question showed a PIN for a note that no longer has one.
    let error = call().pin(&pinned.replace("/1/", "/0/")).confirmed().execute().await.unwrap_err();
    assert!(error.to_string().starts_with("a default has changed") && !error.tool_ran(), "{error}");
}

#[test]
fn only_a_destructive_tool_can_skip_the_question() {
    let tool = tool::DynamicTool::new("tidy", "Tidies.", async |_, _| Ok(tool::Value::Null));
    let error = crate::fixture::builder().tool(tool.confirm(false)).build().unwrap_err();
    assert!(error.to_string().contains("only a destructive tool asks"), "{error}");
}

#[derive(Input)]
struct Revision(u32);

impl Default for Revision {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Input)]
enum Shift {
    Day,
    Night,
}

impl Default for Shift {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        if NEXT.fetch_add(1, Relaxed).is_multiple_of(2) { Self::Day } else { Self::Night }
    }
}

/// Starts a shift.
///
/// # Returns
///
/// The revision and the shift.
#[tool(operation = "read")]
fn start_shift(
    #[doc = "The revision."]
    #[input(default)]
    revision: Revision,
    #[doc = "The shift."]
    #[input(default)]
    shift: Shift,
    #[doc = "Who works."]
    #[input(default)]
    _staff: Vec<Shift>,
) -> [u32; 2] {
    [revision.0, shift as u32]
}

#[tokio::test]
async fn a_hand_written_default_is_computed_for_each_call() {
    let runtime = runtime();
    let start = async || runtime.call("start_shift").execute().await.unwrap();
    let (first, second) = (start().await, start().await);
    let [first, second] = [&first, &second].map(|it| it.returned::<[u32; 2]>().unwrap());
    assert!(first[0] != second[0] && first[1] != second[1], "{first:?} {second:?}");
    let tool = runtime.describe("start_shift", None, &Caller::anonymous()).await.unwrap();
    let published: Vec<_> = tool.inputs().map(|input| input.default().is_some()).collect();
    assert_eq!(published, [false, false, true]);
}
