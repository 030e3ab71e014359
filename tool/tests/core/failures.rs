//! Errors, panics and signals.

use std::error::Error as _;
use std::time::Duration;

use tool::event::{Finished, PostInvoke, PreInvoke};
use tool::{Context, Error, ErrorKind, Output, Signal, subscriber, tool};

use crate::fixture::{Journal, journalled, runtime};

#[derive(Output)]
struct Share {
    /// From 0 to 1.
    #[output(max = 1)]
    share: f64,
}

/// Fails as it is told.
#[tool(id = "failures:fail")]
async fn fail(#[doc = "How."] how: &str) -> tool::Result<Share> {
    match how {
        "invalid" => Err(Error::invalid("how", "not like that")),
        "failed" => Err(Error::failed("The printer is out of paper.")),
        "io" => Err(std::io::Error::other("the secret path"))?,
        "anyhow" => Err(anyhow::anyhow!("the secret cause").context("the secret context"))?,
        "panic" => panic!("the secret panic"),
        "nan" => Ok(Share { share: f64::NAN }),
        "large" => Ok(Share { share: 2.0 }),
        _ => Ok(Share { share: 0.5 }),
    }
}

#[subscriber(invoker = "batch", tool = "failures:fail")]
fn before(event: &mut PreInvoke<'_>) {
    assert_ne!(event.get("how").unwrap().as_str(), Some("before"), "the secret subscriber");
}

#[subscriber(invoker = "batch", tool = "failures:fail")]
fn after(_: &mut PostInvoke<'_>) -> tool::Result<()> {
    Err(Error::unavailable("the archive is down"))
}

#[subscriber(invoker = "cli", tool = "failures:fail")]
fn at_the_end(_: &Finished<'_>) {
    panic!("the audit is broken");
}

#[tokio::test]
async fn an_authors_words_reach_the_caller() {
    let call = runtime().call("failures:fail");
    let error = call.clone().input("how", "invalid").execute().await.unwrap_err();
    assert_eq!(error.to_string(), "invalid input: how: not like that");
    let error = call.input("how", "failed").execute().await.unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::Failed, "The printer is out of paper.")
    );
}

#[tokio::test]
async fn everything_else_is_masked_and_says_that_the_tool_ran() {
    for (how, cause) in [
        ("io", "the secret path"),
        ("anyhow", "the secret cause"),
        ("panic", "the secret panic"),
        ("nan", "share: expected a number, got NaN"),
        ("large", "share: expected at most 1, got 2.0"),
    ] {
        let error = runtime().call("failures:fail").input("how", how).execute().await.unwrap_err();
        assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Internal, true));
        let shown = error.to_string();
        assert!(
            shown.starts_with("internal error (see ") && shown.ends_with("log); the tool did run"),
            "{shown}"
        );
        assert!(format!("{error:?}").contains(cause) && error.source().is_some(), "{error:?}");
    }
}

#[tokio::test]
async fn subscribers_and_loaders_fail_on_the_right_side_of_the_tool() {
    let call = runtime().call_as("failures:fail", "batch");
    let early = call.clone().input("how", "before").execute().await.unwrap_err();
    assert_eq!((early.kind(), early.tool_ran()), (ErrorKind::Internal, false));
    let late = call.input("how", "fine").execute().await.unwrap_err();
    assert_eq!(
        (late.kind(), late.to_string().as_str()),
        (ErrorKind::Unavailable, "the archive is down; the tool did run")
    );
    let loader = runtime().call("top:of_user").input("x", "panic").execute().await.unwrap_err();
    assert_eq!((loader.kind(), loader.tool_ran()), (ErrorKind::Internal, false));
    assert!(runtime().call_as("failures:fail", "cli").input("how", "fine").execute().await.is_ok());
}

