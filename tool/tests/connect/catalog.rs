use std::collections::BTreeSet;

use serde_json::{Value, json};
use tool::InputDefinition;
use tool::catalog::{changes, snapshot};

use crate::fixture::builder;

#[tokio::test]
async fn each_change_is_found_and_judged() {
    let runtime =
        builder().0.only(|tool| ["demo:form", "erase"].contains(&tool.id())).build().unwrap();
    let text = snapshot(&runtime, "orchestration").await.unwrap();
    assert!(changes(&runtime, &text).await.unwrap().is_empty());
    let now: Value = text.parse().unwrap();
    assert!(
        changes(&runtime, &now.to_string()).await.unwrap().is_empty(),
        "the order of keys is no change"
    );

    // Each case says how the snapshot was.
    let choices = |values: &[&str]| values.iter().map(|value| json!({"value": value})).collect();
    let cases: [(&str, Value, &[&str]); 15] = [
        (
            "0/inputs/2/name",
            json!("n"),
            &[
                "breaking: tool demo:form: input n was removed",
                "safe: tool demo:form: input count was added",
            ],
        ),
        (
            "1/inputs",
            json!([]),
            &["breaking: tool erase: input _article, which is required, was added"],
        ),
        (
            "1/inputs/0/required",
            json!(false),
            &["breaking: tool erase: input _article: required changed from false to true"],
        ),
        (
            "0/inputs/2/required",
            json!(true),
            &["safe: tool demo:form: input count: required changed from true to false"],
        ),
        (
            "0/outputs/2/required",
            json!(true),
            &["breaking: tool demo:form: output count: required changed from true to false"],
        ),
        (
            "0/outputs/2/name",
            json!("n"),
            &[
                "breaking: tool demo:form: output n was removed",
                "safe: tool demo:form: output count was added",
            ],
        ),
        (
            "0/inputs/2/constraints/max",
            json!(10),
            &["breaking: tool demo:form: input count: max changed from 10 to 9"],
        ),
        (
            "0/inputs/2/constraints/min",
            json!(2),
            &["safe: tool demo:form: input count: min changed from 2 to 1"],
        ),
        (
            "0/inputs/5/constraints",
            json!({}),
            &["breaking: tool demo:form: input day: format changed from null to \"date\""],
        ),
        (
            "0/inputs/6/constraints",
            json!({}),
            &["breaking: tool demo:form: input size: it is now limited to choices"],
        ),
        (
            "0/inputs/6/constraints/choices",
            choices(&["small"]),
            &["safe: tool demo:form: input size: choice \"extra_large\" was added"],
        ),
        (
            "0/inputs/7/items/constraints/choices",
            choices(&["small", "extra_large", "tiny"]),
            &["breaking: tool demo:form: input sizes[]: choice \"tiny\" was removed"],
        ),
        (
            "0/inputs/11/items/fields/0/type",
            json!("entity:node"),
            &[
                "breaking: tool demo:form: input slots[].article: type changed from \"entity:node\" to \"entity:node:article\"",
            ],
        ),
        (
            "1/permission",
            json!(null),
            &["breaking: tool erase: permission changed from null to \"erase\""],
        ),
        ("1/id", json!("wipe"), &["breaking: tool wipe was removed", "safe: tool erase was added"]),
    ];
    for (place, was, expected) in cases {
        let mut old = now.clone();
        *old.pointer_mut(&format!("/tools/{place}")).unwrap() = was;
        let found = changes(&runtime, &old.to_string()).await.unwrap();
        assert_eq!(found.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    }
    assert!(
        changes(&runtime, "{}")
            .await
            .unwrap_err()
            .to_string()
            .starts_with("this is not a catalog snapshot")
    );
}

/// Has defaults that a snapshot could misjudge.
#[tool::tool(operation = "read")]
fn zoom(
    #[doc = "A constant."]
    #[input(default = 20.0, min = 1.0, max = 400.0, examples = [50.0])]
    _percent: f64,
    #[doc = "A list of constants."]
    #[input(default = [1.0, 2.5])]
    _steps: Vec<f64>,
    #[doc = "A computed value."]
    #[input(default = std::process::id())]
    _seed: u32,
) {
}

/// Lists the changes to `zoom` since a snapshot that `edit` has altered.
async fn zoom_changes(edit: impl FnOnce(&mut Value)) -> Vec<String> {
    let runtime = builder().0.only(|tool| tool.id() == "zoom").build().unwrap();
    let mut old = snapshot(&runtime, "orchestration").await.unwrap().parse().unwrap();
    edit(&mut old);
    changes(&runtime, &old.to_string()).await.unwrap().iter().map(ToString::to_string).collect()
}

#[tokio::test]
async fn the_spelling_of_a_number_is_no_change() {
    for (whole, list) in [(json!(20), json!([1, 2.5])), (json!(20.0), json!([1.0, 2.5]))] {
        let respell = |old: &mut Value| {
            old["format"] = json!(2.0);
            let inputs = &mut old["tools"][0]["inputs"];
            inputs[0]["default"] = whole;
            inputs[0]["constraints"] = json!({"min": 1, "max": 4e2});
            inputs[0]["examples"] = json!([50]);
            inputs[1]["default"] = list;
        };
        assert_eq!(zoom_changes(respell).await, [""; 0]);
    }
    assert_eq!(
        zoom_changes(|old| old["tools"][0]["inputs"][0]["default"] = json!(20.5)).await,
        ["breaking: tool zoom: input _percent: default changed from 20.5 to 20"]
    );
}

#[tokio::test]
async fn a_computed_default_breaks_only_a_snapshot_that_knew_it_as_a_constant() {
    for (format, verdict) in [(1, "safe"), (2, "breaking")] {
        let as_constant = |old: &mut Value| {
            old["format"] = json!(format);
            let seed = old["tools"][0]["inputs"][2].as_object_mut().unwrap();
            assert_eq!(seed.remove("computed_default"), Some(json!(true)));
            seed.insert("default".into(), json!(7));
        };
        assert_eq!(
            zoom_changes(as_constant).await,
            [format!("{verdict}: tool zoom: input _seed: its default is now computed")]
        );
    }
    assert_eq!(
        zoom_changes(|old| old["tools"][0]["inputs"][0]["computed_default"] = json!(true)).await,
        ["breaking: tool zoom: input _percent: its default is no longer computed"]
    );
}

fn runtime_with(input: InputDefinition) -> tool::Runtime {
    let tool = tool::DynamicTool::new("t", "Takes a value.", async |_, _| Ok(tool::Value::Null));
    builder().0.tool(tool.input(input)).only(|tool| tool.id() == "t").build().unwrap()
}

/// Whether each change from `old` to `new` is breaking, after `edit` has altered the old input.
async fn verdicts(old: InputDefinition, edit: Value, new: InputDefinition) -> Vec<bool> {
    let mut old: Value =
        snapshot(&runtime_with(old), "orchestration").await.unwrap().parse().unwrap();
    old["tools"][0]["inputs"][0].as_object_mut().unwrap().extend(edit.as_object().unwrap().clone());
    let found = changes(&runtime_with(new), &old.to_string()).await.unwrap();
    found.iter().map(tool::catalog::Change::is_breaking).collect()
}

#[derive(tool::Input)]
struct Condition {
    /// A limit.
    limit: u8,
    /// The conditions within it.
    all: Vec<Condition>,
}

#[tokio::test]
async fn moving_the_anchor_of_a_recursive_type_is_no_change() {
    let query = |names: &[&str]| {
        let field = |name: &&str| InputDefinition::new::<Option<Condition>>(name, "A condition.");
        InputDefinition::map("q", "A query.", names.iter().map(field))
    };
    let old = || query(&["include", "exclude"]);
    assert_eq!(verdicts(old(), json!({}), query(&["exclude", "include"])).await, [false; 0]);
    assert_eq!(verdicts(old(), json!({}), query(&["boost", "include", "exclude"])).await, [false]);

    let text = snapshot(&runtime_with(old()), "orchestration").await.unwrap().replace("255", "999");
    let found = changes(&runtime_with(query(&["exclude", "include"])), &text).await.unwrap();
    assert!(matches!(&found[..], [only] if only.is_breaking()), "{found:?}");
}

#[tokio::test]
async fn sets_aliases_open_maps_and_every_constraint_are_judged() {
    let number = |name| InputDefinition::new::<u8>(name, "A number.");
    let (n, unchanged) = (|| number("n"), || json!({}));
    let set =
        |items: [u8; 2]| InputDefinition::new::<BTreeSet<u8>>("n", "A set.").with_default(items);
    let list = |items: [u8; 2]| InputDefinition::new::<Vec<u8>>("n", "A list.").with_default(items);
    let map = || InputDefinition::map("m", "A map.", [n()]);
    let nullable = || InputDefinition::new::<Option<Option<u8>>>("n", "A number.");
    let cases: [(_, _, _, &[bool]); 14] = [
        (set([1, 2]), unchanged(), set([2, 1]), &[]),
        (set([1, 2]), unchanged(), set([3, 1]), &[true]),
        (list([1, 2]), unchanged(), list([2, 1]), &[true]),
        (n(), unchanged(), n().alias("count"), &[false]),
        (n().alias("count"), unchanged(), n(), &[true]),
        (n(), unchanged(), number("count").with_label("N").alias("n"), &[false, false]),
        (n().exclusive_min(2), unchanged(), n().exclusive_min(1), &[false]),
        (n().exclusive_max(9), unchanged(), n().exclusive_max(8), &[true]),
        (n().multiple_of(4), unchanged(), n().multiple_of(2), &[false]),
        (n().multiple_of(4), unchanged(), n().multiple_of(3), &[true]),
        (n(), json!({"constraints": {"min": 0, "max": 255, "values": [1]}}), n(), &[false]),
        (map(), json!({"values": {"type": "any"}}), map(), &[true]),
        (nullable(), json!({"type": "null"}), nullable(), &[false]),
        (n(), json!({"type": "null"}), n(), &[true]),
    ];
    for (at, (old, edit, new, expected)) in cases.into_iter().enumerate() {
        assert_eq!(verdicts(old, edit, new).await, expected, "case {at}");
    }
}
