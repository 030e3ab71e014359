use tool::{Caller, Input, Ref, tool};

use crate::fixture::{User, journalled, runtime};

#[derive(Input, Debug)]
struct Range {
    /// The first.
    from: u8,
    /// The last.
    #[input(default = 9)]
    to: u8,
}

#[derive(Input, Debug)]
#[input(mixed)]
enum Which {
    /// One of the first ten.
    Few(#[input(max = 10)] u8),
    Number(u64),
    Email(#[input(format = "email")] String),
    Range(Range),
    Secret(#[input(sensitive, pattern = "^key-")] String),
}

#[derive(Input, Debug)]
#[input(mixed)]
enum Who {
    Number(u64),
    Email(#[input(format = "email")] String),
    User(Ref<User>),
}

#[derive(Input, Debug)]
#[input(mixed)]
enum Tree {
    Short(#[input(max_items = 2)] Vec<Tree>),
    Long(Vec<Tree>),
    Leaf(bool),
}

/// Says which forms it got.
///
/// # Returns
///
/// Them, as Rust writes them.
#[tool(id = "mixed:show", operation = "read")]
fn show(
    #[doc = "Which."] which: Option<Which>,
    #[doc = "Who."]
    #[input(default = [Who::Number(1)])]
    who: Vec<Who>,
    #[doc = "A tree."] _tree: Option<Tree>,
) -> String {
    format!("{which:?} {who:?}")
}

async fn shown(invoker: &str, json: &str) -> String {
    let outcome = runtime().call_as("mixed:show", invoker).json(json).execute().await;
    outcome.map_or_else(|error| error.to_string(), |it| it.returned::<String>().unwrap().clone())
}

#[tokio::test]
async fn a_value_takes_the_first_form_that_it_fits_and_is_repaired_only_if_none() {
    for (sent, form, needs_repair) in [
        ("7", "Some(Few(7))", false),
        ("11", "Some(Number(11))", false),
        (r#""a@example.org""#, r#"Some(Email("a@example.org"))"#, false),
        (r#"{"from":2}"#, "Some(Range(Range { from: 2, to: 9 }))", false),
        (r#""7""#, "Some(Few(7))", true),
        (r#""11""#, "Some(Number(11))", true),
        (r#"" a@example.org""#, r#"Some(Email("a@example.org"))"#, true),
        (r#""{\"from\":\"2\"}""#, "Some(Range(Range { from: 2, to: 9 }))", true),
        (r#""""#, "None", true),
    ] {
        let (json, expected) = (format!(r#"{{"which":{sent}}}"#), format!("{form} [Number(1)]"));
        assert_eq!(shown("orchestration", &json).await, expected);
        assert_eq!(shown("batch", &json).await != expected, needs_repair, "{sent}");
    }
}

#[tokio::test]
async fn the_error_and_the_schema_list_the_forms() {
    let error = shown("orchestration", r#"{"which":"kee-SECRET"}"#).await;
    let forms = "an integer (0 to 10); an integer (at least 0); an email address";
    assert!(
        error.contains(forms)
            && error.contains("; a map (from: integer, to: integer); a string (matching ^key-)"),
        "{error}"
    );
    assert!(!error.contains("SECRET"));
    let schema =
        runtime().describe("mixed:show", None, &Caller::anonymous()).await.unwrap().input_schema();
    assert_eq!(
        schema["properties"]["who"]["items"].to_string(),
        r#"{"anyOf":[{"type":"integer","minimum":0},{"type":"string","format":"email"},{"type":"string","description":"user id"}]}"#
    );
}

#[tokio::test]
async fn the_form_is_chosen_before_anything_is_loaded() {
    let (runtime, journal) = journalled();
    let call = runtime.call("mixed:show").json(r#"{"who":[5,"6","a@example.org","7"]}"#);
    let outcome = call.execute().await.unwrap();
    assert!(outcome.json().contains("[Number(5), User(User(Some(6))), Email("));
    assert_eq!(journal.take(), ["load users 6,7"]);
    assert!(shown("batch", r#"{"who":["nobody"]}"#).await.contains("who[0]: found no user"));
}

#[cfg(feature = "store")]
#[tokio::test]
async fn an_entity_form_takes_no_id_from_a_model() {
    assert!(shown("mcp", r#"{"who":["6"]}"#).await.contains("not a current user handle"));
}

#[tokio::test]
async fn a_type_that_contains_itself_twice_is_not_tried_in_every_combination() {
    let nested = |leaf| format!(r#"{{"_tree":{}{leaf}{}}}"#, "[".repeat(60), "]".repeat(60));
    assert_eq!(shown("orchestration", &nested("true")).await, "None [Number(1)]");
    assert!(
        shown("orchestration", &nested("0.5")).await.contains("_tree: expected one of these forms")
    );
}
