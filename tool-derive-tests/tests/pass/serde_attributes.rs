//! Compares each supported serde attribute with serde's own behaviour.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};
use tool::{Input, Output};

use crate::derives::echo;
use crate::{call, execute, refused};

/// Asserts that the tool reads `sent` as serde does, and then writes what serde would.
#[track_caller]
fn agrees<T>(tool: &str, sent: Value)
where
    T: Serialize + DeserializeOwned + PartialEq + Debug + 'static,
{
    let read: T = serde_json::from_value(sent.clone()).unwrap();
    let outcome = execute(tool, json!({"value": sent})).unwrap();
    assert_eq!(outcome.returned(), Some(&read));
    let outputs: Value = serde_json::from_str(outcome.json()).unwrap();
    assert_eq!(outputs.get("result").unwrap_or(&outputs), &to_value(read).unwrap());
}

macro_rules! both {
    ($($item:item)*) => {$(
        #[derive(Input, Output, Serialize, Deserialize, PartialEq, Debug)]
        $item
    )*};
}

macro_rules! variants_agree {
    ($($test:ident $case:literal)*) => {$(
        #[test]
        fn $test() {
            both! {
                #[serde(rename_all = $case)]
                enum Cased { A, TwoWords, HTTPServer, Utf8Text }
            }
            echo!($test: Cased);
            for variant in [Cased::A, Cased::TwoWords, Cased::HTTPServer, Cased::Utf8Text] {
                agrees::<Cased>(stringify!($test), to_value(variant).unwrap());
            }
        }
    )*};
}

variants_agree! {
    lower_variants "lowercase"
    upper_variants "UPPERCASE"
    pascal_variants "PascalCase"
    camel_variants "camelCase"
    snake_variants "snake_case"
    screaming_variants "SCREAMING_SNAKE_CASE"
    kebab_variants "kebab-case"
    screaming_kebab_variants "SCREAMING-KEBAB-CASE"
}

macro_rules! fields_agree {
    ($($test:ident $case:literal)*) => {$(
        #[test]
        fn $test() {
            both! {
                #[derive(Default)]
                #[serde(rename_all = $case)]
                struct Cased {
                    /// A number.
                    r#type: u8,
                    /// A number.
                    two_words: u8,
                    /// A number.
                    _line_2_: u8,
                }
            }
            echo!($test: Cased);
            agrees::<Cased>(stringify!($test), to_value(Cased::default()).unwrap());
        }
    )*};
}

fields_agree! {
    lower_fields "lowercase"
    upper_fields "UPPERCASE"
    pascal_fields "PascalCase"
    camel_fields "camelCase"
    snake_fields "snake_case"
    screaming_fields "SCREAMING_SNAKE_CASE"
}

both! {
    #[serde(rename = "Other", deny_unknown_fields, rename_all(serialize = "UPPERCASE"))]
    struct Renamed {
        /// A number.
        #[serde(rename = "both")]
        one: u8,
        /// A number.
        #[serde(rename(serialize = "written", deserialize = "read"))]
        two: u8,
        /// A number.
        #[serde(rename(deserialize = "read_only"))]
        three: Transparent,
    }

    #[serde(transparent)]
    struct Transparent(u8);

    #[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
    enum Tagged {
        NoFields,
        #[serde(rename = "other name")]
        Inherits {
            /// A number.
            two_words: u8,
        },
        #[serde(rename_all = "UPPERCASE")]
        Overrides {
            /// A number.
            two_words: u8,
        },
    }

    struct Partial {
        #[serde(skip)]
        secret: u8,
        #[serde(skip, default = "seven")]
        filled: u8,
        /// Is only read.
        #[serde(skip_serializing)]
        password: String,
        /// Is only written.
        #[serde(skip_deserializing)]
        id: u8,
        /// Is zero unless sent.
        #[serde(default)]
        zero: u8,
        /// Is seven unless sent.
        #[serde(default = "seven")]
        seven: u8,
        /// Is left out if empty.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
    }
}

fn seven() -> u8 {
    7
}

echo!(serde_renamed: Renamed);
echo!(serde_tagged: Tagged);
echo!(serde_partial: Partial);

#[test]
fn renames() {
    agrees::<Renamed>("serde_renamed", json!({"both": 1, "read": 2, "read_only": 3}));
}

#[test]
fn tags() {
    agrees::<Tagged>("serde_tagged", json!({"kind": "no-fields"}));
    agrees::<Tagged>("serde_tagged", json!({"kind": "other name", "twoWords": 1}));
    agrees::<Tagged>("serde_tagged", json!({"kind": "overrides", "TWO_WORDS": 1}));
}

#[test]
fn skips_and_defaults() {
    agrees::<Partial>("serde_partial", json!({"password": "p"}));
    agrees::<Partial>(
        "serde_partial",
        json!({"password": "", "zero": 1, "seven": 2, "tags": ["a"]}),
    );
    let skipped = json!({"value": {"password": "p", "secret": 1, "id": 1}});
    assert_eq!(refused("serde_partial", skipped), ["value.id", "value.secret"]);
}

#[derive(Input, Output)]
struct Overruled<T, U> {
    /// A number.
    #[serde(rename = "serde", default)]
    #[input(rename = "own", default = 3)]
    number: u8,
    /// Anything.
    #[serde(default)]
    sent: T,
    #[serde(skip)]
    _unsent: U,
}

echo!(overruled: Overruled<u8, Option<std::fs::File>>);

#[test]
fn our_own_options_come_first() {
    assert_eq!(call("overruled", json!({"value": {}})), json!({"serde": 3, "sent": 0}));
    assert_eq!(call("overruled", json!({"value": {"own": 1}})), json!({"serde": 1, "sent": 0}));
}
