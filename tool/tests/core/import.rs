//! Tools whose definitions come from JSON Schema. `tests/properties` compares their verdicts.

use serde_json::{Value as Json, json};
use tool::definition::Shape;
use tool::{DynamicTool, ErrorKind, InputDefinition, Operation, Reply, Runtime, Value};

use crate::fixture::builder;

/// A tool whose message is the inputs that its body received.
fn echo(id: &str, schema: &Json) -> DynamicTool {
    let body = async |inputs: Value, _| Ok(Reply::new(Value::Null).message(inputs.to_string()));
    DynamicTool::new(id, "Echoes.", body).operation(Operation::Read).input_schema(schema)
}

fn with_input(schema: Json) -> Result<Runtime, String> {
    let tool = echo("made", &json!({"properties": {"a": schema}})).describe("a", "A value.");
    builder().tool(tool).build().map_err(|error| error.to_string())
}

async fn call(runtime: &Runtime, id: &str, invoker: &str, arguments: Json) -> String {
    match runtime.call_as(id, invoker).json(arguments.to_string()).execute().await {
        Ok(outcome) => outcome.message().to_owned(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_keyword_that_cannot_be_enforced_is_named_with_its_path() {
    let doubling = (0..40).map(|at| {
        let next = json!({"$ref": format!("#/properties/a/$defs/{}", at + 1)});
        (at.to_string(), json!({"type": "object", "properties": {"l": next, "r": next}}))
    });
    let doubling: Json = doubling.chain([("40".to_owned(), json!(true))]).collect();
    for (schema, message) in [
        (json!({"items": {"not": {}}}), "`not` at `#/properties/a/items` is not supported"),
        (json!({"anyOf": [true, {"if": {}}]}), "`if` at `#/properties/a/anyOf/1` is not"),
        (json!({"pattern": "(?=a)"}), "`pattern` at `#/properties/a` is not supported: "),
        (json!({"minimum": "1"}), "`minimum` at `#/properties/a` must hold a number, not \"1\""),
        (json!({"type": "text"}), "`type` at `#/properties/a` must hold JSON types"),
        (json!({"$ref": "other.json"}), "`$ref` at `#/properties/a` must point to a part of"),
        (json!({"$ref": "#/properties/a"}), "`$ref` at `#/properties/a` leads back to the same"),
        (json!({"oneOf": [{"minimum": 1}, {"maximum": 2}]}), "`oneOf` at `#/properties/a` is not"),
        (json!({"type": "array", "items": {"$ref": "#/properties/a"}}), "too large or too deep"),
        (json!({"$ref": "#/properties/a/$defs/0", "$defs": doubling}), "too large or too deep"),
        (json!(3), "`#/properties/a` must be a schema, not 3"),
    ] {
        let error = with_input(schema).unwrap_err();
        assert!(error.contains(message), "{error}");
        assert!(error.contains("tests/core/import.rs") && !error.contains("describe"), "{error}");
    }
    let error = builder().tool(echo("made", &json!({"type": "string"}))).build().unwrap_err();
    assert!(error.to_string().contains("it must describe one object"), "{error}");
}

#[test]
fn only_top_level_values_need_descriptions() {
    let schema = json!({"properties": {"a": {"properties": {"b": {}}}}});
    let error = |tool| builder().tool(tool).build().unwrap_err().to_string();
    assert!(error(echo("made", &schema)).contains("`a` has no description"));
    let described = echo("made", &schema).describe("a", "A value.");
    assert!(error(described.clone().describe("c", "Nothing.")).contains("`describe` names `c`"));
    let extra = described.input(InputDefinition::new::<u8>("d", "A number."));
    let runtime = builder().tool(extra).build().unwrap();
    let tool = runtime.tools().into_iter().find(|it| it.id() == "made").unwrap();
    assert_eq!(tool.inputs().map(|it| it.name().to_owned()).collect::<Vec<_>>(), ["d", "a"]);
}

#[tokio::test]
async fn a_default_is_published_if_it_is_valid_and_is_never_filled_in() {
    for (default, published) in [(json!(3), Value::from(3)), (json!("none"), Value::Null)] {
        let runtime = with_input(json!({"type": "integer", "default": default})).unwrap();
        let schema =
            runtime.tools().into_iter().find(|it| it.id() == "made").unwrap().input_schema();
        assert_eq!(schema["properties"]["a"]["default"], published);
        assert_eq!(call(&runtime, "made", "mcp", json!({})).await, "{}");
    }
}

#[tokio::test]
async fn imported_inputs_are_repaired_and_explained() {
    let schema = json!({
        "properties": {
            "count": {"description": "A count.", "type": "integer", "exclusiveMinimum": 0},
            "note": {"description": "A note.", "type": ["string", "null"]},
            "X-Mode[]": {"description": "A mode.", "enum": [1, 3]},
        },
        "required": ["note"],
    });
    let runtime = builder().tool(echo("http.get", &schema)).build().unwrap();
    for (sent, expected) in [
        (json!({"note": null, "count": "2", "more": 1}), r#"{"count":2,"more":1,"note":null}"#),
        (json!({"note": "", "count": null}), r#"{"note":""}"#),
        (json!({"note": "", "X_Mode__": 3}), r#"{"X-Mode[]":3,"note":""}"#),
        (json!({"note": "", "count": -1}), "invalid input: count: expected more than 0, got -1"),
        (json!({}), "invalid input: note: missing; expected a string"),
    ] {
        let got = call(&runtime, "http.get", "mcp", sent).await;
        assert_eq!(got.parse::<Json>().map_or(got, |it| it.to_string()), expected);
    }
}

#[test]
fn enums_become_choices_and_tagged_maps() {
    let shape = |schema| {
        let runtime = with_input(schema).unwrap();
        runtime.tools().into_iter().find(|it| it.id() == "made").unwrap().input("a").unwrap()
    };
    let colours =
        shape(json!({"oneOf": [{"const": "red", "description": "Warm."}, {"enum": ["blue"]}]}));
    let choices = colours.constraints().choices.iter().flatten();
    let choices: Vec<_> = choices.map(|it| (&*it.value, &*it.description)).collect();
    assert_eq!(choices, [("red", "Warm."), ("blue", "")]);

    let variant =
        |name| json!({"properties": {"z": {"const": name}, "next": {"$ref": "#/properties/a"}}});
    let tagged =
        json!({"type": "object", "required": ["z"], "oneOf": [variant("a"), variant("b")]});
    assert!(matches!(shape(tagged).shape(), Shape::Tagged { .. }));
}

#[tokio::test]
async fn outputs_are_checked_against_their_schema() {
    let schema = json!({"properties": {"sum": {"type": ["integer", "null"]}}, "required": ["sum"]});
    let tool = DynamicTool::new("made", "Returns its inputs.", async |inputs: Value, _| Ok(inputs))
        .input_schema(&json!({}))
        .output_schema(&schema)
        .describe("sum", "The sum.");
    let runtime = builder().tool(tool).build().unwrap();
    let run = |json| runtime.call("made").json(json).execute();
    assert_eq!(
        run(r#"{"sum":null,"more":[1]}"#).await.unwrap().json(),
        r#"{"sum":null,"more":[1]}"#
    );
    assert_eq!(run(r#"{"sum":"1"}"#).await.unwrap_err().kind(), ErrorKind::Internal);
}

#[test]
fn names_that_a_provider_would_confuse_are_a_build_error() {
    let schema =
        json!({"properties": {"a b": {"description": "A."}, "a_b": {"description": "B."}}});
    let error = builder().tool(echo("made", &schema)).build().unwrap_err().to_string();
    assert!(error.contains("`a b` and `a_b` would both be sent as `a_b`"), "{error}");
    let tools = builder().tool(echo("a.b", &json!({}))).tool(echo("a_b", &json!({})));
    let error = tools.build().unwrap_err().to_string();
    assert!(error.contains("`a_b`") && error.contains("`a.b`"), "{error}");
}
