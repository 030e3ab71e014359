use std::collections::BTreeMap;

use tool::{Caller, ErrorKind, Input, Output, Ref, Value, tool};

use crate::fixture::{Staff, User, builder, journalled, runtime};

#[derive(Input, Output)]
struct Team {
    /// Who leads it.
    lead: Ref<Staff>,
    /// Who is in it, by role.
    roles: BTreeMap<String, Vec<Ref<User>>>,
}

/// Gives back a team, with a guest in it.
#[tool(id = "entities:team", operation = "read")]
fn team(
    /// The team.
    mut team: Team,
    /// Who joins it.
    #[input(raw_ids)]
    guest: Option<Ref<User>>,
) -> Team {
    team.roles.extend(guest.map(|guest| ("guest".to_owned(), vec![guest])));
    team
}

/// Changes one user after the model of another.
#[tool(id = "entities:copy", destructive)]
fn copy(
    /// Who is changed.
    _to: Ref<User>,
    /// Who is copied.
    #[input(access = "read")]
    _from: Ref<User>,
) {
}

/// Makes a user without saving it.
///
/// # Returns
///
/// The user.
#[tool(id = "entities:blank")]
fn blank() -> Ref<User> {
    Ref::new(User(None))
}

#[tokio::test]
async fn entities_at_any_depth_load_in_one_batch_a_type() {
    let (runtime, journal) = journalled();
    let json = r#"{"team":{"lead":2,"roles":{"a":["3",4],"b":["3"]}},"guest":"5"}"#;
    let outcome = runtime.call("entities:team").json(json).execute().await.unwrap();
    assert_eq!(outcome.json(), r#"{"lead":"2","roles":{"a":["3","4"],"b":["3"],"guest":["5"]}}"#);
    assert_eq!(journal.take(), ["load users 3,4,5"]);
}

#[tokio::test]
async fn nothing_is_loaded_for_an_invalid_call() {
    let (runtime, journal) = journalled();
    let call = runtime.call("entities:team").input("guest", 5);
    assert_eq!(call.execute().await.unwrap_err().violations()[0].path, "team");
    assert!(journal.take().is_empty());
}

#[tokio::test]
async fn missing_forbidden_and_wrong_bundle_read_the_same() {
    let json = r#"{"team":{"lead":"3","roles":{"a":["13","500"]}}}"#;
    let error = runtime().call("entities:team").json(json).execute().await.unwrap_err();
    let message =
        |path, noun, id| format!("{path}: found no {noun} with the id \"{id}\" that you may use");
    let expected = [
        message("team.lead", "staff", 3),
        message("team.roles.a[0]", "user", 13),
        message("team.roles.a[1]", "user", 500),
    ];
    assert_eq!(error.violations().iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn allows_is_asked_for_the_operation_or_the_inputs_access() {
    let call = runtime().call("entities:copy").caller(Caller::new("user 1"));
    assert!(call.clone().input("_to", 1).input("_from", 2).execute().await.is_ok());
    let error = call.input("_to", 2).input("_from", 1).execute().await.unwrap_err();
    assert_eq!(error.violations().len(), 1);
    assert_eq!(error.violations()[0].path, "_to");
}

#[tokio::test]
async fn a_held_entity_is_checked_but_not_loaded() {
    let (runtime, journal) = journalled();
    let with = |member: User| {
        let team = Team {
            lead: Ref::new(Staff(200)),
            roles: [("a".into(), vec![Ref::new(member)])].into(),
        };
        runtime.call("entities:team").input("team", team.to_value()).execute()
    };
    let outcome = with(User(Some(300))).await.unwrap();
    assert!(journal.take().is_empty());
    assert_eq!(outcome.returned::<Team>().unwrap().lead.0, 200);
    assert_eq!(outcome.get("lead").unwrap().as_entity::<Staff>().unwrap().0, 200);
    assert_eq!(*outcome.entities::<User>()[0], User(Some(300)));
    assert_eq!(with(User(Some(13))).await.unwrap_err().violations()[0].path, "team.roles.a[0]");
}

#[tokio::test]
async fn a_held_entity_of_a_sibling_type_is_loaded_as_the_one_wanted() {
    let with = |id| {
        let team =
            Value::map([("lead", Ref::new(User(Some(id))).into()), ("roles", Value::Map(vec![]))]);
        runtime().call("entities:team").input("team", team).execute()
    };
    assert_eq!(with(4).await.unwrap().entities::<Staff>()[0].0, 4);
    assert_eq!(with(5).await.unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[tokio::test]
async fn an_unsaved_entity_reaches_only_a_rust_caller() {
    let outcome = runtime().call("entities:blank").execute().await.unwrap();
    assert_eq!(*outcome.entities::<User>()[0], User(None));
    let error = runtime().call_as("entities:blank", "cli").execute().await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "the tool returned an unsaved user, which has no id to send; the tool did run"
    );
}

#[tokio::test]
async fn a_destructive_tool_asks_only_where_the_invoker_must() {
    let call = |invoker| {
        let call = runtime().call_as("entities:copy", invoker).caller(Caller::new("user 1"));
        call.input("_to", 1).input("_from", 2)
    };
    let error = call("cli").execute().await.unwrap_err();
    assert_eq!((error.kind(), error.tool_ran()), (ErrorKind::Unconfirmed, false));
    assert_eq!(
        error.question().unwrap(),
        "Run \"Copy\"? It may not be possible to undo.\n  _to: \"User No. 1\" (user 1)\n  _from: \"User No. 2\" (user 2)"
    );
    assert!(call("cli").confirmed().execute().await.is_ok());
    assert_eq!(call("orchestration").execute().await.unwrap().message(), "Copy succeeded.");
}

#[tokio::test]
async fn a_locked_entity_is_loaded_and_checked_but_never_named() {
    let call = |id| {
        let runtime = builder().lock("entities:copy", "_from", id).build().unwrap();
        runtime.call("entities:copy").caller(Caller::new("user 1")).input("_to", 1).execute()
    };
    assert!(call("2").await.is_ok());
    let error = call("13").await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "this tool needs a record that is missing or that you may not use"
    );
}
