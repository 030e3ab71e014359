//! How each dialect writes a schema.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tool::schema::{Dialect, Options};
use tool::{Caller, DynamicTool, Input, InputDefinition};

use crate::fixture::builder;

#[derive(Input)]
struct Outline {
    /// Its parts.
    parts: Vec<Outline>,
}

/// Returns the schema of one input.
async fn schema(input: InputDefinition, dialect: impl Into<Options>) -> Value {
    let tool =
        DynamicTool::new("dialects:probe", "Does nothing.", async |_, _| Ok(tool::Value::Null))
            .input(input);
    let runtime = builder().tool(tool).build().unwrap();
    let tool = runtime.describe("dialects:probe", None, &Caller::anonymous()).await.unwrap();
    tool.input_schema_for(dialect)["properties"]["it"].to_json()
}

fn input<T: Input>() -> InputDefinition {
    InputDefinition::new::<T>("it", "It.")
}

#[tokio::test]
async fn a_free_value_names_every_type() {
    for dialect in [Dialect::Standard, Dialect::Gemini, Dialect::OpenAiCompatible] {
        let schema = schema(input::<Value>(), dialect).await;
        let types: Value =
            schema["anyOf"].as_array().unwrap().iter().map(|it| it["type"].clone()).collect();
        assert_eq!(types, json!(["object", "array", "string", "number", "boolean", "null"]));
        for value in [json!({"a": [1]}), json!([[], 1, null]), json!("a"), json!(1), json!(null)] {
            assert!(jsonschema::is_valid(&schema, &value), "{value}");
        }
    }
}

#[tokio::test]
async fn compatible_servers_find_everything_in_the_description() {
    let code = input::<String>().pattern(r"\d").max_length(10_000).with_default("a1");
    assert_eq!(
        schema(code, Dialect::OpenAiCompatible).await,
        json!({"type": "string", "description": r#"It. (maxLength: 10000; pattern: "\\d"; default: "a1")"#})
    );
    assert_eq!(
        schema(input::<Outline>(), Dialect::OpenAiCompatible).await,
        json!({"$ref": "#/$defs/Outline", "description": r##"It. ($ref: "#/$defs/Outline")"##})
    );
    assert_eq!(
        schema(input::<BTreeMap<String, bool>>(), Dialect::OpenAiCompatible).await["description"],
        r#"It. (additionalProperties: {"type":"boolean"})"#
    );
}

#[tokio::test]
async fn openai_gets_only_the_patterns_that_most_engines_read() {
    let strict = |pattern| schema(input::<String>().pattern(pattern), Dialect::OpenAiStrict);
    assert_eq!(strict(r"^\d+$").await["pattern"], r"^\d+$");
    assert_eq!(
        strict(r"\p{L}").await,
        json!({"type": "string", "description": r#"It. (pattern: "\\p{L}")"#})
    );
}

#[tokio::test]
async fn an_application_can_define_its_own_dialect() {
    let mut options = Options::from(Dialect::OpenAiStrict);
    options.supports = |keyword, _| keyword == "minimum";
    assert_eq!(
        schema(input::<Option<u8>>(), options).await,
        json!({"anyOf": [{"type": "integer", "minimum": 0}, {"type": "null"}], "description": "It. (maximum: 255)"})
    );
}
