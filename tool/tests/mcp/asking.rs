//! Inputs that a person answers, as elicitations during the call and across requests.

use serde_json::{Value, json};
use tool::mcp::Mcp;
use tool::{ErrorKind, Input, tool};

use crate::client::{Client, HANDSHAKE, STATELESS, accept, text};
use crate::fixture::runtime;

#[derive(Debug, Input)]
enum Speed {
    Slow,
    NextDay,
}

#[derive(Input)]
struct Delivery {
    /// The postcode.
    #[input(pattern = "^[0-9]+$")]
    postcode: String,
    /// How fast.
    #[input(default = Speed::Slow)]
    speed: Speed,
}

/// Ships a parcel.
///
/// # Returns
///
/// The order.
#[tool(destructive)]
fn ship(
    /// Where should it go?
    #[input(ask)]
    delivery: Delivery,
    /// Is there a note?
    #[input(ask)]
    note: Option<&str>,
) -> String {
    format!("{} {:?} {note:?}", delivery.postcode, delivery.speed)
}

/// Rates a parcel.
///
/// # Returns
///
/// The rating.
#[tool]
fn rate(
    #[doc = "How many stars?"]
    #[input(ask)]
    stars: Option<u8>,
) -> String {
    format!("{stars:?}")
}

fn filled(content: Value) -> Value {
    json!({"action": "accept", "content": content})
}

fn postcode(postcode: &str) -> Value {
    filled(json!({"postcode": postcode, "unknown": 1}))
}

#[tokio::test]
async fn answers_are_validated_and_then_shown_in_the_confirmation() {
    for version in ["2025-06-18", HANDSHAKE, STATELESS] {
        let (runtime, journal) = runtime();
        let mut client = Client::connect(runtime, Mcp::new(), version).await;
        let answers = [postcode("x"), postcode("12"), json!({"action": "decline"}), accept()];
        let (requests, result) = client.converse("ship", json!({}), &answers).await;
        let message = |at: usize| requests[at]["params"]["message"].as_str().unwrap();
        assert_eq!((message(0), message(2)), ("Where should it go?", "Is there a note?"));
        assert!(message(1).contains("not valid: delivery.postcode"), "{}", message(1));
        assert!(message(3).contains(r#""postcode": "12""#), "{}", message(3));
        assert_eq!(text(&result), "12 Slow None");
        assert_eq!(journal.endings("ship").await, [None]);
    }
}

#[tokio::test]
async fn a_form_has_only_the_keywords_of_its_version() {
    for (version, default) in [("2025-06-18", Value::Null), (HANDSHAKE, json!("slow"))] {
        let mut client = Client::connect(runtime().0, Mcp::new(), version).await;
        let (requests, _) =
            client.converse("ship", json!({}), &[json!({"action": "cancel"})]).await;
        let schema = &requests[0]["params"]["requestedSchema"];
        assert_eq!(
            (schema.as_object().unwrap().len(), &schema["required"]),
            (3, &json!(["postcode"]))
        );
        let description = r#"The postcode. (pattern: "^[0-9]+$")"#;
        let expected = json!({"type": "string", "title": "Postcode", "description": description});
        assert_eq!(schema["properties"]["postcode"], expected);
        let speed = &schema["properties"]["speed"];
        assert_eq!(speed["enum"], json!(["slow", "next_day"]));
        assert_eq!(
            (&speed["enumNames"], &speed["default"]),
            (&json!(["Slow", "Next day"]), &default)
        );
    }
}

#[tokio::test]
async fn a_required_question_without_an_answer_ends_the_call() {
    for version in [HANDSHAKE, STATELESS] {
        for (action, kind) in [("decline", ErrorKind::Denied), ("cancel", ErrorKind::Unconfirmed)] {
            let (runtime, journal) = runtime();
            let mut client = Client::connect(runtime, Mcp::new(), version).await;
            let (_, result) =
                client.converse("ship", json!({}), &[json!({"action": action})]).await;
            assert!(result["isError"] == true && !text(&result).contains("--no-confirm"));
            assert_eq!(journal.endings("ship").await, [Some(kind)]);
        }
    }
}

#[tokio::test]
async fn a_client_that_cannot_be_asked_runs_only_what_needs_no_answer() {
    for (version, key, value) in
        [(HANDSHAKE, "isError", json!(true)), (STATELESS, "code", json!(-32021))]
    {
        let mut client = Client::connect_with(runtime().0, Mcp::new(), version, json!({})).await;
        assert_eq!(text(&client.call("rate", json!({})).await), "None");
        assert_eq!(client.converse("ship", json!({}), &[]).await.1[key], value);
    }
}

#[tokio::test]
async fn no_confirm_skips_only_the_confirmation() {
    for version in [HANDSHAKE, STATELESS] {
        let mut client = Client::connect(runtime().0, Mcp::new().no_confirm(true), version).await;
        let answers = [postcode("12"), filled(json!({"note": "Hi"}))];
        let (_, result) = client.converse("ship", json!({}), &answers).await;
        assert_eq!(text(&result), r#"12 Slow Some("Hi")"#);
    }
}

#[tokio::test]
async fn only_a_confirmations_own_state_confirms_and_it_fixes_the_answers() {
    let mut client = Client::connect(runtime().0, Mcp::new(), STATELESS).await;
    let all =
        |code| json!({"delivery": postcode(code), "note": filled(json!({})), "confirm": accept()});
    let first = client.call("ship", json!({})).await;
    for state in [None, Some(&first["requestState"])] {
        let mut params = json!({"name": "ship", "inputResponses": all("12")});
        state.into_iter().for_each(|state| params["requestState"] = state.clone());
        let asked = client.request("tools/call", params).await;
        assert!(asked["inputRequests"]["confirm"].is_object(), "{asked}");

        let state = &asked["requestState"];
        let params = json!({"name": "ship", "inputResponses": all("99"), "requestState": state});
        assert_eq!(text(&client.request("tools/call", params).await), "12 Slow None");
    }
}

#[tokio::test]
async fn a_later_response_cannot_replace_an_earlier_answer() {
    let mut client = Client::connect(runtime().0, Mcp::new().no_confirm(true), STATELESS).await;
    let first = json!({"name": "ship", "inputResponses": {"delivery": postcode("12")}});
    let asked = client.request("tools/call", first).await;
    let responses = json!({"delivery": postcode("34"), "note": filled(json!({"note": "Hi"}))});
    let retry =
        json!({"name": "ship", "requestState": asked["requestState"], "inputResponses": responses});
    assert_eq!(text(&client.request("tools/call", retry).await), r#"12 Slow Some("Hi")"#);
}

#[tokio::test]
async fn content_that_is_not_a_form_is_not_taken_for_an_empty_answer() {
    let answers = [filled(json!(5)), filled(json!({"stars": 5}))];
    let mut client = Client::connect(runtime().0, Mcp::new(), STATELESS).await;
    assert_eq!(text(&client.converse("rate", json!({}), &answers).await.1), "Some(5)");
    let mut client = Client::connect(runtime().0, Mcp::new(), HANDSHAKE).await;
    assert_eq!(client.converse("rate", json!({}), &answers[..1]).await.1["isError"], true);
}
