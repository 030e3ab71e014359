//! The newsroom's own rules, and its subscribers.

use serde_json::json;

use crate::newsroom::Newsroom;

#[test]
fn the_subscribers_work_for_agents_only() {
    let newsroom = Newsroom::new();
    let whole = newsroom.outputs("latest_article author=3 --invoker cli");
    let short = newsroom.json("run latest_article author=City@example.org --invoker ai_agents");
    assert_eq!(short["outputs"]["title"], whole["title"]);
    let (body, whole) =
        (short["outputs"]["body"].as_str().unwrap(), whole["body"].as_str().unwrap());
    assert!(body.len() < whole.len() && whole.starts_with(body.strip_suffix('…').unwrap()));
    assert_eq!(short["hints"], json!(["The body is shortened; full_text gives all of it."]));
    assert_eq!(
        newsroom.json("run latest_article author=city@example.org")["kind"],
        "invalid_input"
    );

    let trail = newsroom.outputs("audit_trail --grant administer");
    let trail: Vec<_> = trail["result"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["invoker"], it["ending"]]))
        .collect();
    assert_eq!(json!(trail), json!([["cli", "invalid_input"], ["ai_agents", "ok"], ["cli", "ok"]]));
}

#[test]
fn an_unpublished_article_is_its_authors_until_it_is_published() {
    let newsroom = Newsroom::new();
    let create = "create_article --grant write title=Zeppelin body=Sighted author=3 --as";
    assert_eq!(newsroom.json(&format!("run {create} culture"))["violations"][0]["path"], "author");
    assert_eq!(newsroom.outputs(&format!("{create} city"))["article"], "304");

    let sees = |caller: &str| {
        let found =
            newsroom.outputs(&format!("search_nodes words=zeppelin {caller}"))["total"] == 1;
        assert_eq!(newsroom.json(&format!("run read_node node=304 {caller}"))["success"], found);
        found
    };
    assert!(sees("--as city") && sees("--grant edit_any") && !sees("--as culture"));
    assert_eq!(
        newsroom.run("run publish_article article=304 --grant publish --as culture").code,
        1
    );
    newsroom.outputs("publish_article article=304 --grant publish --as city");
    assert!(sees("--as culture"));
    newsroom.outputs("delete_node node=304 --grant delete --as city --yes");
    assert!(!sees("--as city"));
}

#[test]
fn tagging_is_all_or_nothing_and_a_page_is_no_article() {
    let newsroom = Newsroom::new();
    let refused = newsroom.json("run tag_nodes --as city --grant write nodes=[1,2] tags=new");
    assert_eq!(refused["violations"][0]["path"], "nodes[1]");
    assert_eq!(newsroom.outputs("search_nodes tag=new")["total"], 0);
    assert_eq!(
        newsroom.outputs("tag_nodes --as city --grant write nodes=1 nodes=5 tags=new")["result"],
        2
    );
    assert_eq!(newsroom.json("run publish_article article=301 --grant *")["kind"], "invalid_input");
}

#[test]
fn search_pages_and_treats_words_as_text() {
    let newsroom = Newsroom::new();
    let first = newsroom.outputs("search_nodes words=Café per_page=20 --grant edit_any");
    let last = newsroom.outputs("search_nodes words=\"cafe*( per_page=20 page=2 --grant edit_any");
    assert_eq!((&first["total"], &first["next_page"]), (&json!(30), &json!(2)));
    assert_eq!((last["nodes"].as_array().unwrap().len(), last.get("next_page")), (10, None));
    assert_eq!(newsroom.outputs("statistics --grant edit_any")["articles"], 300);
}
