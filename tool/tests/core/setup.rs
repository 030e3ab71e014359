//! What an application or a test can configure: injected parameters, and a choice of tools.

use tool::event::PostInvoke;
use tool::{BuildProblemKind, Caller, Context, Error, ErrorKind, Inject, Output, Runtime, Value};
use tool::{subscriber, tool};

use crate::fixture::runtime;

struct SignedIn<'a>(&'a str);

impl<'a> Inject<'a> for SignedIn<'a> {
    fn inject(cx: &'a Context) -> tool::Result<Self> {
        let name = Some(cx.caller().name()).filter(|name| !name.is_empty());
        name.map(Self).ok_or_else(|| Error::denied("sign in first"))
    }
}

/// Greets the caller.
///
/// # Returns
///
/// The greeting.
#[tool]
fn greet_caller(user: SignedIn<'_>) -> String {
    format!("Hello, {}.", user.0)
}

#[subscriber(invoker = "cli", tool = "greet_caller")]
fn add_a_hint(event: &mut PostInvoke<'_>) {
    event.add_hint("Wave.");
}

#[tokio::test]
async fn an_authors_own_parameter_is_injected_and_can_refuse_the_call() {
    let call = runtime().call("greet_caller");
    let outcome = call.clone().caller(Caller::new("ada")).execute().await.unwrap();
    assert_eq!(outcome.text(), "Hello, ada.");
    let error = call.execute().await.unwrap_err();
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Denied, false));
}

#[tokio::test]
async fn a_runtime_of_named_tools_and_subscribers_needs_nothing_that_the_others_need() {
    for (subscribers, hints) in [(&["add_a_hint"][..], 1), (&["setup::add_a_hint"], 1), (&[], 0)] {
        let builder = Runtime::builder().only_tools(&["greet_caller"]);
        let runtime = builder.only_subscribers(subscribers).build().unwrap();
        assert_eq!(runtime.tools().len(), 1);
        // The built-in repair is still there.
        let call = runtime.call_as("greet_caller", "cli").caller(Caller::new("ada"));
        assert_eq!(call.execute().await.unwrap().hints().len(), hints);
        let on_cli = runtime.subscribers("greet_caller", "cli", &Caller::anonymous()).unwrap();
        assert!(on_cli.iter().any(|it| it.name().ends_with("::repair")));
    }
}

#[test]
fn a_build_error_has_each_problems_kind_and_location() {
    let line = line!() + 1;
    let builder = Runtime::builder().only_tools(&["greet_caler"]).only_subscribers(&["a_hint"]);
    let error = builder.build().unwrap_err();
    let found = error.details().iter().map(|it| (it.kind, it.location.map(|it| it.line())));
    let unknown = (BuildProblemKind::UnknownName, Some(line));
    assert_eq!(found.collect::<Vec<_>>(), [(BuildProblemKind::NoTools, None), unknown, unknown]);
    assert!(error.problems()[1].contains(r#"did you mean "greet_caller""#), "{error}");
}

#[test]
fn a_value_can_be_deserialized_and_keeps_its_order() {
    let json = r#"{"b":[1,-2,2.5,null,"é\n"],"a":true}"#;
    assert_eq!(serde_json::from_str::<Value>(json).unwrap().to_string(), json);
    assert_eq!(serde_json::from_reader::<_, Value>(json.as_bytes()).unwrap().to_string(), json);
    assert_eq!(serde_json::from_value::<Value>(serde_json::json!([7])).unwrap(), [7].into());
}

/// Both types have the same path and the same source location.
macro_rules! twins {
    ($($id:ident [$($option:meta)?]),*) => {$(
        const _: () = {
            #[derive(Output)]
            struct Out {
                /// A code.
                $(#[output($option)])?
                code: u8,
            }

            /// Returns a code.
            #[tool(operation = "read")]
            fn $id() -> Out {
                Out { code: 7 }
            }
        };
    )*};
}

twins!(open_twin [], secret_twin [sensitive]);

#[tokio::test]
async fn two_types_of_one_name_each_have_their_own_definition() {
    let run = |id| runtime().call_as(id, "discreet").execute();
    assert_eq!(run("open_twin").await.unwrap().json(), r#"{"code":7}"#);
    assert_eq!(run("secret_twin").await.unwrap().json(), "{}");
}
