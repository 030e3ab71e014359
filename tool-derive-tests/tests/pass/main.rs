//! Code that the macros must accept, with tests of how it behaves.
//!
//! This program defines no subscribers, which checks that none are needed.

mod conditional;
mod constraints;
mod defaults;
mod derives;
mod descriptions;
mod errors;
mod flatten;
mod generated;
mod methods;
mod names;
mod options;
mod refiners;
mod rules;
mod samples;
mod serde_attributes;
mod signatures;
mod wire_forms;

use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};

use serde_json::Value;
use tool::definition::Shape;
use tool::{CallError, Caller, Input, InputDefinition, Outcome, Runtime, ToolDefinition};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| builder().build().unwrap());

fn builder() -> tool::Builder {
    Runtime::builder().state(methods::Shelf { title: "Odes".to_owned() })
}

#[track_caller]
fn definition(id: &str) -> ToolDefinition {
    RUNTIME.tools().into_iter().find(|tool| tool.id() == id).expect("no such tool")
}

fn input_names(id: &str) -> Vec<String> {
    definition(id).inputs().map(|input| input.name().to_owned()).collect()
}

#[track_caller]
fn fields<T: Input>() -> Vec<InputDefinition> {
    match InputDefinition::new::<T>("value", "A value.").shape() {
        Shape::Map(fields) => fields,
        other => panic!("not a map: {other:?}"),
    }
}

fn execute(id: &str, arguments: Value) -> Result<Outcome, CallError> {
    run(RUNTIME.call(id).json(arguments.to_string()))
}

fn run(call: tool::Call) -> Result<Outcome, CallError> {
    match pin!(call.execute()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => panic!("no tool in this program should wait"),
    }
}

/// Makes a call that must succeed, and returns its outputs.
#[track_caller]
fn call(id: &str, arguments: Value) -> Value {
    serde_json::from_str(execute(id, arguments).unwrap().json()).unwrap()
}

/// Makes a call that must be refused, and returns the sorted paths of its invalid inputs.
#[track_caller]
fn refused(id: &str, arguments: Value) -> Vec<String> {
    let error = execute(id, arguments).unwrap_err();
    let mut paths: Vec<_> = error.violations().iter().map(|it| it.path.clone()).collect();
    paths.sort();
    paths
}

#[test]
fn a_program_needs_no_subscribers() {
    assert!(RUNTIME.subscribers("match", None, &Caller::anonymous()).unwrap().is_empty());
    assert!(execute("match", serde_json::json!({"type": {"in": "fn"}})).is_ok());
}
