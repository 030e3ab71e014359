use std::collections::BTreeMap;

use serde_json::Value;
use tool::{Caller, Context, ErrorKind, InputDefinition, Ref, Runtime, tool};

use crate::fixture::{Journal, User, builder, journalled, runtime};

type Refined = tool::Result<InputDefinition>;

async fn rooms(room: InputDefinition, cx: &Context) -> Refined {
    match cx.caller().name() {
        "broken" => Err("SECRET".into()),
        "hotelier" => Ok(room.choices((0..101).map(|number| format!("room {number}")))),
        "widener" => Ok(room.with_type::<u8>()),
        name => Ok(room.choices(["hall".to_owned(), format!("office of {name}")])),
    }
}

async fn seats(_: InputDefinition, room: &str, guest: Option<Ref<User>>, cx: &Context) -> Refined {
    Journal::write(cx, format!("seats of {room} with {guest:?}"));
    Ok(InputDefinition::new::<u32>("other", "Fewer here.").max(if room == "hall" {
        1000
    } else {
        3
    }))
}

async fn extras(_: InputDefinition, seats: u8, _: &Context) -> Refined {
    let fields = [
        InputDefinition::new::<u8>("cups", "How many cups.").max(seats),
        InputDefinition::new::<Ref<User>>("host", "Who pours.").optional(),
    ];
    Ok(InputDefinition::map("extras", "What to serve.", fields).optional())
}

/// Books a room.
///
/// # Returns
///
/// What was booked.
#[tool(id = "refiners:book", operation = "read")]
fn book(
    #[doc = "Extras."]
    #[input(refine = extras(seats))]
    extras: Option<BTreeMap<String, Value>>,
    #[doc = "Seats."]
    #[input(default = 4, max = 50, refine = seats(room, guest))]
    seats: u8,
    #[doc = "The room."]
    #[input(default = "hall", refine = rooms)]
    room: &str,
    #[doc = "A guest."] guest: Option<Ref<User>>,
) -> String {
    format!("{room} {seats} {:?} {}", guest.map(|it| it.0), serde_json::json!(extras))
}

/// Names a user.
///
/// # Returns
///
/// The user.
#[tool(id = "refiners:user", operation = "read")]
fn user() -> Ref<User> {
    Ref::new(User(Some(7)))
}

async fn booked(runtime: &Runtime, invoker: &str, json: &str) -> String {
    let call = runtime.call_as("refiners:book", invoker).caller(Caller::new("ada")).json(json);
    call.execute()
        .await
        .map_or_else(|error| error.to_string(), |it| it.returned::<String>().unwrap().clone())
}

