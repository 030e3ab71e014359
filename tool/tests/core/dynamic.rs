//! Tools made at run time, and what an application changes of its tools.

use tool::event::PreInvoke;
use tool::{
    Caller, DynamicTool, Error, ErrorKind, InputDefinition, Operation, OutputDefinition, Ref,
    Reply, Value, subscriber, tool,
};

use crate::fixture::{User, builder};

/// Gives its input `give` as its outputs, and says what it got.
fn puppet(id: &str) -> DynamicTool {
    let body = async |inputs: Value, _| {
        let outputs = if inputs["give"].is_null() {
            Value::map([("user", inputs["user"].clone())])
        } else {
            inputs["give"].clone()
        };
        Ok(Reply::new(outputs).message(format!("{inputs:?}")))
    };
    let at_most_id = async |count: InputDefinition, given: Value, _| {
        Ok(count.max(given["user"].as_entity::<User>().and_then(|user| user.0).unwrap_or(0)))
    };
    DynamicTool::new(id, "Does as it is told.", body)
        .operation(Operation::Read)
        .input(InputDefinition::new::<Ref<User>>("user", "A user."))
        .input(
            InputDefinition::new::<u8>("count", "A count.")
                .with_default(2)
                .refine(&["user"], at_most_id),
        )
        .input(InputDefinition::new::<Option<serde_json::Value>>("give", "The outputs."))
        .output(OutputDefinition::new::<Ref<User>>("user", "The same user."))
}

#[tokio::test]
async fn inputs_and_outputs_are_checked_as_for_an_annotated_tool() {
    let runtime = builder().tool(puppet("made")).build().unwrap();
    let run = |json: &str| runtime.call_as("made", "cli").json(json).execute();
    let outcome = run(r#"{"user":7}"#).await.unwrap();
    assert_eq!(outcome.message(), r#"Map([("user", Entity(user 7)), ("count", Integer(2))])"#);
    assert_eq!(outcome.entities::<User>()[0].0, Some(7));
    for (json, kind) in [
        (r#"{"user":13}"#, ErrorKind::InvalidInput),
        (r#"{"user":7,"count":"8"}"#, ErrorKind::InvalidInput),
        (r#"{"user":7,"give":{}}"#, ErrorKind::Internal),
        (r#"{"user":7,"give":[]}"#, ErrorKind::Internal),
        (r#"{"user":7,"give":{"user":"7"}}"#, ErrorKind::Internal),
    ] {
        assert_eq!(run(json).await.unwrap_err().kind(), kind, "{json}");
    }
}

#[test]
fn mistakes_are_refused_at_build_with_their_lines() {
    let circular =
        InputDefinition::new::<u8>("loop", " ").refine(&["loop"], async |it, _, _| Ok(it));
    let builder = builder().tool(puppet("no id").input(circular)).tool(puppet("dynamic:greet"));
    let error = builder
        .alias("again", "dynamic:great", "Again.")
        .hide("mpc", "dynamic:greet")
        .build()
        .unwrap_err();
    let expected = [
        "its id is not",
        "`loop` has no description",
        "or on a cycle",
        "the wire name `dynamic__greet` too",
        "alias: there is no tool",
        "hide: there is no invoker",
    ];
    for mistake in expected {
        assert!(
            error.problems().iter().any(|it| it.contains(mistake) && it.starts_with(file!())),
            "{mistake} in {error}"
        );
    }
    assert_eq!(error.problems().len(), expected.len(), "{error}");
}

/// Greets.
///
/// # Returns
///
/// The greeting.
#[tool(id = "dynamic:greet", permission = "greet")]
fn greet(
    #[doc = "The word."] word: &str,
    #[doc = "The name."] name: &str,
    #[doc = "The end."] end: &str,
) -> String {
    format!("{word} {name}{end}")
}

#[subscriber(invoker = "*", tool = "dynamic:greet")]
fn guard(event: &mut PreInvoke<'_>) -> tool::Result<()> {
    let is_barred = event.get("name").and_then(Value::as_str) == Some("nobody");
    if is_barred { Err(Error::denied("not them")) } else { Ok(()) }
}

#[tokio::test]
async fn an_alias_keeps_the_rules_of_its_tool_and_an_invoker_can_be_told_otherwise() {
    let runtime = builder()
        .lock("dynamic:greet", "end", "!")
        .alias("hello", "dynamic:greet", "Says hello.")
        .lock("hello", "word", "Hello")
        .hide("batch", "dynamic:greet")
        .reword("batch", "hello", "Is polite.")
        .reword_input("batch", "hello", "name", "To whom.")
        .build()
        .unwrap();
    let ada = Caller::new("ada").grant("greet");
    let call = |tool, name| runtime.call_as(tool, "batch").caller(ada.clone()).input("name", name);
    assert_eq!(call("hello", "Bo").execute().await.unwrap().json(), r#"{"result":"Hello Bo!"}"#);
    for (call, kind) in [
        (call("hello", "nobody"), ErrorKind::Denied),
        (call("hello", "Bo").caller(Caller::anonymous()), ErrorKind::Denied),
        (call("hello", "Bo").input("word", "Hi"), ErrorKind::InvalidInput),
        (call("dynamic:greet", "Bo"), ErrorKind::UnknownTool),
    ] {
        assert_eq!(call.execute().await.unwrap_err().kind(), kind);
    }
    for (invoker, words, lists_original) in
        [("batch", "Is polite. To whom.", false), ("cli", "Says hello. The name.", true)]
    {
        let told = runtime.describe("hello", invoker, &ada).await.unwrap();
        assert_eq!(
            format!("{} {}", told.description(), told.inputs().next().unwrap().description()),
            words
        );
        let catalog = runtime.catalog(invoker, &ada).await.unwrap();
        assert_eq!(catalog.iter().any(|tool| tool.id() == "dynamic:greet"), lists_original);
    }
}

#[tokio::test]
async fn a_swap_reaches_every_clone_and_drops_no_call() {
    let runtime = builder().tool(puppet("old")).build().unwrap();
    let (connector, prepared) = (runtime.clone(), runtime.call("old").input("user", 7));
    runtime.replace(
        &runtime.to_builder().without_dynamic_tools().tool(puppet("new")).build().unwrap(),
    );
    assert!(prepared.execute().await.is_ok());
    assert!(connector.call("new").input("user", 7).execute().await.is_ok());
    assert!(connector.call("old").tool().is_none());
}
