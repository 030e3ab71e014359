//! How one input reads what was sent, without repair and with it, at the top and at depth.

use tool::{Call, ErrorKind, Input, Output, Ref, Value, tool};

use self::Reads::{Absent, Is, Refused};
use crate::fixture::{User, runtime};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reads<'a> {
    Is(&'a str),
    Absent,
    Refused,
}

/// The type, what is sent, and how it reads without repair and with it.
#[rustfmt::skip]
const CASES: &[(&str, &str, Reads<'_>, Reads<'_>)] = &[
    ("u32", "5", Is("5"), Is("5")),
    ("u32", "5.0", Is("5"), Is("5")),
    ("u32", "5.5", Refused, Refused),
    ("u32", "1e30", Refused, Refused),
    ("u32", "-1", Refused, Refused),
    ("u32", r#""4""#, Refused, Is("4")),
    ("u32", r#"" 4 ""#, Refused, Is("4")),
    ("u32", r#""5.7""#, Refused, Refused),
    ("u32", r#""4 copies""#, Refused, Refused),
    ("u32", r#""1,500""#, Refused, Refused),
    ("u32", "true", Refused, Refused),
    ("u32", "null", Refused, Refused),
    ("u32", r#""""#, Refused, Refused),
    ("u64", r#""9007199254740993""#, Refused, Is("9007199254740993")),
    ("f64", r#""2.5""#, Refused, Is("2.5")),
    ("f64", r#""NaN""#, Refused, Refused),
    ("f64", r#""2,5""#, Refused, Refused),
    ("bool", r#""false""#, Refused, Is("false")),
    ("bool", r#""Yes""#, Refused, Is("true")),
    ("bool", "0", Refused, Is("false")),
    ("bool", "2", Refused, Refused),
    ("string", "42", Refused, Is(r#""42""#)),
    ("string", "1.10", Refused, Refused),
    ("string", "true", Refused, Refused),
    ("string", r#"" a ""#, Is(r#"" a ""#), Is(r#"" a ""#)),
    ("optional_string", r#""[1,2]""#, Is(r#""[1,2]""#), Is(r#""[1,2]""#)),
    ("optional_string", r#""null""#, Is(r#""null""#), Is(r#""null""#)),
    ("optional_string", r#""""#, Is(r#""""#), Is(r#""""#)),
    ("optional_string", "null", Absent, Absent),
    ("optional_u32", r#""""#, Refused, Absent),
    ("optional_u32", r#""null""#, Refused, Absent),
    ("default_3", "null", Is("3"), Is("3")),
    ("default_3", "0", Is("0"), Is("0")),
    ("max_length_3", r#""äöü""#, Is(r#""äöü""#), Is(r#""äöü""#)),
    ("max_length_3", r#""abcd""#, Refused, Refused),
    ("max_10", r#""11""#, Refused, Refused),
    ("mode", r#""air""#, Is(r#""air""#), Is(r#""air""#)),
    ("mode", r#"" Air""#, Refused, Is(r#""air""#)),
    ("mode", r#""rail""#, Refused, Refused),
    ("optional_mode", r#""""#, Refused, Absent),
    ("strings", r#""red""#, Refused, Is(r#"["red"]"#)),
    ("strings", r#""[\"red\"]""#, Refused, Is(r#"["red"]"#)),
    ("strings", r#""red,blue""#, Refused, Refused),
    ("strings", r#"["a",null]"#, Refused, Refused),
    ("strings", r#""[\"red\",\"bl""#, Refused, Refused),
    ("numbers", r#"["1",2.0]"#, Refused, Is("[1,2]")),
    ("place", r#""{\"city\":\"Oslo\"}""#, Refused, Is(r#"{"city":"Oslo"}"#)),
    ("place", r#"{"citty":"Oslo"}"#, Refused, Refused),
    ("place", r#"{"city":"a","city":"b"}"#, Refused, Refused),
    ("place", r#"["Oslo"]"#, Refused, Refused),
    ("any", r#""{\"a\":1}""#, Is(r#""{\"a\":1}""#), Is(r#""{\"a\":1}""#)),
    ("user", "7", Is(r#""7""#), Is(r#""7""#)),
    ("user", r#""7""#, Is(r#""7""#), Is(r#""7""#)),
    ("optional_user", r#""""#, Refused, Absent),
    ("date", r#""2027-02-30""#, Refused, Refused),
    ("date", r#""03/04/2027""#, Refused, Refused),
    ("u64", "9007199254740993.0", Refused, Refused),
    ("u64", "18446744073709551615", Is("18446744073709551615"), Is("18446744073709551615")),
    ("u64", "18446744073709551616", Refused, Refused),
    ("f64", "0.30000000000000004", Is("0.30000000000000004"), Is("0.30000000000000004")),
    ("f32", "0.1", Is("0.1"), Is("0.1")),
    ("f32", "1e300", Refused, Refused),
    ("default_3", r#""""#, Refused, Is("3")),
    ("string", r#""a\"\u00e9\n""#, Is(r#""a\"é\n""#), Is(r#""a\"é\n""#)),
    ("max_length_3", r#""😀😀😀😀""#, Refused, Refused),
    ("mode", r#""SEA ""#, Refused, Is(r#""sea""#)),
    ("strings", r#""""#, Refused, Refused),
    ("numbers", "4", Refused, Is("[4]")),
    ("set", "[2,1,2]", Refused, Is("[1,2]")),
    ("pair", "[1]", Refused, Refused),
    ("pair", "[1,2]", Is("[1,2]"), Is("[1,2]")),
    ("counts", r#"{"a":1,"a":2}"#, Refused, Refused),
    ("counts", r#"{"a":"1"}"#, Refused, Is(r#"{"a":1}"#)),
    ("any", r#"[{"a":1,"a":2}]"#, Refused, Refused),
    ("clearable", "null", Is("null"), Is("null")),
    ("clearable", r#""null""#, Refused, Is("null")),
    ("clearable", r#""""#, Refused, Absent),
    ("shape", r#"{"side":2,"type":"square"}"#, Is(r#"{"type":"square","side":2}"#), Is(r#"{"type":"square","side":2}"#)),
    ("shape", r#"{"type":"Square","side":"2"}"#, Refused, Is(r#"{"type":"square","side":2}"#)),
    ("shape", r#"{"type":"dot","side":2}"#, Refused, Refused),
    ("date", r#""2028-02-29""#, Is(r#""2028-02-29""#), Is(r#""2028-02-29""#)),
    ("date", r#"" 2027-01-31 ""#, Refused, Is(r#""2027-01-31""#)),
    ("digits", r#""42""#, Is(r#""42""#), Is(r#""42""#)),
    ("digits", r#""٤٢""#, Refused, Refused),
    ("digits", r#""42\n""#, Refused, Refused),
];

#[derive(Input, Output)]
enum Mode {
    Air,
    Sea,
}

#[derive(Input, Output)]
struct Place {
    /// The town.
    city: String,
}

#[derive(Input, Output)]
enum Figure {
    Dot,
    Square {
        /// The length of a side.
        side: u8,
    },
}

/// For each type, a tool that gives back its input `x`, and one that does so within a list of maps.
macro_rules! echoes {
    ($($name:ident: $(#[$option:meta])? $ty:ty;)*) => {$(
        mod $name {
            use super::*;

            #[derive(Input, Output)]
            struct Holder {
                /// The value.
                $(#[$option])?
                x: $ty,
            }

            /// Gives back its input.
            #[tool(id = concat!("top:", stringify!($name)), operation = "read")]
            fn top(#[doc = "The value."] $(#[$option])? x: $ty) -> Holder {
                Holder { x }
            }

            /// Gives back its input.
            #[tool(id = concat!("deep:", stringify!($name)), operation = "read")]
            fn deep(#[doc = "The values."] mut all: Vec<Holder>) -> Holder {
                all.remove(0)
            }
        }
    )*};
}

echoes! {
    of_u32: u32;
    of_u64: u64;
    of_f32: f32;
    of_f64: f64;
    of_bool: bool;
    of_string: String;
    of_optional_string: Option<String>;
    of_optional_u32: Option<u32>;
    of_clearable: Option<Option<u32>>;
    of_default_3: #[input(default = 3)] u32;
    of_max_length_3: #[input(max_length = 3)] String;
    of_max_10: #[input(max = 10)] u32;
    of_mode: Mode;
    of_optional_mode: Option<Mode>;
    of_strings: Vec<String>;
    of_numbers: Vec<u32>;
    of_set: std::collections::BTreeSet<u32>;
    of_pair: [u32; 2];
    of_counts: std::collections::BTreeMap<String, u32>;
    of_place: Place;
    of_shape: Figure;
    of_any: serde_json::Value;
    of_user: Ref<User>;
    of_optional_user: Option<Ref<User>>;
    of_date: #[input(format = "date")] String;
    of_digits: #[input(pattern = r"^\d+$")] String;
}

async fn assert_reads(call: Call, expected: Reads<'_>, case: &str) {
    let json = match call.execute().await {
        Ok(outcome) => Some(outcome.get("x").as_ref().map(Value::to_string)),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::InvalidInput, "{case}");
            None
        }
    };
    let read = json.as_ref().map_or(Refused, |json| json.as_deref().map_or(Absent, Is));
    assert_eq!(read, expected, "{case}");
}

#[tokio::test]
async fn each_case_reads_as_listed() {
    let runtime = runtime();
    for (ty, sent, plain, repaired) in CASES {
        let places = [
            ("top", format!(r#"{{"x":{sent}}}"#)),
            ("deep", format!(r#"{{"all":[{{"x":{sent}}}]}}"#)),
        ];
        for (place, json) in places {
            let tool = format!("{place}:of_{ty}");
            let call = runtime.call(&tool).json(json.as_str());
            assert_reads(call, *plain, &format!("{tool} {sent}")).await;
            let call = runtime.call_as(&tool, "orchestration").json(json);
            assert_reads(call, *repaired, &format!("{tool} {sent}, with repair")).await;
        }
    }
}

#[tokio::test]
async fn refusals_say_what_was_expected_and_what_came() {
    let runtime = runtime();
    for (ty, sent, message) in [
        ("mode", r#""rail""#, r#"all[0].x: expected one of "air", "sea", got "rail""#),
        (
            "place",
            r#"{"city":"a","citty":1}"#,
            r#"all[0].x.citty: unknown name; did you mean "city"?"#,
        ),
        ("place", r#"{"city":"a","city":"b"}"#, "all[0].x.city: sent twice; send it once"),
        ("place", "{}", "all[0].x.city: missing; expected a string"),
        ("u32", "5.5", "all[0].x: expected an integer, got 5.5"),
        ("u64", "-1", "all[0].x: expected at least 0, got -1"),
        ("max_10", r#""11""#, "all[0].x: expected 0 to 10, got 11"),
        ("max_length_3", r#""abcd""#, "all[0].x: expected at most 3 characters, got 4"),
        ("counts", r#"{"a b":true}"#, r#"all[0].x["a b"]: expected an integer, got true"#),
        (
            "shape",
            r#"{"type":"ring"}"#,
            r#"all[0].x: expected "type" to be one of "dot", "square", got "ring""#,
        ),
    ] {
        let call = runtime.call_as(&format!("deep:of_{ty}"), "cli");
        let error =
            call.json(format!(r#"{{"all":[{{"x":{sent}}}]}}"#)).execute().await.unwrap_err();
        assert_eq!(error.to_string(), format!("invalid input: {message}"));
    }
}

#[tokio::test]
async fn violations_are_listed_up_to_a_cap() {
    let call = runtime().call("top:of_numbers").input("x", vec![true; 25]);
    let error = call.execute().await.unwrap_err();
    assert_eq!(error.violations().len(), 20);
    assert_eq!(error.violations()[19].path, "x[19]");
    assert!(error.to_string().ends_with("and 5 more"));
}

#[tokio::test]
async fn missing_null_and_blank_arguments_are_empty() {
    for json in ["", " \r\n", "null", "{}", "\u{feff}{}"] {
        let outcome = runtime().call("top:of_default_3").json(json).execute().await.unwrap();
        assert_eq!(outcome.json(), r#"{"x":3}"#);
    }
}

#[tokio::test]
async fn arguments_that_are_no_object_or_past_a_limit_name_the_cause() {
    let runtime = crate::fixture::builder().max_bytes(100).max_depth(4).build().unwrap();
    for (json, cause) in [
        (b"[1]".to_vec(), "must be a JSON object, not a list"),
        (
            b"{\"x\":".to_vec(),
            "cannot be read as JSON: EOF while parsing a value at line 1 column 5",
        ),
        (b"{\"x\":\"\xff\"}".to_vec(), "are not UTF-8"),
        (b"{\"x\":[[[[1]]]]}".to_vec(), "nested more than 4 deep"),
        (vec![b' '; 101], "take 101 bytes; the limit is 100"),
    ] {
        let error = runtime.call("top:of_any").json(json).execute().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(runtime.call("top:of_any").json(r#"{"x":[[[1]]]}"#).execute().await.is_ok());
    let within_text = runtime.call_as("top:of_numbers", "cli").input("x", "[[[[1]]]]");
    assert!(within_text.execute().await.unwrap_err().to_string().contains("nested more than 4"));
}
