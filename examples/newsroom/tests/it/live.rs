//! Definitions that depend on data.

use serde_json::{Value, json};

use crate::newsroom::Newsroom;

#[test]
fn the_bundle_decides_the_fields_and_the_field_the_type() {
    let newsroom = Newsroom::new();
    let page = newsroom.outputs("search_nodes bundle=page")["nodes"][0]["node"].take();
    let page = page.as_str().unwrap();
    let set =
        |inputs: &str| newsroom.json(&format!("run set_field {inputs} --grant *"))["error"].take();
    for valid in [
        "value=2 field=priority",
        "field=breaking value=yes",
        "field=embargo value=2027-01-03",
        "field=reviewer value=3",
    ] {
        assert_eq!(set(&format!("node=1 {valid}")), Value::Null);
    }
    assert_eq!(
        set("node=1 field=priority value=9"),
        "invalid input: value: expected 1 to 5, got 9"
    );
    assert_eq!(
        set(&format!("node={page} field=priority value=1")),
        r#"invalid input: field: expected one of "menu", "weight", got "priority""#
    );
    for assignee in ["3", "City@example.org"] {
        newsroom.outputs(&format!("assign_node node=1 assignee={assignee} --grant *"));
        assert_eq!(
            newsroom.outputs("read_fields node=1 --grant *")["result"],
            json!({"assignee": "city", "breaking": true, "embargo": "2027-01-03", "priority": 2, "reviewer": "city"})
        );
    }
}

#[tokio::test]
async fn a_saved_search_is_a_tool_at_once_and_after_a_restart() {
    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&["orchestration", "--no-auth", "--grant", "administer"]);
    let (client, url) = (reqwest::Client::new(), format!("{}/orchestration", serving.url));
    let execute = async |id: &str, config: Value| -> Value {
        let request = client
            .post(format!("{url}/service/execute"))
            .json(&json!({"id": id, "config": config}));
        request.send().await.unwrap().json().await.unwrap()
    };
    let services =
        client.get(format!("{url}/services")).send().await.unwrap().text().await.unwrap();
    assert!(
        services.contains(r#"{"key":"transport","name":"Transport"}"#),
        "the tags are live choices"
    );
    assert!(!newsroom.run("catalog").stdout.contains("transport"), "and in no snapshot");

    execute(
        "tool::save_search",
        json!({"name": "moving", "description": "Finds transport.", "tag": "transport"}),
    )
    .await;
    let found = execute("tool::saved:moving", json!({"count": "2"})).await["outputs"].take();
    assert_eq!(found["nodes"].as_array().unwrap().len(), 2);
    assert_eq!(found["total"], newsroom.outputs("search_nodes tag=Transport")["total"]);
    assert_eq!(newsroom.outputs("saved:moving count=2"), found);
}
