//! Aliases, untagged enums, enums of integers, ordered maps and the less common constraints.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tool::{Input, Output, Value, tool};

use crate::{RUNTIME, call, execute, refused, run};

#[derive(Input, Output)]
enum Colour {
    #[serde(alias = "gray", alias = "silver")]
    Grey,
    #[input(alias = ["crimson", "ruby"])]
    Red,
}

#[derive(Input, Output)]
#[serde(rename_all_fields = "kebab-case")]
enum Paint {
    #[serde(alias = "solid")]
    Plain {
        /// Its colour.
        #[serde(alias = "color")]
        main_colour: Colour,
    },
}

/// Echoes.
///
/// # Returns
///
/// The paint.
#[tool]
fn painted(
    /// The paint.
    #[input(alias = "coat")]
    paint: Paint,
) -> Paint {
    paint
}

#[test]
fn aliases_are_accepted_for_names_choices_and_tags() {
    for (alias, colour) in [("gray", "grey"), ("silver", "grey"), ("ruby", "red")] {
        let outputs = call("painted", json!({"coat": {"type": "solid", "color": alias}}));
        assert_eq!(outputs["result"], json!({"type": "plain", "main-colour": colour}));
    }
}

#[derive(Deserialize, Input, Output, Serialize)]
#[serde(untagged)]
enum Selection {
    Nothing,
    Line(u32),
    Names(Vec<String>),
    #[serde(rename_all = "camelCase")]
    Range {
        /// The first line.
        first_line: u32,
    },
}

/// Echoes.
///
/// # Returns
///
/// The selection.
#[tool]
fn untagged(
    /// The selection.
    #[input(examples = [Selection::Nothing, Selection::Range { first_line: 1 }])]
    selection: Selection,
) -> Selection {
    selection
}

#[test]
fn untagged_enums_agree_with_serde() {
    for sent in [json!(null), json!(3), json!(["a"]), json!({"firstLine": 2})] {
        let by_serde = json!(Selection::deserialize(&sent).unwrap());
        assert_eq!(call("untagged", json!({"selection": sent})), json!({"result": by_serde}));
    }
    assert_eq!(refused("untagged", json!({"selection": true})), ["selection"]);
}

#[derive(Input, Output)]
#[input(integer)]
#[output(integer)]
enum Priority {
    Low = -1,
    Normal,
    High = 5,
}

/// Echoes.
///
/// # Returns
///
/// The priority.
#[tool]
fn numbered(
    /// The priority.
    #[input(default = Priority::High)]
    priority: Priority,
) -> Priority {
    priority
}

#[test]
fn an_enum_of_integers_takes_its_discriminants() {
    for priority in [-1, 0, 5] {
        assert_eq!(call("numbered", json!({"priority": priority}))["result"], priority);
    }
    assert_eq!(call("numbered", json!({}))["result"], 5);
    assert_eq!(refused("numbered", json!({"priority": 1})), ["priority"]);
    assert_eq!(refused("numbered", json!({"priority": "low"})), ["priority"]);
}

#[derive(Input, Output)]
struct Maps {
    /// In order.
    index: IndexMap<String, u8>,
    /// In order too.
    value: Value,
    /// In the order that serde_json keeps.
    json: serde_json::Map<String, serde_json::Value>,
}

/// Echoes.
#[tool]
fn ordered(#[input(flatten)] maps: Maps) -> Maps {
    maps
}

#[test]
fn maps_keep_their_own_order() {
    let sent = r#"{"index":{"b":1,"a":2},"value":{"z":null,"y":[1]},"json":{"a":null,"b":1}}"#;
    assert_eq!(run(RUNTIME.call("ordered").json(sent)).unwrap().json(), sent);
}

/// Checks.
#[tool]
fn uncommon(
    /// A fraction.
    #[input(rename = "share", exclusive_min = 0, exclusive_max = 1, multiple_of = 0.25)]
    _share: Option<f64>,
    /// A code.
    #[input(rename = "code", pattern = "^[A-Z]{2}$", message = "two capital letters")]
    _code: Option<&str>,
) {
}

#[test]
fn exclusive_bounds_multiples_and_messages_apply() {
    assert!(execute("uncommon", json!({"share": 0.75, "code": "NO"})).is_ok());
    for share in [0.0, 1.0, 0.3] {
        assert_eq!(refused("uncommon", json!({"share": share})), ["share"]);
    }
    let error = execute("uncommon", json!({"code": "no"})).unwrap_err().to_string();
    assert!(error.contains("two capital letters") && !error.contains("[A-Z]"), "{error}");
}