#[test]
fn an_error_survives_boxing_and_prints_a_report() {
    let again = Error::from(Error::denied("no").into_boxed());
    assert_eq!((again.kind(), again.to_string().as_str()), (ErrorKind::Denied, "no"));
    let chained = Error::from(anyhow::anyhow!("disk full").context("cannot save"));
    assert!(format!("{chained:?}").starts_with("cannot save\n  caused by: disk full"));
}

/// Waits for ever.
#[tool(id = "events:watch", operation = "read")]
async fn watch() {
    std::future::pending().await
}

/// Writes in two halves.
#[tool(id = "events:write")]
async fn write(cx: &Context) {
    cx.cancelled().await;
    tokio::time::sleep(Duration::from_millis(1)).await;
    Journal::write(cx, format!("second half, cancelled: {}", cx.is_cancelled()));
}

#[tokio::test]
async fn a_signal_drops_a_reader_and_lets_a_writer_finish() {
    let (runtime, journal) = journalled();
    let stopped = async |tool, raise: fn(&Signal)| {
        let signal = Signal::new();
        let call = tokio::spawn(runtime.call(tool).signal(signal.clone()).execute());
        tokio::task::yield_now().await;
        raise(&signal);
        call.await.unwrap()
    };
    assert_eq!(
        stopped("events:watch", Signal::time_out).await.unwrap_err().kind(),
        ErrorKind::TimedOut
    );
    assert_eq!(journal.take(), ["finished events:watch timed_out"]);
    assert!(stopped("events:write", Signal::cancel).await.is_ok());
    assert_eq!(journal.take(), ["second half, cancelled: true", "finished events:write ok"]);

    let signal = Signal::new();
    signal.cancel();
    let error = runtime.call("events:write").signal(signal).execute().await.unwrap_err();
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Cancelled, false));
}

#[cfg(feature = "runner")]
mod runner {
    use std::sync::Barrier;

    use tool::{Runner, State};

    use super::*;

    /// Blocks until the test has passed the barrier.
    #[tool(id = "failures:block", timeout = "20ms")]
    fn block(cx: &Context) -> tool::Result<()> {
        cx.state::<State<Barrier>>()?.wait();
        Ok(())
    }

    #[tokio::test]
    async fn a_deadline_answers_at_once_and_the_write_still_ends() {
        let (runtime, journal) = journalled();
        let runner = Runner::new().timeout(Duration::from_millis(5));
        let error = runner.run(runtime.call("events:write")).await.unwrap_err();
        assert_eq!(
            error.to_string(),
            "the call took more than 5ms; it may still complete, so look before you retry"
        );
        runner.drain().await;
        assert_eq!(journal.take(), ["second half, cancelled: true", "finished events:write ok"]);
        assert_eq!(
            runner.run(runtime.call("events:watch")).await.unwrap_err().kind(),
            ErrorKind::TimedOut
        );
        assert_eq!(journal.take(), ["finished events:watch timed_out"]);
    }

    #[tokio::test]
    async fn a_dropped_call_is_cancelled_and_finished() {
        let (runtime, journal) = journalled();
        let runner = Runner::new();
        let call = runner.run(runtime.call("events:watch"));
        assert!(tokio::time::timeout(Duration::from_millis(1), call).await.is_err());
        runner.drain().await;
        assert_eq!(journal.take(), ["finished events:watch cancelled"]);
    }

    #[tokio::test]
    async fn a_sync_tool_blocks_no_other_and_keeps_its_place_until_it_ends() {
        let barrier = State::new(Barrier::new(2));
        let runtime = crate::fixture::builder().state(barrier.clone()).build().unwrap();
        let runner = Runner::new().max_calls(1);
        let quick = || runner.run(runtime.call("failures:fail").input("how", "fine"));
        assert_eq!(
            runner.run(runtime.call("failures:block")).await.unwrap_err().kind(),
            ErrorKind::TimedOut
        );
        assert_eq!(quick().await.unwrap_err().kind(), ErrorKind::Unavailable);
        barrier.wait();
        runner.drain().await;
        assert!(quick().await.is_ok());
    }
}
