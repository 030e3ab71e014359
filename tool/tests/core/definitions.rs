use serde_json::json;
use tool::definition::{Format, Shape};
use tool::schema::Dialect;
use tool::value::{Invalid, Reader};
use tool::{Caller, Input, Operation, Ref, ToolDefinition, tool};

use crate::fixture::{Staff, builder, runtime};

#[derive(Input)]
struct Section {
    /// Its title.
    title: String,
    /// What it holds.
    sections: Option<Vec<Section>>,
}

#[derive(Input)]
enum Paper {
    /// The usual.
    A4,
    Letter,
}

struct Address(std::net::IpAddr);

impl Input for Address {
    type Base = String;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        value.parse().map(Self)
    }

    fn to_value(&self) -> tool::Value {
        self.0.to_string().into()
    }
}

/// Prints a book.
///
/// # Returns
///
/// How many sheets it took.
///
/// # Examples
///
/// Not for models.
#[tool(id = "shop:print_book", operation = "trigger", permission = "print", timeout = "2m")]
fn print_book(
    /// The book.
    _book: Section,
    /// Who prints it.
    _operator: Ref<Staff>,
    /// How many.
    #[input(label = "Print run", default = 1, min = 1, examples = [10])]
    copies: u16,
    /// The paper.
    _paper: Option<Paper>,
    /// The printer.
    #[input(max_length = 45)]
    _printer: Option<Address>,
) -> u64 {
    copies.into()
}

async fn book() -> ToolDefinition {
    runtime().describe("shop__print_book", None, &Caller::new("a").grant("*")).await.unwrap()
}

#[tokio::test]
async fn a_definition_reads_as_data() {
    let tool = book().await;
    assert_eq!(
        (tool.id(), tool.label(), tool.description()),
        ("shop:print_book", "Print book", "Prints a book.")
    );
    assert_eq!((tool.operation(), tool.timeout().unwrap().as_secs()), (Operation::Trigger, 120));
    let types: Vec<_> = tool.inputs().map(|input| input.data_type()).collect();
    assert_eq!(types, ["map", "entity:user:staff", "integer", "string", "string"]);
    assert_eq!(tool.input("copies").unwrap().label(), "Print run");
    assert!(
        matches!(tool.input("_book").unwrap().shape(), Shape::Map(fields) if fields.len() == 2)
    );
    assert_eq!(tool.outputs().next().unwrap().description(), "How many sheets it took.");
    let tree = &tool.to_value()["inputs"][0];
    assert_eq!(tree["fields"][1]["items"]["repeats"], tree["name"]);
    assert_eq!(tree["anchor"], tree["name"]);
}

#[tokio::test]
async fn a_definition_reads_as_json_schema() {
    let section = json!({
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "Its title."},
            "sections": {"type": "array", "items": {"$ref": "#/$defs/Section"}, "description": "What it holds."},
        },
        "required": ["title"],
        "additionalProperties": false,
    });
    let expected = json!({
        "type": "object",
        "properties": {
            "_book": {"$ref": "#/$defs/Section", "description": "The book."},
            "_operator": {"type": "string", "description": "Who prints it. (staff id)"},
            "copies": {"type": "integer", "minimum": 1, "maximum": 65535, "description": "How many.", "default": 1, "examples": [10]},
            "_paper": {"type": "string", "enum": ["a4", "letter"], "description": "The paper. (\"a4\": The usual.)"},
            "_printer": {"type": "string", "maxLength": 45, "description": "The printer."},
        },
        "required": ["_book", "_operator"],
        "additionalProperties": false,
        "$defs": {"Section": section},
    });
    assert_eq!(book().await.input_schema().to_json(), expected);
}

#[tokio::test]
async fn what_a_dialect_cannot_carry_goes_into_the_description() {
    let tool = book().await;
    let copies = |dialect| tool.input_schema_for(dialect)["properties"]["copies"].to_json();
    assert_eq!(
        copies(Dialect::AnthropicStrict),
        json!({"type": "integer", "default": 1, "description": "How many. (minimum: 1; maximum: 65535; examples: [10])"})
    );
    assert_eq!(
        copies(Dialect::OpenAiStrict),
        json!({
            "anyOf": [{"type": "integer", "minimum": 1, "maximum": 65535}, {"type": "null"}],
            "description": "How many. (default: 1; examples: [10])",
        })
    );
}

#[tokio::test]
async fn a_hand_written_type_complains_along_with_the_rest() {
    let call = runtime().call("shop:print_book").caller(Caller::new("a").grant("print"));
    let json = r#"{"_book":{"title":"A"},"_operator":2,"_printer":"10.0.0","copies":0}"#;
    assert_eq!(
        call.json(json).execute().await.unwrap_err().to_string(),
        "invalid input:\n- _printer: invalid IP address syntax, got \"10.0.0\"\n- copies: expected 1 to 65535, got 0; it is optional, so leave it out if you have no value"
    );
}

#[tokio::test]
async fn listing_and_calling_see_the_same_tools() {
    let runtime = builder().only(|tool| tool.id().starts_with("shop:")).build().unwrap();
    assert!(runtime.catalog(None, &Caller::anonymous()).await.unwrap().is_empty());
    assert_eq!(runtime.catalog("cli", &Caller::new("a").grant("print")).await.unwrap().len(), 1);
    let error = runtime.call("top:of_u32").input("x", 1).execute().await.unwrap_err();
    assert_eq!(error.kind(), tool::ErrorKind::UnknownTool);
}

#[test]
fn formats_follow_their_specifications() {
    let cases: [(Format, &[&str], &[&str]); 5] = [
        (
            Format::Date,
            &["2000-02-29", "2027-12-31"],
            &["1900-02-29", "2027-04-31", "2027-01-00", "2027-1-1", "२०२७-01-01"],
        ),
        (
            Format::DateTime,
            &["2027-01-02T03:04:05Z", "2027-01-02t03:04:05.678-08:00"],
            &["2027-01-02T03:04:05", "2027-01-02 03:04:05Z", "2027-01-02T24:00:00Z", "2027-01-0é"],
        ),
        (
            Format::Email,
            &["a.b+c@example.org", "a@b.c"],
            &["a", "a@", "a..b@c.d", "a b@c.d", "a@-b.c"],
        ),
        (
            Format::Uri,
            &["https://u@example.org:80/a%20b?q=1#f", "mailto:a@b.c", "http://[::1]/", "file:///a"],
            &["example.org", "/a", "http://a b", "http://a/%zz", "http://a:b/"],
        ),
        (
            Format::Uuid,
            &["123E4567-e89b-12d3-a456-426614174000"],
            &["123e4567e89b12d3a456426614174000"],
        ),
    ];
    for (format, valid, invalid) in cases {
        valid.iter().for_each(|text| assert!(format.allows(text), "{text}"));
        invalid.iter().for_each(|text| assert!(!format.allows(text), "{text}"));
    }
}
