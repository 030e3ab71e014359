use std::time::Duration;

use serde_json::{Value, json};
use tool::Runner;
use tool::orchestration::Orchestration;

use crate::fixture::{builder, imported, runtime};
use crate::site::{Site, send, server};

async fn site() -> Site {
    Site::orchestration(server(runtime())).await
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

#[tokio::test]
async fn the_connection_check_answers_with_the_authenticated_name() {
    let site = site().await;
    for query in ["filter[name]=bo & co", "filter%5Bname%5D=bo%20&%20co"] {
        let (status, body) = send(site.get(&format!("/jsonapi/user/user?{query}"))).await;
        assert_eq!((status, &body["data"][0]["attributes"]["name"]), (200, &json!("bo & co")));
    }
}

#[tokio::test]
async fn services_are_the_callers_sorted_by_label_without_locked_inputs() {
    let runtime =
        builder().0.only(|tool| ["demo:form", "erase", "fail", "hold"].contains(&tool.id()));
    let site = Site::orchestration(server(runtime.build().unwrap())).await;
    let (_, services) = send(site.get("/orchestration/services/")).await;
    assert_eq!(column(&services, "id"), ["tool::demo:form", "tool::fail", "tool::hold"]);
    assert_eq!(column(&services[1]["config"], "key"), ["how"]);
    assert_eq!(services[0]["outputs"][10]["type"], "entity:node:article");
    let (_, all) =
        send(site.client.get(site.url("/orchestration/services")).bearer_auth("orchestration-a"))
            .await;
    assert_eq!(all[1]["id"], "tool::erase");
}

#[tokio::test]
async fn each_input_has_the_form_that_the_client_needs() {
    let (_, services) = send(site().await.get("/orchestration/services")).await;
    let config = &services[0]["config"];
    let count = json!({
        "key": "count", "label": "Count", "description": "An input.", "required": false, "type": "integer",
        "editable": true, "default_value": null, "weight": 2, "options": [], "constraints": {"min": 1, "max": 9},
    });
    assert_eq!(config[2], count);
    let types = [
        "boolean",
        "string",
        "integer",
        "float",
        "datetime_iso8601",
        "string",
        "string",
        "list",
        "string",
        "list",
    ];
    assert_eq!(column(config, "type")[..10], types);
    assert_eq!(
        (&config[0]["default_value"], &config[9]["default_value"]),
        (&json!(true), &json!("[\"a\"]"))
    );
    assert_eq!(
        config[1]["options"],
        json!([{"key": "true", "name": "Yes"}, {"key": "false", "name": "No"}])
    );
    let sizes =
        json!([{"key": "small", "name": "Small"}, {"key": "extra_large", "name": "Extra large"}]);
    assert_eq!(column(config, "options")[6..9], [&sizes, &sizes, &json!([])]);
}

#[tokio::test]
async fn a_saved_form_and_raw_values_give_the_same_outputs() {
    let site = site().await;
    let raw = json!({
        "checked": false, "tristate": false, "count": 3, "ratio": 2.0, "at": "2027-01-02T03:04:05.000Z",
        "day": "2027-01-02", "size": "small", "sizes": ["extra_large"], "clearable": null, "words": ["b", "c"],
        "article": "42", "slots": [{"article": "7"}],
    });
    let form = json!({
        "checked": false, "tristate": "false", "count": 3.0, "ratio": 2, "at": "2027-01-02T03:04:05.000Z",
        "day": "2027-01-02", "size": "small", "sizes": "extra_large", "clearable": "null", "words": "[\"b\",\"c\"]",
        "article": "42", "slots": "[{\"article\":7}]",
    });
    for config in [raw.clone(), form] {
        let expected = json!({"message": "a form succeeded.", "outputs": raw});
        assert_eq!(send(site.execute("demo:form", config)).await, (200, expected));
    }
}

#[tokio::test]
async fn what_is_left_alone_overwrites_nothing() {
    let site = site().await;
    for blank in [json!(null), json!("")] {
        let config = json!({"checked": true, "tristate": blank, "size": blank, "sizes": blank});
        let (_, body) = send(site.execute("demo:form", config)).await;
        assert_eq!(body["outputs"], json!({"checked": true, "words": ["a"]}));
    }
}

#[tokio::test]
async fn a_clients_mistake_is_not_a_500() {
    let site = Site::orchestration(
        server(runtime()).with_runner(Runner::new().timeout(Duration::from_millis(50))),
    )
    .await;
    let body =
        |text: &'static str| site.post().header("Content-Type", "application/json").body(text);
    let uuid = json!({"article": "123e4567-e89b-12d3-a456-426614174000"});
    for (request, status, cause) in [
        (body("{"), 400, "EOF"),
        (body(r#"["tool::fail"]"#), 400, "not a JSON object"),
        (body(r#"{"config":{}}"#), 400, "missing field `id`"),
        (site.execute("demo:form", json!([1])), 400, "must be a JSON object"),
        (site.execute("erase", json!({})), 403, "permission"),
        (site.execute("demo:from", json!({})), 404, "did you mean \"demo:form\""),
        (body(r#"{"id":"fail"}"#), 404, "no service"),
        (site.execute("demo:form", uuid), 422, "if that is a label or a UUID, send the id instead"),
        (site.execute("demo:form", json!({"old_field": "x"})), 422, "old_field: unknown name"),
        (site.execute("demo:form", json!({"count": 2.5})), 422, "expected an integer"),
        (site.execute("fail", json!({"how": "failed"})), 422, "Out of paper."),
        (site.execute("fail", json!({"how": "panic"})), 500, "internal error (see "),
        (site.execute("fail", json!({"how": "slow"})), 504, "ran out of time"),
    ] {
        let (got, body) = send(request).await;
        let error = body["error"].as_str().unwrap();
        assert!(
            got == status && error.contains(cause) && !error.contains("SECRET"),
            "{got} {error}"
        );
    }
    let (_, body) = send(site.execute("demo:form", json!({"slots": [{"article": 13}]}))).await;
    assert_eq!(body["violations"][0]["path"], "slots[0].article");
}

#[tokio::test]
async fn other_providers_join_under_their_prefix_and_each_tool_appears_once() {
    let only =
        |ids: &'static [&str]| builder().0.only(|tool| ids.contains(&tool.id())).build().unwrap();
    let server = server(only(&["fail"]));
    let twice = Orchestration::new(&server).provider("tool", only(&["fail"])).unwrap_err();
    assert!(twice.to_string().starts_with("tool::fail is offered twice: at "));

    let connector =
        Orchestration::new(&server).provider("other", only(&["fail", "demo:form"])).unwrap();
    let site = Site::start(server, connector.message_only(true).router()).await;
    let (_, services) = send(site.get("/orchestration/services")).await;
    assert_eq!(column(&services, "id"), ["other::demo:form", "tool::fail"]);
    assert_eq!(
        send(site.post().json(&json!({"id": "other::demo:form"}))).await,
        (200, json!("a form succeeded."))
    );
    assert_eq!(send(site.execute("demo:form", json!({}))).await.0, 404);
}

#[tokio::test]
async fn tools_that_one_function_made_for_two_providers_are_both_listed() {
    let made = |words: &str| {
        let tool = tool::DynamicTool::new("query", words, async |_, _| Ok(tool::Value::Null));
        builder().0.tool(tool).only(|tool| tool.id() == "query").build().unwrap()
    };
    let server = server(made("Ours."));
    let connector = Orchestration::new(&server).provider("other", made("Theirs.")).unwrap();
    let site = Site::start(server, connector.router()).await;
    let (_, services) = send(site.get("/orchestration/services")).await;
    assert_eq!(column(&services, "description"), ["Ours.", "Theirs."]);
}

#[tokio::test]
async fn an_empty_config_as_php_writes_it_is_an_empty_map() {
    let (status, body) = send(site().await.execute("demo:form", json!([]))).await;
    assert_eq!((status, &body["outputs"]), (200, &json!({"checked": true, "words": ["a"]})));
}

/// Has two defaults that are not published.
///
/// # Returns
///
/// Both inputs.
#[tool::tool(operation = "read")]
fn switches(
    #[doc = "Computed."]
    #[input(default = std::process::id() > 0)]
    computed: bool,
    #[doc = "Sensitive."]
    #[input(default = true, sensitive)]
    secret: bool,
) -> Vec<bool> {
    vec![computed, secret]
}

#[tokio::test]
async fn an_untouched_control_keeps_a_default_that_is_not_published() {
    let runtime = builder().0.only(|tool| tool.id() == "switches").build().unwrap();
    let site = Site::orchestration(server(runtime)).await;
    let (_, services) = send(site.get("/orchestration/services")).await;
    // As a checkbox, each input would be sent as `false`. A drop-down is sent as null or "".
    let config = &services[0]["config"];
    assert_eq!(column(config, "type"), ["string", "string"]);
    assert_eq!(column(config, "default_value"), [&Value::Null; 2]);
    for (sent, received) in [(json!(null), true), (json!(""), true), (json!("false"), false)] {
        let config = json!({"computed": sent, "secret": sent});
        let (_, body) = send(site.execute("switches", config)).await;
        assert_eq!(body["outputs"]["result"], json!([received, received]), "{body}");
    }
}

#[tokio::test]
async fn numbers_to_choose_from_are_a_drop_down() {
    let runtime = builder().0.only_tools(&["http.get-page"]).tool(imported()).build().unwrap();
    let site = Site::orchestration(server(runtime)).await;
    let (_, services) = send(site.get("/orchestration/services")).await;
    let retries = &services[0]["config"][0];
    assert_eq!((&retries["key"], &retries["type"]), (&json!("X-Retries"), &json!("integer")));
    assert_eq!(column(&retries["options"], "key"), ["1", "3"]);
    let (_, body) =
        send(site.execute("http.get-page", json!({"X-Retries": "3", "step": ""}))).await;
    assert_eq!(body["message"], r#"{"X-Retries":3}"#);
}
