//! `Runner`'s signals, and its loop that asks for a confirmation.

use std::future::{pending, ready};
use std::time::Duration;

use tool::invoker::MCP;
use tool::{Error, ErrorKind, Question, Runner, Signal};

use crate::fixture::runtime;

#[tokio::test]
async fn the_calls_own_signal_and_the_deadline_can_both_stop_it() {
    let (runtime, _) = runtime();
    let signal = Signal::new();
    let call = || runtime.call_as("hang", MCP).signal(signal.clone());
    let timed_out = Runner::new().timeout(Duration::from_millis(10)).run(call()).await;
    assert_eq!(timed_out.unwrap_err().kind(), ErrorKind::TimedOut);

    let runner = Runner::new();
    let (cancelled, ()) = tokio::join!(biased; runner.run(call()), async { signal.cancel() });
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[tokio::test]
async fn an_open_question_has_no_deadline_and_holds_no_slot() {
    let (runtime, journal) = runtime();
    let runner = Runner::new().max_calls(1).timeout(Duration::from_millis(500));
    let ask = |_: &Question| async {
        runner.run(runtime.call_as("read", MCP)).await.unwrap();
        tokio::time::sleep(Duration::from_millis(600)).await;
        Ok(true)
    };
    runner.run_asking(runtime.call_as("issue", MCP).input("number", 7), ask).await.unwrap();
    assert_eq!((journal.written(), journal.endings("issue").await), (vec![7], vec![None]));
}

#[tokio::test]
async fn the_answer_decides_the_error() {
    for (answer, kind) in
        [(Ok(false), ErrorKind::Unconfirmed), (Err(Error::denied("No.")), ErrorKind::Denied)]
    {
        let ((runtime, journal), mut answer) = (runtime(), Some(answer));
        let ask = |_: &Question| ready(answer.take().unwrap());
        let error = Runner::new().run_asking(runtime.call_as("issue", MCP), ask).await.unwrap_err();
        assert_eq!((error.kind(), error.tool_ran()), (kind, false));
        assert_eq!((journal.written(), journal.endings("issue").await), (vec![], vec![Some(kind)]));
    }
}

#[tokio::test]
async fn a_signal_ends_an_open_question() {
    let ((runtime, journal), signal) = (runtime(), Signal::new());
    let ask = |_: &Question| async {
        signal.cancel();
        pending::<tool::Result<bool>>().await
    };
    let call = runtime.call_as("issue", MCP).signal(signal.clone());
    assert_eq!(Runner::new().run_asking(call, ask).await.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(journal.endings("issue").await, [Some(ErrorKind::Cancelled)]);
}
