//! What is accepted is what is published, and repair touches nothing else.

use serde_json::{Value as Json, json};
use tool::invoker::ORCHESTRATION;
use tool::{Call, Caller, ErrorKind, InputDefinition, Runtime};

use crate::definitions::Family;
use crate::fixture::{LOCKED, echo, validator};
use crate::harness::check;
use crate::values::Values;

/// The published schema, and what the manual says is taken besides.
async fn as_documented(runtime: &Runtime) -> Json {
    fn widen(schema: &mut Json) {
        match schema {
            Json::Array(all) => all.iter_mut().for_each(widen),
            Json::Object(all) => all.values_mut().for_each(widen),
            _ => return,
        }
        // An entity's id may be an integer, and no entity has an empty one.
        let is_id = schema["description"].as_str().is_some_and(|it| it.contains("user id"));
        if let Some(id) = schema.pointer_mut("/anyOf/0").filter(|_| is_id) {
            *id = json!({"type": ["string", "integer"], "minLength": 1});
        } else if is_id {
            *schema = json!({"type": ["string", "integer"], "minLength": 1});
        }
        // Null counts as left out.
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let properties = schema.get_mut("properties").and_then(Json::as_object_mut);
        for (name, property) in properties.into_iter().flatten() {
            if !required.contains(&json!(name)) {
                *property = json!({"anyOf": [property, {"type": "null"}]});
            }
        }
    }
    let told = runtime.describe("echo", None, &Caller::anonymous()).await.unwrap();
    let mut schema = told.input_schema().to_json();
    widen(&mut schema);
    schema
}

/// The inputs as the tool got them, or why it did not.
pub async fn received(call: Call, sent: &Json) -> Result<Json, String> {
    match call.json(sent.to_string()).execute().await {
        Ok(outcome) => Ok(outcome.media()[0].text().unwrap().parse().unwrap()),
        Err(error) if error.kind() == ErrorKind::InvalidInput => Err(error.to_string()),
        Err(error) => panic!("{error:?} for {sent}"),
    }
}

#[test]
fn a_value_is_accepted_exactly_when_an_independent_validator_accepts_it() {
    let tally = check(300, async |tape, tally| {
        let inputs = InputDefinition::fields(tape, 3);
        let runtime = Runtime::builder().tool(echo(inputs.clone())).build().unwrap();
        let schema = as_documented(&runtime).await;
        let validator = validator(&schema);
        for _ in 0..12 {
            let sent = Values::new(tape).map(&inputs).to_json();
            let ours = received(runtime.call("echo"), &sent).await;
            assert_eq!(ours.is_ok(), validator.is_valid(&sent), "{sent}\n{ours:?}\n{schema}");
            tally.count(if ours.is_ok() { "accepted" } else { "refused" });
        }
    });
    tally.reached(800, &["accepted", "refused"]);
}

#[test]
fn repair_changes_no_valid_value_and_what_it_mends_is_valid() {
    let tally = check(300, async |tape, tally| {
        let inputs = InputDefinition::fields(tape, 3);
        let tool = echo(inputs.clone()).input(InputDefinition::new::<u8>("spoiler", "A number."));
        let runtime = Runtime::builder().tool(tool).build().unwrap();
        let schema = as_documented(&runtime).await;
        for _ in 0..12 {
            let mut sent = Values::new(tape).map(&inputs).to_json();
            sent["spoiler"] = json!(1);
            let plain = received(runtime.call("echo"), &sent).await;
            // A clean call skips repair altogether, so one input is made to need it.
            sent["spoiler"] = json!("1");
            let repaired = received(runtime.call_as("echo", ORCHESTRATION), &sent).await;
            match (&plain, &repaired) {
                (Ok(_), _) => {
                    assert_eq!(repaired, plain, "{sent}\n{schema}");
                    tally.count("kept");
                }
                (Err(_), Ok(mended)) => {
                    // The tool gets locked fields too, which no caller may send.
                    let again = mended.to_string().replace(&format!(r#","site":"{LOCKED}""#), "");
                    let again =
                        again.replace(&format!(r#""site":"{LOCKED}""#), "").parse().unwrap();
                    let again = received(runtime.call("echo"), &again).await;
                    assert!(again.is_ok(), "{again:?}\n{sent}\n{mended}\n{schema}");
                    tally.count("mended");
                }
                (Err(_), Err(_)) => tally.count("refused"),
            }
        }
    });
    tally.reached(150, &["kept", "mended", "refused"]);
}