#[tokio::test]
async fn an_input_is_repaired_and_checked_after_its_dependencies_by_what_they_allow() {
    let runtime = runtime();
    for (json, expected) in [
        ("{}", "hall 4 None null"),
        (
            r#"{"extras":"{\"cups\":\"2\",\"host\":7}","seats":"3","room":"Office of Ada"}"#,
            r#"office of ada 3 None {"cups":2,"host":"7"}"#,
        ),
        (
            r#"{"room":"attic","seats":99}"#,
            r#"invalid input: room: expected one of "hall", "office of ada", got "attic""#,
        ),
        (r#"{"room":"office of ada"}"#, "invalid input: seats: expected 0 to 3, got 4"),
        (r#"{"seats":51}"#, "invalid input: seats: expected 0 to 50, got 51"),
        (r#"{"extras":{"cups":5}}"#, "invalid input: extras.cups: expected 0 to 4, got 5"),
        (
            r#"{"extras":{"cups":1,"cake":1}}"#,
            r#"invalid input: extras.cake: unknown name; expected one of "cups", "host""#,
        ),
    ] {
        assert_eq!(booked(&runtime, "orchestration", json).await, expected);
    }
    assert!(
        booked(&runtime, "batch", r#"{"extras":{"cups":1,"host":"13"}}"#)
            .await
            .contains("extras.host: found no user")
    );
}

#[tokio::test]
async fn a_refiner_sees_only_what_is_valid_and_permitted() {
    let (runtime, journal) = journalled();
    for refused in [r#"{"guest":"13"}"#, r#"{"room":"attic"}"#, r#"{"guest":[]}"#] {
        booked(&runtime, "batch", refused).await;
        runtime.call("refiners:book").json(refused).definition().await.unwrap();
        assert!(!journal.take().concat().contains("seats"), "{refused}");
    }
    booked(&runtime, "batch", r#"{"guest":"7"}"#).await;
    assert_eq!(journal.take(), ["load users 7", "seats of hall with Some(User(Some(7)))"]);
}

#[cfg(feature = "store")]
#[tokio::test]
async fn an_entity_that_a_refiner_brings_travels_as_a_handle() {
    let runtime = runtime();
    let given = runtime.call_as("refiners:user", "mcp").caller(Caller::new("ada")).execute().await;
    let handle = given.unwrap().get("result").unwrap();
    let book = async |host: &str| {
        booked(&runtime, "mcp", &format!(r#"{{"extras":{{"cups":1,"host":{host}}}}}"#)).await
    };
    assert_eq!(book(&handle.to_string()).await, r#"hall 4 None {"cups":1,"host":"7"}"#);
    assert!(book("7").await.contains("not a current user handle"));
}

#[tokio::test]
async fn a_catalog_shows_the_callers_own_choices_up_to_a_cap_and_survives_a_failure() {
    let runtime = runtime();
    let choices = async |caller| {
        let tool = runtime.describe("refiners:book", "cli", &Caller::new(caller)).await.unwrap();
        assert_eq!(tool.input("seats").unwrap().description(), "Seats.");
        tool.input_schema()["properties"]["room"]["enum"].to_string()
    };
    assert_eq!(choices("ada").await, r#"["hall","office of ada"]"#);
    assert_eq!(choices("bo").await, r#"["hall","office of bo"]"#);
    assert_eq!(choices("hotelier").await, "null");
    for caller in ["broken", "widener"] {
        assert_eq!(choices(caller).await, "null");
        let error =
            runtime.call("refiners:book").caller(Caller::new(caller)).execute().await.unwrap_err();
        assert!(error.kind() == ErrorKind::Internal && !error.to_string().contains("SECRET"));
    }
}

#[tokio::test]
async fn a_connector_can_ask_for_the_definition_given_some_inputs() {
    let call = runtime().call_as("refiners:book", "cli").caller(Caller::new("ada"));
    let properties = async |json| {
        call.clone().json(json).definition().await.unwrap().input_schema()["properties"].clone()
    };
    let office = properties(r#"{"room":"office of ada","nonsense":1}"#).await;
    assert_eq!(
        office["seats"].to_string(),
        r#"{"type":"integer","minimum":0,"maximum":3,"description":"Fewer here."}"#
    );
    assert!(office["extras"].get("properties").is_none(), "the default of `seats` does not fit");
    assert_eq!(
        properties(r#"{"seats":"2"}"#).await["extras"]["properties"]["cups"]["maximum"].as_u64(),
        Some(2)
    );
}

#[tokio::test]
async fn a_locked_value_that_no_longer_fits_is_not_named() {
    let runtime = builder().lock("refiners:book", "room", "office of bo").build().unwrap();
    let said = booked(&runtime, "batch", "{}").await;
    assert_eq!(said, "this tool is set up with a value that cannot be used for this call");
    assert!(booked(&runtime, "batch", r#"{"room":"hall"}"#).await.contains("room: unknown name"));
}

#[tokio::test]
async fn a_locked_dependency_narrows_the_catalog_and_is_not_named() {
    let builder = builder().lock("refiners:book", "room", "office of ada");
    let runtime = builder.lock("refiners:book", "guest", "7").build().unwrap();
    for invoker in [None, Some("cli")] {
        let told = runtime.describe("refiners:book", invoker, &Caller::new("ada")).await.unwrap();
        assert_eq!(told.input_schema()["properties"]["seats"]["maximum"].as_u64(), Some(3));
        assert_eq!(told.input("seats").unwrap().depends_on(), Some(&[][..]));
        assert!(!told.to_value().to_string().contains("guest"));
    }
}
