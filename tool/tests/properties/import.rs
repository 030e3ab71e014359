//! An imported schema accepts what the `jsonschema` crate accepts, and so does what we publish.

use jsonschema::Validator;
use serde_json::Value as Json;
use tool::{DynamicTool, ErrorKind, Operation, Reply, Runtime, Value};

use crate::harness::{Tally, Tape, check};
use crate::schemas;

/// A tool whose inputs come from a schema. Its message is the inputs that its body received.
pub struct Imported {
    runtime: Runtime,
    id: String,
    published: Validator,
}

impl Imported {
    pub fn new(
        id: &str,
        description: &str,
        schema: &Json,
        describe: &[&str],
    ) -> Result<Self, String> {
        let body = async |inputs: Value, _| Ok(Reply::new(Value::Null).message(inputs.to_string()));
        let tool = DynamicTool::new(id, description, body).operation(Operation::Read);
        let tool = describe
            .iter()
            .fold(tool.input_schema(schema), |it, name| it.describe(name, "A value."));
        let runtime = Runtime::builder().only(|it| !it.is_annotated()).tool(tool).build();
        let runtime = runtime.map_err(|error| error.to_string())?;
        let published =
            runtime.tools().into_iter().find(|it| it.id() == id).unwrap().input_schema().to_json();
        let published =
            jsonschema::options().should_validate_formats(true).build(&published).unwrap();
        Ok(Self { runtime, id: id.to_owned(), published })
    }

    /// Asserts that the runtime and the published schema agree with the verdict `is_valid`.
    pub async fn expect(&self, value: &Json, is_valid: bool, schema: &Json) {
        let case = format!("{value} against {schema}");
        assert_eq!(self.published.is_valid(value), is_valid, "as published: {case}");
        match self.runtime.call(&self.id).json(value.to_string()).execute().await {
            Ok(outcome) => {
                assert!(is_valid, "accepted {case}");
                let received: Json = outcome.message().parse().unwrap();
                assert_eq!(received, *value, "the body got another value for {case}");
            }
            Err(error) => {
                assert!(!is_valid, "refused {case}: {error}");
                assert_eq!(error.kind(), ErrorKind::InvalidInput, "{case}");
            }
        }
    }

    /// Compares the verdicts on generated values with those that `schema` gives.
    pub async fn compare(&self, schema: &Json, tape: &mut Tape, tally: &Tally) {
        let original = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
        for _ in 0..12 {
            let value = schemas::of_type(tape, "object", schema, schema, 5);
            let is_valid = original.is_valid(&value);
            tally.count(if is_valid { "valid" } else { "invalid" });
            self.expect(&value, is_valid, schema).await;
        }
    }
}

#[test]
fn an_imported_schema_means_what_the_original_did() {
    let tally = check(1500, async |tape, tally| {
        let schema = schemas::inputs(tape);
        match Imported::new("imported", "Echoes.", &schema, &["a", "b"]) {
            Ok(imported) => imported.compare(&schema, tape, tally).await,
            Err(why) => {
                assert!(why.contains("`oneOf` at `#/"), "{why}: {schema}");
                tally.count("refused");
            }
        }
    });
    tally.reached(4000, &["valid", "invalid"]);
}
