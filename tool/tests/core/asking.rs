//! Inputs that a person answers, for each kind of invoker.

use tool::invoker::{AI_AGENTS, CLI, EXPLORER, MCP, ORCHESTRATION};
use tool::{
    Answer, Call, Caller, DynamicTool, ErrorKind, InputDefinition, Preparation, Question, Topic,
    Value, tool,
};

use crate::fixture::{builder, runtime};

/// Reserves a book.
///
/// # Returns
///
/// The reservation.
#[tool]
fn reserve_book(
    /// The book's title.
    title: &str,
    /// At which desk will you pick it up?
    #[input(ask, min = 1, max = 3)]
    desk: u8,
    /// On which shelf?
    #[input(ask, default = 1, refine = shelves(desk))]
    shelf: Option<u8>,
) -> String {
    format!("{title} {desk} {shelf:?}")
}

fn shelves(input: InputDefinition, desk: u8) -> InputDefinition {
    input.max(desk).with_description(format!("On which shelf of desk {desk}?"))
}

fn reserve(invoker: &str) -> Call {
    runtime().call_as("reserve_book", invoker).input("title", "Emma")
}

async fn question(call: Call) -> Question {
    match call.prepare().await.unwrap() {
        Preparation::Question(question) => question,
        Preparation::Ready(_) => panic!("the call has no question"),
    }
}

async fn result(call: Call) -> String {
    call.execute().await.unwrap().outputs()["result"].as_str().unwrap().to_owned()
}

fn value(value: impl Into<Value>) -> Answer {
    Answer::Value(value.into())
}

#[tokio::test]
async fn a_model_can_neither_see_nor_send_an_asked_input() {
    for invoker in [MCP, AI_AGENTS] {
        let tool = runtime().describe("reserve_book", invoker, &Caller::anonymous()).await.unwrap();
        assert_eq!(tool.inputs().count(), 1);
        assert!(!tool.input_schema().to_string().contains("desk"));
        for name in ["desk", "Desk"] {
            let error = reserve(invoker).input(name, 2).prepare().await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidInput);
            assert!(!error.to_string().contains("shelf"), "{error}");
        }
    }
}

#[tokio::test]
async fn for_people_and_platforms_it_is_an_ordinary_input() {
    for call in [reserve(CLI), reserve(EXPLORER), reserve(ORCHESTRATION), reserve(MCP).by_person()]
    {
        assert!(call.clone().definition().await.unwrap().input("desk").unwrap().is_required());
        assert_eq!(call.clone().execute().await.unwrap_err().kind(), ErrorKind::InvalidInput);
        assert_eq!(result(call.input("desk", 2)).await, "Emma 2 Some(1)");
    }
}

#[tokio::test]
async fn a_refiner_words_and_narrows_the_next_question_from_an_answer() {
    let first = question(reserve(MCP)).await;
    assert_eq!(first.text(), "At which desk will you pick it up?");
    let second = question(first.answer(value(2))).await;
    assert_eq!(second.text(), "On which shelf of desk 2?");
    let again = question(second.answer(value(3))).await;
    assert!(again.text().ends_with("not valid: shelf: expected 0 to 2, got 3"), "{}", again.text());
    // The answers survive as text, for a connector that resumes the call in another request.
    let resumed = reserve(MCP).pin(&again.pinned()).answer("shelf", 2);
    assert_eq!(result(resumed).await, "Emma 2 Some(2)");
}

#[tokio::test]
async fn without_an_answer_an_option_is_none_and_anything_else_ends_the_call() {
    let error = reserve(MCP).execute().await.unwrap_err();
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Unconfirmed, false));
    assert_eq!(error.question(), Some("At which desk will you pick it up?"));
    assert_eq!(result(reserve(MCP).answer("desk", 2)).await, "Emma 2 None");
    assert!(!question(reserve(MCP)).await.accepts(&Answer::Confirmed));
}

#[tokio::test]
async fn the_third_invalid_answer_ends_the_call() {
    let mut call = reserve(MCP);
    for _ in 0..3 {
        call = question(call).await.answer(value(9));
    }
    assert_eq!(call.prepare().await.unwrap_err().kind(), ErrorKind::Failed);
}

#[tokio::test]
async fn nobody_is_asked_while_the_callers_own_inputs_are_wrong() {
    let error = reserve(MCP).input("title", Value::Null).prepare().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
}

#[tokio::test]
async fn a_person_can_be_asked_for_only_what_they_left_out() {
    let asked = question(reserve(CLI).input("desk", 3).ask_if_missing()).await;
    assert!(matches!(asked.topic(), Topic::Input(input) if input.name() == "shelf"));
    assert_eq!(result(asked.answer(value("3"))).await, "Emma 3 Some(3)");
}

#[tokio::test]
async fn a_locked_input_is_not_asked_for() {
    let runtime = builder().lock("reserve_book", "desk", 3).build().unwrap();
    let asked = question(runtime.call_as("reserve_book", MCP).input("title", "Emma")).await;
    assert_eq!(asked.text(), "On which shelf of desk 3?");
}

#[test]
fn a_dynamic_tool_cannot_ask_for_what_no_form_may_hold() {
    let text = || InputDefinition::new::<String>("value", "Which?");
    for (input, problem) in [
        (text().sensitive().ask(), "must not ask for a sensitive value"),
        (InputDefinition::list("values", "Which?", text()).ask(), "a form holds only"),
        (InputDefinition::map("outer", "Which?", [text().ask()]), "own inputs"),
    ] {
        let tool = DynamicTool::new("form", "Asks.", |_, _| async { Ok(Value::Null) }).input(input);
        let error = builder().tool(tool).build().unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
