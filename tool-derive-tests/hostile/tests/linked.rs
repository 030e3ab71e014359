//! A program whose tools and subscribers are all in another crate.

use std::pin::pin;
use std::sync::atomic::AtomicU32;
use std::task::{Context, Poll, Waker};

use hostile as _;
use renamed::{Call, Outcome, Runtime};

fn runtime() -> Runtime {
    Runtime::builder().state(AtomicU32::new(0)).build().unwrap()
}

fn run(call: Call) -> Outcome {
    match pin!(call.execute()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome.unwrap(),
        Poll::Pending => panic!("no tool in this crate should wait"),
    }
}

#[test]
fn every_tool_is_registered() {
    let tools = runtime().tools();
    let ids: Vec<_> = tools.iter().map(|tool| tool.id()).collect();
    assert_eq!(ids, ["finished", "idle", "post:ship", "rest", "side:ride", "walk"]);
}

#[test]
fn every_subscriber_runs() {
    let runtime = runtime();
    let shipped = run(runtime.call_as("post:ship", "cli").json(r#"{"parcel":{"weight":2}}"#));
    let parcel = r#"{"contents":[],"weight":2.0,"place":{"type":"counter"},"speed":"slow"}"#;
    assert_eq!(shipped.json(), parcel);
    assert_eq!(shipped.message(), "1 for the house.");
    assert_eq!(shipped.hints(), ["Thank you."]);
    assert_eq!(run(runtime.call("finished")).json(), r#"{"result":1}"#);
}

#[test]
fn shadowed_names_change_nothing() {
    let way = r#"{"way":{"count":2,"steps":[{"type":"turn","side":"left"}]}}"#;
    let walked = run(runtime().call("walk").json(way));
    assert_eq!(walked.json(), r#"{"count":2,"steps":[{"type":"turn","side":"left"}],"height":0}"#);
    assert_eq!(walked.message(), "Arrived.");
}
