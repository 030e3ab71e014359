//! Writes on one connection take turns in the order of their requests.

use std::time::Duration;

use serde_json::json;
use tool::mcp::Mcp;
use tool::{ErrorKind, Runner};

use crate::client::{Client, HANDSHAKE, STATELESS, accept, text};
use crate::fixture::runtime;

#[tokio::test(flavor = "multi_thread")]
async fn writes_that_are_sent_together_run_in_order() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), STATELESS).await;
    for number in 0..300 {
        let tool = if number % 3 == 0 { "write_sync" } else { "write" };
        client.start_call(tool, json!({"number": number}));
    }
    for _ in 0..300 {
        assert!(text(&client.receive().await["result"]).ends_with("succeeded."));
    }
    assert_eq!(journal.written(), Vec::from_iter(0..300));
}

#[tokio::test]
async fn reads_and_concurrent_writes_do_not_wait_or_lose_their_slots_to_waiting_writes() {
    let (runtime, journal) = runtime();
    let mcp = Mcp::new().with_runner(Runner::new().max_calls(2));
    let mut client = Client::connect(runtime, mcp, STATELESS).await;
    let holding = client.start_call("hold", json!({}));
    let waiting = client.start_call("write", json!({"number": 1}));
    assert_eq!(text(&client.call("read", json!({})).await), "Read succeeded.");
    client.call("write_concurrently", json!({"number": 2})).await;
    journal.release();
    client.result_of(holding).await;
    client.result_of(waiting).await;
    assert_eq!(journal.written(), [2, 0, 1]);
}

#[tokio::test]
async fn a_cancelled_write_leaves_the_queue_unless_it_is_running() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), STATELESS).await;
    let holding = client.start_call("hold", json!({}));
    let waiting = client.start_call("write_sync", json!({"number": 1}));
    let last = client.start_call("write", json!({"number": 2}));
    client.call("read", json!({})).await;
    client.cancel(holding);
    client.cancel(waiting);
    assert_eq!(journal.endings("write_sync").await, [Some(ErrorKind::Cancelled)]);
    journal.release();
    client.result_of(last).await;
    assert_eq!(journal.written(), [0, 2]);
}

#[tokio::test]
async fn a_write_gives_up_its_turn_during_its_question_and_then_waits_again() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), HANDSHAKE).await;
    let asking = client.start_call("issue", json!({"number": 7}));
    let question = client.receive().await;
    let holding = client.start_call("hold", json!({}));
    journal.held().await;
    client.respond(&question, &accept());
    tokio::time::sleep(Duration::from_millis(50)).await;
    journal.release();
    client.result_of(holding).await;
    client.result_of(asking).await;
    assert_eq!(journal.written(), [0, 7]);
}

/// Has a short deadline.
#[tool::tool(timeout = "20ms")]
async fn hurry() {}

#[tokio::test]
async fn waiting_counts_toward_the_deadline() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), STATELESS).await;
    client.start_call("hold", json!({}));
    assert_eq!(text(&client.call("hurry", json!({})).await), "the call took more than 20ms");
    assert_eq!(journal.endings("hurry").await, [Some(ErrorKind::TimedOut)]);
}

#[tokio::test]
async fn writes_are_unavailable_while_an_earlier_one_runs_past_its_deadline() {
    for is_cancelled in [false, true] {
        let (runtime, journal) = runtime();
        let mcp = Mcp::new().with_runner(Runner::new().timeout(Duration::from_millis(300)));
        let mut client = Client::connect(runtime, mcp, STATELESS).await;
        let holding = client.start_call("hold", json!({}));
        journal.held().await;
        if is_cancelled {
            client.cancel(holding);
            tokio::time::sleep(Duration::from_millis(200)).await;
        } else {
            assert!(text(&client.result_of(holding).await).contains("may still complete"));
        }
        let refused = client.call("write", json!({"number": 1})).await;
        assert!(text(&refused).contains("an earlier write timed out"), "{refused}");
        assert_eq!(journal.endings("write").await, [Some(ErrorKind::Unavailable)]);
        assert_eq!(text(&client.call("read", json!({})).await), "Read succeeded.");

        journal.release();
        journal.endings("hold").await;
        client.call("write", json!({"number": 2})).await;
        assert_eq!(journal.written(), [0, 2]);
    }
}

#[tokio::test]
async fn stopping_the_server_cancels_the_writes_that_have_not_started() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), STATELESS).await;
    client.start_call("hold", json!({}));
    client.start_call("write", json!({"number": 1}));
    client.call("read", json!({})).await;
    client.server.abort();
    assert_eq!(journal.endings("write").await, [Some(ErrorKind::Cancelled)]);
    journal.release();
    assert_eq!((journal.endings("hold").await, journal.written()), (vec![None], vec![0]));
}
