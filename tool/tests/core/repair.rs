//! Repair accepts what clearly means a valid value, and never guesses.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tool::definition::Format;
use tool::{Input, InputDefinition, Ref};

use crate::fixture::{User, echo, repaired};

fn input<T: Input>() -> InputDefinition {
    InputDefinition::new::<T>("v", "A value.")
}

/// Each case is the JSON that is sent for the input, and what the tool receives. An empty text is
/// an input that was left out, and a text after `!` is part of the error.
async fn check(input: InputDefinition, cases: &[(&str, &str)]) {
    let runtime = echo([input]);
    for (sent, expected) in cases {
        let got = repaired(&runtime, &format!(r#"{{"v":{sent}}}"#)).await;
        match expected.strip_prefix('!') {
            Some(error) => {
                assert!(got.starts_with("invalid") && got.contains(error), "{sent}: {got}")
            }
            None if expected.is_empty() => assert_eq!(got, "{}", "{sent}"),
            None => assert_eq!(got, format!(r#"{{"v":{expected}}}"#), "{sent}"),
        }
    }
}

#[tokio::test]
async fn an_integer_that_javascript_may_have_rounded_is_no_id() {
    let cases = [
        ("9007199254740991", r#""9007199254740991""#),
        ("8123456789012346000", "!in quotes"),
        ("-8123456789012346000", "!in quotes"),
    ];
    check(input::<String>(), &cases).await;
    check(input::<Vec<String>>(), &cases[1..]).await;
    check(input::<Ref<User>>(), &cases[1..]).await;
}

#[tokio::test]
async fn an_integer_beyond_64_bits_is_not_rounded_into_a_free_value() {
    let huge = "123456789012345678901234567890";
    let nested = format!(r#"{{"a":[1e30,"{huge}\"",{huge}]}}"#);
    let cases = [(huge, "!in quotes"), (&nested, "!v.a[2]: "), ("6.02e23", "6.02e+23")];
    check(input::<Json>(), &cases).await;
    check(input::<Json>(), &[(&format!("{huge}.0"), "!in quotes")]).await;
    check(input::<Vec<Json>>(), &[(&format!(r#""[{huge}]""#), "!in quotes")]).await;
    check(input::<f64>(), &[("100000000000000000000", "1e+20")]).await;
    check(input::<u64>(), &[(huge, "!expected 0 to 18446744073709551615")]).await;
}

#[tokio::test]
async fn other_languages_words_for_nothing_count_as_left_out() {
    let words = [(r#""None""#, ""), (r#""undefined""#, ""), (r#""null""#, ""), (r#""NULL""#, "")];
    check(input::<Option<Vec<String>>>(), &words).await;
    check(input::<Option<u8>>(), &words).await;
    check(input::<Option<String>>().choices(["red"]), &words).await;
    check(input::<Vec<String>>(), &[(r#""None""#, "!a list"), (r#""none""#, "!a list")]).await;
    check(
        input::<Option<Option<u8>>>(),
        &[(r#""None""#, "!an integer"), (r#""null""#, "null"), (r#""undefined""#, "")],
    )
    .await;

    // Where the word is a value, it means that value.
    check(input::<Option<String>>(), &[(r#""None""#, r#""None""#)]).await;
    check(input::<Option<String>>().choices(["none"]), &[(r#""None""#, r#""none""#)]).await;
    let lists = input::<Option<Vec<String>>>().choices(["none"]);
    check(lists, &[(r#""None""#, r#"["none"]"#)]).await;
}

#[tokio::test]
async fn what_could_mean_two_things_is_refused() {
    let several = [r#""red,blue""#, r#""a; b""#, r#""a\nb""#, r#""('a')""#, r#""\"a\"""#];
    check(input::<Vec<String>>(), &several.map(|sent| (sent, "!a JSON array"))).await;
    check(input::<Vec<String>>().choices(["a, b"]), &[(r#""a, b""#, r#"["a, b"]"#)]).await;
    check(input::<Vec<Json>>(), &[("{}", "!a list"), (r#"{"items":[1]}"#, "!a list")]).await;
    check(input::<Vec<Vec<u8>>>(), &[("[1,2]", "!a list"), (r#"["[1]"]"#, "[[1]]")]).await;
    check(input::<u32>(), &[(r#""1.000""#, "!an integer"), (r#""1.00""#, "1")]).await;
    let mixed = InputDefinition::mixed("v", "A value.", [input::<bool>(), input::<u8>()]);
    check(
        mixed,
        &[
            (r#""1""#, "1"),
            (r#""yes""#, "true"),
            (r#""1.000""#, "!forms"),
            (r#""1.0000000000000000001""#, "!forms"),
        ],
    )
    .await;

    let several = [r#""a\rb""#, r#""a\tb""#, r#""a|b""#, r#""a，b""#, r#""'a'""#];
    check(input::<Vec<String>>(), &several.map(|sent| (sent, "!a JSON array"))).await;
    let uris = [r#""https://a.org/x|https://b.org/y""#, r#""https://a.org/x，https://b.org/y""#];
    check(input::<Vec<String>>().format(Format::Uri), &uris.map(|sent| (sent, "!a list"))).await;
    check(input::<Option<Vec<String>>>(), &[("0", "!leave it out"), ("7", r#"["7"]"#)]).await;
    let filter = InputDefinition::map("f", "A filter.", [input::<Option<u8>>()]);
    let maps = [(r#""{ }""#, "!a list"), (r#""{\"v\":1}""#, r#"[{"v":1}]"#)];
    check(InputDefinition::list("v", "Filters.", filter), &maps).await;
    check(input::<BTreeMap<String, Vec<u8>>>(), &[(r#"{"a]":1}"#, r#"{"a]":[1]}"#)]).await;
}

#[tokio::test]
async fn the_case_of_a_units_symbol_is_never_changed() {
    let units = || input::<String>().choices(["MWh", "Mbps", "M", "MW", "Mb/s", "USD", "on_hold"]);
    let others = [r#""mWh""#, r#""mwh""#, r#""MBps""#, r#""m""#, r#""mw""#, r#""mW""#, r#""MB/s""#];
    check(units(), &others.map(|sent| (sent, "!expected one of"))).await;
    let clear =
        [(r#"" MW""#, r#""MW""#), (r#""usd""#, r#""USD""#), (r#""OnHold""#, r#""on_hold""#)];
    check(units(), &clear).await;
}

#[derive(Input)]
enum Stop {
    Depot {
        /// Its name.
        depot_name: String,
    },
}

#[tokio::test]
async fn a_name_in_another_style_is_accepted_if_it_matches_one_input_that_was_not_sent() {
    let named = |name| InputDefinition::new::<Option<u8>>(name, "A number.");
    let runtime = echo(["depot_name", "line_1", "a_b", "ab", "v1_2"].map(named));
    for name in ["depotName", "Depot-Name", "DEPOT_NAME", "depot name"] {
        assert_eq!(
            repaired(&runtime, &format!(r#"{{"{name}":"4"}}"#)).await,
            r#"{"depot_name":4}"#
        );
    }
    assert_eq!(repaired(&runtime, r#"{"line1":1}"#).await, r#"{"line_1":1}"#);
    for ambiguous in [
        r#"{"depotName":1,"depot_name":2}"#,
        r#"{"depotName":1,"DepotName":2}"#,
        r#"{"AB":1}"#,
        r#"{"v12":1}"#,
    ] {
        assert!(repaired(&runtime, ambiguous).await.contains("unknown name"), "{ambiguous}");
    }
    assert!(runtime.call("echo").input("depotName", 1).execute().await.is_err());

    let locked = runtime.to_builder().lock("echo", "depot_name", 1).build().unwrap();
    assert!(repaired(&locked, r#"{"depotName":2}"#).await.contains("unknown name"));

    let nested = (r#"[{"Type":"Depot","depotName":7}]"#, r#"[{"type":"depot","depot_name":"7"}]"#);
    check(input::<Vec<Stop>>(), &[nested]).await;
    check(input::<BTreeMap<String, u8>>(), &[(r#"{"aB":"1"}"#, r#"{"aB":1}"#)]).await;
}

#[tokio::test]
async fn maps_are_accepted_as_php_writes_them_and_when_encoded_twice() {
    check(input::<BTreeMap<String, u8>>(), &[("[]", "{}"), (r#""[]""#, "{}"), ("[1]", "!a map")])
        .await;
    let runtime = echo([input::<Option<u8>>()]);
    assert_eq!(repaired(&runtime, "[]").await, "{}");
    assert_eq!(repaired(&runtime, r#""{\"v\":1}""#).await, r#"{"v":1}"#);
    for wrong in ["[1]", r#""v""#, r#""[1]""#] {
        assert!(repaired(&runtime, wrong).await.contains("must be a JSON object"), "{wrong}");
    }
}

#[tokio::test]
async fn a_uri_as_a_browser_shows_it_is_percent_encoded() {
    let cases = [
        (r#""https://example.org/wiki/Tromsø""#, r#""https://example.org/wiki/Troms%C3%B8""#),
        (r#""https://example.org/?f[a]=1%202""#, r#""https://example.org/?f%5Ba%5D=1%202""#),
        (r#""http://[::1]/ø""#, r#""http://[::1]/%C3%B8""#),
        (r#""https://tromsø.example/""#, "!an absolute URI"),
        (r#""https://example.org/a https://example.org/b""#, "!an absolute URI"),
        (r#""https://example.org/{id}""#, "!an absolute URI"),
        (r#""Note:ø""#, "!an absolute URI"),
        (r#""mailto:a@b.org?subject=ø""#, r#""mailto:a@b.org?subject=%C3%B8""#),
        (r#""https://a.org/users/[id]""#, "!an absolute URI"),
        (r#""https://a.org/?user=[id]""#, "!an absolute URI"),
        (r#""https://a.org/x](https://a.org/x)""#, "!an absolute URI"),
        (r#""https://a.org/x|https://b.org/y""#, "!an absolute URI"),
        (r#""https://a.org/very/lo…""#, "!an absolute URI"),
        (r#""https://a.org/x。""#, "!an absolute URI"),
        (r#""https://a.org/x\u200b""#, "!an absolute URI"),
    ];
    check(input::<String>().format(Format::Uri), &cases).await;
}

#[tokio::test]
async fn an_id_with_spaces_around_it_is_tried_without_them() {
    let plain = r#"found no user with the id "100" that you may use"#;
    check(input::<Ref<User>>(), &[(r#""2 ""#, r#""2""#), (r#"" 13""#, "!found no user")]).await;
    let runtime = echo([input::<Ref<User>>()]);
    assert!(repaired(&runtime, r#"{"v":"100"}"#).await.ends_with(plain));
    assert!(repaired(&runtime, r#"{"v":"Ada King"}"#).await.ends_with("send the id instead"));
}

#[tokio::test]
async fn a_refusal_says_what_to_send_instead() {
    let advice = "!; it is optional, so leave it out if you have no value";
    check(input::<Option<String>>().min_length(1), &[(r#""""#, advice)]).await;
    check(input::<Option<Vec<u8>>>().min_items(1), &[("[]", advice)]).await;
    check(input::<Option<u8>>().min(1), &[("0", advice)]).await;
    check(input::<String>(), &[(r#"{"a":1}"#, "!encode it as a JSON string")]).await;

    let runtime = echo([input::<String>().min_length(1)]);
    let error = "invalid input: v: expected at least 1 character, got 0";
    assert_eq!(repaired(&runtime, r#"{"v":""}"#).await, error);
    check(input::<Vec<u8>>().max_items(1), &[("[1,2]", "!at most 1 item, got 2")]).await;
}
