use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::newsroom::Newsroom;

#[tokio::test]
async fn callers_are_the_users_table_and_a_key_opens_one_connector() {
    let newsroom = Newsroom::new();
    let (replaced, city, for_mcp) = (
        newsroom.key(3, "orchestration"),
        newsroom.key(3, "orchestration"),
        newsroom.key(3, "mcp"),
    );
    let serving = newsroom.serve(&["orchestration", "--message-only"]);
    let execute = async |login: &str, key: &str, service: &str, config: Value| {
        let request =
            reqwest::Client::new().post(format!("{}/orchestration/service/execute", serving.url));
        let request =
            request.basic_auth(login, Some(key)).json(&json!({"id": service, "config": config}));
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap())
    };
    for (login, key) in [("city", &replaced), ("city", &for_mcp), ("chief", &city)] {
        assert_eq!(execute(login, key, "tool::statistics", json!({})).await.0, 401);
    }
    let tag =
        |nodes| execute("city", &city, "tool::tag_nodes", json!({"nodes": nodes, "tags": "new"}));
    assert_eq!(tag("[1, \"5\"]").await, (200, json!("Tag nodes succeeded.")));
    assert_eq!(tag("[2]").await.0, 422);
    assert_eq!(
        execute("city", &city, "tool::publish_article", json!({"article": "1"})).await.0,
        403
    );
    assert!(!serving.banner.contains("is not set"));
}

#[test]
fn no_auth_is_refused_off_loopback() {
    let ran = Newsroom::new().run("serve --no-auth --listen 0.0.0.0:0");
    assert_eq!((ran.code, ran.stderr.as_str()), (2, "error: --no-auth is refused off loopback\n"));
}

#[test]
fn a_flag_that_could_not_be_honoured_is_bad_usage() {
    let newsroom = Newsroom::new();
    for flag in ["--allow-origin *", "--allow-origin example.org", "--max-depth 200", "--store x"] {
        assert_eq!(newsroom.run(&format!("serve {flag}")).code, 2, "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn sigterm_ends_the_server_cleanly() {
    let newsroom = Newsroom::new();
    let mut serving = newsroom.serve(&[]);
    let kill = format!("kill -TERM {}", serving.child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(serving.child.wait().unwrap().code(), Some(0));
}

/// After a change that is meant, renew the snapshot with `newsroom catalog`.
#[tokio::test]
async fn no_saved_flow_is_broken() {
    use newsroom_subscribers as _;

    let newsroom = Newsroom::new();
    let db = newsroom_desk::Db::open(&newsroom.0.path().join("test.db")).unwrap();
    let runtime = newsroom_desk::runtime(&db).unwrap();
    let changes =
        tool::catalog::changes(&runtime, include_str!("../../catalog.json")).await.unwrap();
    assert!(!changes.iter().any(|change| change.is_breaking()), "{changes:#?}");
}

#[test]
fn a_check_exits_1_on_a_breaking_change_only() {
    let newsroom = Newsroom::new();
    let check = |old: &str, new: &str| {
        let snapshot = newsroom.run("catalog").stdout.replace(old, new).replace('\n', "\r\n");
        let ran = newsroom.pipe("catalog --check -", format!("\u{feff}{snapshot}").as_bytes());
        (ran.code, ran.stdout)
    };
    assert_eq!(
        check("What to delete.", "Gone."),
        (0, "safe: tool delete_node: input node: description changed\n".into())
    );
    let (code, report) = check("\"delete_node\"", "\"erase\"");
    assert_eq!((code, report.lines().next().unwrap()), (1, "breaking: tool erase was removed"));
    assert_eq!(check("\"format\": 2", "\"format\": 3").0, 2);
}

/// Runs the page's `sh` blocks. Their comments are what they must print.
#[test]
#[ignore = "needs bash, curl and jq"]
fn the_manuals_examples_print_what_it_says() {
    let page = include_str!("../../../../docs/orchestration.md");
    let script: String =
        page.split("```sh\n").skip(1).filter_map(|block| block.split("```").next()).collect();
    let expected: Vec<_> = script.lines().filter_map(|line| line.strip_prefix("# ")).collect();
    assert!(expected.len() > 5);

    let newsroom = Newsroom::new();
    let serving = newsroom.serve(&["orchestration"]);
    let binaries = Path::new(env!("CARGO_BIN_EXE_newsroom")).parent().unwrap().display();
    let output = Command::new("bash")
        .args(["-euo", "pipefail", "-c", &script])
        .current_dir(&newsroom.0)
        .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()))
        .env("NEWSROOM_DB", "test.db")
        .env("URL", &serving.url)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), expected);
}
