//! Generates JSON Schemas, and values that nearly fit a given schema.

use serde_json::{Map, Value as Json, json};

use crate::harness::Tape;

const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "array", "object", "null"];
const NAMES: [&str; 4] = ["a", "b", "kind", "X-Y z"];

/// Generates the schema of a tool's inputs.
pub fn inputs(tape: &mut Tape) -> Json {
    let node = json!({
        "type": "object",
        "properties": {"a": schema(tape, 1, false), "b": {"$ref": "#/$defs/node"}},
    });
    let mut root = json!({
        "type": "object",
        "properties": {"a": schema(tape, 3, true), "b": schema(tape, 1, true)},
        "required": if tape.one_in(2) { json!(["a"]) } else { json!([]) },
        "$defs": {"node": node, "other/one": schema(tape, 1, false)},
    });
    if tape.one_in(3) {
        root["additionalProperties"] = schema(tape, 0, false);
    }
    if tape.one_in(4) {
        root["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    }
    root
}

fn schema(tape: &mut Tape, depth: u8, may_refer: bool) -> Json {
    if tape.one_in(16) {
        return tape.one_in(2).into();
    }
    let mut keywords = Map::new();
    if !tape.one_in(3) {
        let first = tape.below(7);
        let both = json!([TYPES[first], TYPES[(first + 1 + tape.below(6)) % 7]]);
        keywords.insert("type".into(), if tape.one_in(3) { both } else { TYPES[first].into() });
    }
    for _ in 0..tape.below(4) {
        let inner = |tape: &mut Tape| schema(tape, depth - 1, may_refer);
        let (keyword, value) = match tape.below(if depth == 0 { 12 } else { 22 }) {
            0 => (tape.pick(&["minimum", "maximum"]), number(tape)),
            1 => (tape.pick(&["exclusiveMinimum", "exclusiveMaximum"]), number(tape)),
            2 => ("multipleOf", tape.pick(&[json!(2), json!(0.5), json!(4)])),
            3 => (tape.pick(&["minLength", "maxLength"]), tape.below(3).into()),
            4 => ("pattern", tape.pick(&["^a", "b$", "^[a-zø]*$"]).into()),
            5 => (tape.pick(&["minItems", "maxItems"]), tape.below(3).into()),
            6 => ("uniqueItems", (!tape.one_in(4)).into()),
            7 => ("enum", (0..=tape.below(4)).map(|_| anything(tape, 1)).collect()),
            8 => ("const", anything(tape, 1)),
            9 => ("default", anything(tape, 1)),
            10 => ("required", json!([tape.pick(&NAMES)])),
            11 if may_refer => ("$ref", tape.pick(&["#/$defs/node", "#/$defs/other~1one"]).into()),
            11 => ("format", "uint8".into()),
            12 | 13 => ("items", inner(tape)),
            14 | 15 => ("properties", (0..2).map(|_| (tape.pick(&NAMES), inner(tape))).collect()),
            16 => ("additionalProperties", if tape.one_in(2) { false.into() } else { inner(tape) }),
            17..=20 => (tape.pick(&["anyOf", "allOf", "oneOf"]), json!([inner(tape), inner(tape)])),
            _ => {
                let variant = |name| {
                    let properties = json!({"kind": {"const": name}, "a": inner(tape)});
                    json!({"type": "object", "properties": properties, "required": ["kind"]})
                };
                ("oneOf", ["a", "ab"].map(variant).into())
            }
        };
        keywords.insert(keyword.into(), value);
    }
    keywords.into()
}

fn number(tape: &mut Tape) -> Json {
    tape.pick(&[
        json!(0),
        json!(1),
        json!(2),
        json!(2.0),
        json!(-1),
        json!(1.5),
        json!(4),
        json!(101),
    ])
}

fn anything(tape: &mut Tape, depth: u8) -> Json {
    let name = tape.pick(&TYPES);
    of_type(tape, name, &Json::Null, &Json::Null, depth)
}

/// Generates a value that usually follows `schema`, which is a part of `root`.
pub fn value_for(tape: &mut Tape, schema: &Json, root: &Json, depth: u8) -> Json {
    let pick = |tape: &mut Tape, keyword| {
        schema[keyword].as_array().filter(|it| !it.is_empty()).map(|all| tape.pick(all))
    };
    let target = schema["$ref"].as_str().and_then(|path| root.pointer(&path[1..])).cloned();
    let branch = ["anyOf", "oneOf", "allOf"].into_iter().find_map(|keyword| pick(tape, keyword));
    let listed = schema.get("const").cloned().or_else(|| pick(tape, "enum"));
    match (listed, target.or(branch)) {
        _ if tape.one_in(12) || depth == 0 => anything(tape, depth.min(1)),
        (Some(listed), _) => listed,
        (_, Some(inner)) if !tape.one_in(4) => value_for(tape, &inner, root, depth - 1),
        _ => {
            let name = pick(tape, "type").unwrap_or_else(|| schema["type"].clone());
            let name = name.as_str().unwrap_or_else(|| tape.pick(&TYPES));
            of_type(tape, name, schema, root, depth)
        }
    }
}

pub fn of_type(tape: &mut Tape, name: &str, schema: &Json, root: &Json, depth: u8) -> Json {
    let inner = |tape: &mut Tape, it: &Json| value_for(tape, it, root, depth.saturating_sub(1));
    match name {
        "string" => tape.pick(&["a", "", "ab", "ø😀", "1", "2030-01-31"]).into(),
        "integer" | "number" => number(tape),
        "boolean" => tape.one_in(2).into(),
        "array" => {
            (0..tape.below(3).min(depth.into())).map(|_| inner(tape, &schema["items"])).collect()
        }
        "object" => {
            let mut entries = Map::new();
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                let is_required =
                    schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
                if !tape.one_in(if is_required { 16 } else { 2 }) {
                    entries.insert(name.clone(), inner(tape, property));
                }
            }
            if depth > 0 && tape.one_in(4) {
                let value = inner(tape, &schema["additionalProperties"]);
                entries.entry(tape.pick(&NAMES)).or_insert(value);
            }
            entries.into()
        }
        _ => Json::Null,
    }
}
