//! Confirmations, during the call and across two requests.

use std::time::Duration;

use serde_json::{Value, json};
use tool::invoker::MCP;
use tool::mcp::Mcp;
use tool::store::Entry;
use tool::{Caller, ErrorKind};

use crate::client::{Client, HANDSHAKE, STATELESS, accept, text};
use crate::fixture::runtime;

/// Calls `issue` and gives `answer` to its question. Returns the question and the result.
async fn issue(client: &mut Client, answer: &Value) -> (String, Value) {
    let id = client.start_call("issue", json!({}));
    let message = client.receive().await;
    let (form, result) = if message["method"] == "elicitation/create" {
        client.respond(&message, answer);
        (&message, client.result_of(id).await)
    } else {
        let state = &message["result"]["requestState"];
        let retry =
            json!({"name": "issue", "requestState": state, "inputResponses": {"confirm": answer}});
        (&message["result"]["inputRequests"]["confirm"], client.request("tools/call", retry).await)
    };
    (form["params"]["message"].as_str().unwrap().to_owned(), result)
}

#[tokio::test]
async fn the_call_runs_with_the_default_that_was_shown_and_finishes_once() {
    for version in [HANDSHAKE, STATELESS] {
        let (runtime, journal) = runtime();
        let mut client = Client::connect(runtime, Mcp::new(), version).await;
        let (question, result) = issue(&mut client, &accept()).await;
        assert_eq!(text(&result), "Issue succeeded.");
        let shown = question.rsplit_once("number: ").unwrap().1.parse::<u32>().unwrap();
        assert_eq!((journal.written(), journal.endings("issue").await), (vec![shown], vec![None]));
    }
}

#[tokio::test]
async fn cancel_differs_from_decline_and_names_the_way_out() {
    for version in [HANDSHAKE, STATELESS] {
        for (action, kind) in [("decline", ErrorKind::Denied), ("cancel", ErrorKind::Unconfirmed)] {
            let (runtime, journal) = runtime();
            let mut client = Client::connect(runtime, Mcp::new(), version).await;
            let (_, result) = issue(&mut client, &json!({"action": action})).await;
            assert_eq!(result["isError"], true);
            assert_eq!(text(&result).contains("the user did not confirm"), action == "decline");
            assert_eq!(text(&result).contains("--no-confirm"), action == "cancel");
            assert_eq!(journal.endings("issue").await, [Some(kind)]);
            assert!(journal.written().is_empty());
        }
    }
}

/// Is async, so it would run to its end in the same poll that reads its confirmation.
#[tool::tool(destructive)]
async fn erase() {}

#[tokio::test]
async fn a_call_that_is_cancelled_during_its_question_finishes_and_cannot_be_confirmed() {
    let (runtime, journal) = runtime();
    let mut client = Client::connect(runtime, Mcp::new(), HANDSHAKE).await;
    let id = client.start_call("erase", json!({}));
    let question = client.receive().await;
    client.send_together(&[
        &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}),
        &json!({"jsonrpc": "2.0", "id": question["id"], "result": accept()}),
    ]);
    assert_eq!(journal.endings("erase").await, [Some(ErrorKind::Cancelled)]);
    assert_eq!(text(&client.call("read", json!({})).await), "Read succeeded.");
}

#[tokio::test]
async fn a_stored_question_without_pinned_defaults_can_be_answered() {
    // Version 0.1.0 stores this entry for the state "state" and the call `issue {"number":7}`.
    let entry = Entry {
        key: "confirm:93819014f2cb9f4a49917f5147febb8f692b62c1209dbf8085bfae0b1d3b5b9e".into(),
        value: "82fc4753438f50a3c613329046ba10f11b9932de33c150292615635d71b72e60".into(),
        alias: None,
    };
    let (runtime, journal) = runtime();
    let call = runtime.call_as("issue", MCP).caller(Caller::new("ada"));
    call.context().locker().lifetime(Duration::from_mins(10)).put(vec![entry]).await.unwrap();

    let mut client = Client::connect(runtime, Mcp::new(), STATELESS).await;
    let retry = json!({
        "name": "issue",
        "arguments": {"number": 7.0},
        "requestState": "state",
        "inputResponses": {"confirm": accept()},
    });
    assert_eq!(text(&client.request("tools/call", retry).await), "Issue succeeded.");
    assert_eq!(journal.written(), [7]);
}
