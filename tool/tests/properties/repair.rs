//! Repair never produces a value that the sender did not mean.
//!
//! The sender's meaning is a valid value. It is garbled in the ways that real senders garble
//! values, and the tool must then receive that value or not run.

use serde_json::Value as Json;
use tool::definition::Shape;
use tool::invoker::ORCHESTRATION;
use tool::{InputDefinition, Runtime};

use crate::definitions::Family;
use crate::fixture::echo;
use crate::harness::{Tape, check};
use crate::inputs::received;
use crate::values::Values;

fn garble_fields(tape: &mut Tape, fields: &[InputDefinition], meant: &Json) -> Json {
    let mut sent = serde_json::Map::new();
    for field in fields {
        let name = if tape.one_in(6) { field.name().to_uppercase() } else { field.name().into() };
        let is_text = field.data_type() == "string" && field.constraints().choices.is_none();
        let takes_text =
            is_text || matches!(&*field.data_type(), "text" | "any" | "mixed" | "entity:user");
        match meant.get(field.name()) {
            Some(value) => drop(sent.insert(name, garble(tape, field, value))),
            None if !takes_text && !field.is_nullable() && tape.one_in(2) => {
                sent.insert(name, tape.pick(&["", "null", "None", "undefined"]).into());
            }
            None => {}
        }
    }
    sent.into()
}

fn garble(tape: &mut Tape, definition: &InputDefinition, meant: &Json) -> Json {
    let garbled = match (definition.shape(), meant) {
        // Any JSON is valid here, or valid in another form, and then means itself.
        (Shape::Any | Shape::Mixed(_), _) | (_, Json::Null) => return meant.clone(),
        (Shape::List(item), Json::Array(items)) => {
            let texts = items.iter().map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
            match tape.below(6) {
                0 if items.len() == 1 && !items[0].is_array() && !items[0].is_null() => {
                    let is_plain = |text: &str| {
                        text.trim().chars().any(char::is_numeric) && !text.contains('[')
                    };
                    if items[0].as_str().is_none_or(is_plain) {
                        return items[0].clone();
                    }
                    meant.clone()
                }
                1 if items.len() > 1 && !items.iter().any(|it| it.to_string().contains('[')) => {
                    return texts.collect::<Vec<_>>().join(tape.pick(&[",", "; ", "\n"])).into();
                }
                2 if items.is_empty() => return Json::Object(serde_json::Map::new()),
                _ => items.iter().map(|it| garble(tape, &item, it)).collect(),
            }
        }
        (Shape::Map(fields), _) => garble_fields(tape, &fields, meant),
        (Shape::Dictionary(_), Json::Object(entries)) if entries.is_empty() => Json::Array(vec![]),
        (Shape::String, Json::String(text)) if definition.constraints().choices.is_some() => {
            return tape.pick(&[text.to_uppercase(), text.replace('_', " ")]).into();
        }
        (Shape::String | Shape::Entity { .. }, Json::String(text)) => {
            return text
                .parse::<u64>()
                .ok()
                .filter(|it| it.to_string() == *text)
                .map_or(meant.clone(), Json::from);
        }
        (Shape::Boolean, Json::Bool(flag)) if tape.one_in(2) => u8::from(*flag).into(),
        _ => meant.clone(),
    };
    if tape.one_in(3) { garbled.to_string().into() } else { garbled }
}

#[test]
fn a_garbled_value_arrives_as_it_was_meant_or_is_refused() {
    let tally = check(400, async |tape, tally| {
        let inputs = InputDefinition::fields(tape, 3);
        let runtime = Runtime::builder().tool(echo(inputs.clone())).build().unwrap();
        for _ in 0..8 {
            let meant = Values::new(tape).map(&inputs).to_json();
            let Ok(clean) = received(runtime.call("echo"), &meant).await else { continue };
            let sent = garble_fields(tape, &inputs, &meant);
            // What is valid as it was sent means itself, and repair does not see it.
            if received(runtime.call("echo"), &sent).await.is_ok() {
                continue;
            }
            match received(runtime.call_as("echo", ORCHESTRATION), &sent).await {
                Ok(repaired) => {
                    let [got, meant] =
                        [repaired, clean].map(|it| tool::Value::from(it).canonical());
                    assert_eq!(got, meant, "{sent}");
                    tally.count("repaired");
                }
                Err(_) => tally.count("refused"),
            }
        }
    });
    tally.reached(300, &["repaired"]);
    tally.reached(20, &["refused"]);
}
