//! Every form of expression that a default or an example can take.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use serde_json::{Value, json};
use tool::{Input, Output, tool};

use crate::{call, definition, input_names, refused};

#[derive(Input, Output)]
enum Size {
    VeryLarge,
}

#[derive(Input, Output)]
struct Name(String);

#[derive(Input, Output)]
struct Cup {
    /// How large.
    size: Size,
    /// Whose.
    owner: Option<Name>,
}

const THREE: u8 = 3;

/// Each row gives a field, the expression for its default and example, and the expected JSON.
macro_rules! samples {
    ($($name:ident: $ty:ty = $written:expr => $json:tt,)*) => {
        #[derive(Input, Output)]
        struct Samples {$(
            /// A value.
            #[input(default = $written, examples = [$written])]
            $name: $ty,
        )*}

        #[test]
        fn defaults_and_examples() {
            let expected = Value::from_iter([$((stringify!($name), json!($json))),*]);
            for field in crate::fields::<Samples>() {
                let value = &expected[field.name()];
                assert_eq!(field.default(), Some(value), "{field:?}");
                assert_eq!(field.examples(), std::slice::from_ref(value), "{field:?}");
            }
            assert_eq!(call("samples", json!({"value": {}})), expected);
        }
    };
}

samples! {
    negative: i8 = -3 => (-3),
    largest: u64 = u64::MAX => (u64::MAX),
    float: f32 = 0.5 => 0.5,
    boolean: bool = true => true,
    arithmetic: u8 = THREE * 2 => 6,
    text: String = "a" => "a",
    owned: String = "aa".to_owned() => "aa",
    path: PathBuf = "a/b" => "a/b",
    newtype: Name = "a" => "a",
    bare: Option<u8> = 3 => 3,
    some: Option<u8> = Some(3) => 3,
    optional_text: Option<String> = "a" => "a",
    variant: Size = Size::VeryLarge => "very_large",
    record: Cup = Cup { size: Size::VeryLarge, owner: None } => {"size": "very_large"},
    list: Vec<String> = ["a", "b"] => ["a", "b"],
    vector: Vec<u8> = vec![1] => [1],
    empty: Vec<Cup> = [] => [],
    optional_empty: Option<Vec<u8>> = [] => [],
    nested: Vec<Vec<u8>> = [[1], [2]] => [[1], [2]],
    array: [u8; 2] = [1, 2] => [1, 2],
    sorted: BTreeSet<String> = ["a"] => ["a"],
    hashed: Option<HashSet<u8>> = [1] => [1],
    map: BTreeMap<String, u8> = BTreeMap::from([("a".to_owned(), 1)]) => {"a": 1},
    any: Value = json!({"a": [null]}) => {"a": [null]},
}

crate::derives::echo!(samples: Samples);

/// Joins its inputs.
///
/// # Returns
///
/// Them all.
#[tool]
fn parameter_defaults(
    /// A text.
    #[input(default = "a", examples = ["b", "c"])]
    text: &str,
    /// A text.
    #[input(default = "b")]
    optional: Option<&str>,
    /// A number.
    #[input(default = None)]
    none: Option<u8>,
    /// A number.
    #[input(default)]
    zero: u8,
    /// A text.
    #[input(locked, default = "c")]
    locked: String,
) -> String {
    format!("{text} {optional:?} {none:?} {zero} {locked}")
}

#[test]
fn on_parameters() {
    let id = "parameter_defaults";
    assert_eq!(call(id, json!({})), json!({"result": r#"a Some("b") None 0 c"#}));
    assert_eq!(definition(id).input("text").unwrap().examples(), [json!("b"), json!("c")]);
    assert_eq!(input_names(id), ["text", "optional", "none", "zero"]);
    assert_eq!(refused(id, json!({"locked": "d"})), ["locked"]);
}

#[derive(Output, Default)]
struct Order {
    /// A text.
    #[output(default = "a", examples = ["a"])]
    text: Option<String>,
    /// A text.
    #[output(examples = ["a"])]
    cow: Cow<'static, str>,
    /// A path.
    #[output(examples = ["a"])]
    path: PathBuf,
    /// Some cups.
    #[output(examples = [[], [Cup { size: Size::VeryLarge, owner: None }]])]
    cups: Vec<Cup>,
}

/// Orders nothing.
#[tool]
fn output_samples() -> Order {
    Order::default()
}

#[test]
fn on_outputs() {
    let tool = definition("output_samples");
    let examples: Value = tool.outputs().map(|output| output.examples().to_vec()).collect();
    assert_eq!(examples, json!([["a"], ["a"], ["a"], [[], [{"size": "very_large"}]]]));
    assert_eq!(call(tool.id(), json!({})), json!({"text": "a", "cow": "", "path": "", "cups": []}));
}
