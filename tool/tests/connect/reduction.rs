use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};
use tool::invoker::{AI_AGENTS, MCP};
use tool::{Caller, ErrorKind, Invoker, Runtime};

use crate::fixture::{builder, runtime};

fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

/// The text for a model, and the compact JSON.
async fn reduce(runtime: &Runtime, data: &Value) -> (String, String) {
    let call = runtime.call_as("mirror", AI_AGENTS).input("data", data);
    let outcome = call.execute().await.unwrap();
    (outcome.text(), outcome.json().to_owned())
}

fn unpaged() -> Runtime {
    builder().0.invoker(Invoker::ai_agents().with_budget(u32::MAX)).build().unwrap()
}

fn customers(count: u32) -> Value {
    let row = |id| json!({"id": id, "name": format!("Customer {id}"), "score": f64::from(id) * 1.25, "active": id % 3 != 0, "plan": "basic"});
    (0..count).map(row).collect()
}

#[tokio::test]
async fn uniform_rows_become_a_table_that_quotes_what_could_be_misread() {
    let cells = ["plain words", "a,b", "12", "true", "", " pad", "line\nbreak", "-x", "é", "k: v"];
    let rows: Value = cells.iter().map(|cell| json!({"a": cell, "b": null, "c d": 1.5})).collect();
    let (text, _) = reduce(&runtime(), &json!({"odd": [1, {"x": 2}], "rows": rows})).await;
    let expected = r#"result:
 odd: [1,{"x":2}]
 rows[10]{a,b,"c d"}:
  plain words,null,1.5
  "a,b",null,1.5
  "12",null,1.5
  "true",null,1.5
  "",null,1.5
  " pad",null,1.5
  "line\nbreak",null,1.5
  "-x",null,1.5
  é,null,1.5
  "k: v",null,1.5"#;
    assert_eq!(text, expected);
}

#[tokio::test]
async fn a_table_saves_over_a_third() {
    let (text, json) = reduce(&unpaged(), &customers(100)).await;
    println!("100 customers: {} tokens, as JSON {}", tokens(&text), tokens(&json));
    assert!(tokens(&text) * 100 <= tokens(&json) * 65);
}

#[tokio::test]
async fn nothing_takes_more_tokens_than_compact_json() {
    let runtime = unpaged();
    let cells = [
        json!(7),
        json!(-0.5),
        json!("word"),
        json!("a, b"),
        json!(""),
        json!(null),
        json!("日本語"),
        json!("2027"),
        json!([1]),
        json!("."),
    ];
    let (mut tables, mut cases) = (0, 0);
    for cell in &cells {
        for (rows, columns) in
            (1..=12).chain([40]).flat_map(|rows| (1..=4).map(move |it| (rows, it)))
        {
            let row: Value =
                ["a", "id", "x y", "b"][..columns].iter().map(|key| (*key, cell.clone())).collect();
            let table = Value::Array(vec![row; rows]);
            let siblings = (0..6).map(|at| (format!("k{at}"), cell.clone()));
            let beside: Value = siblings.chain([("t".into(), table.clone())]).collect();
            for data in [json!({"a": {"b": {"c": table}}}), json!([table, 1]), beside, table] {
                let (text, json) = reduce(&runtime, &data).await;
                assert!(tokens(&text) <= tokens(&json), "{text}\n{json}");
                (tables, cases) = (tables + usize::from(text != json), cases + 1);
            }
        }
    }
    assert!(tables > cases / 5, "{tables} of {cases}");
}

/// Each page without its last line, which says how to go on.
async fn pages(runtime: &Runtime, data: &Value) -> Vec<String> {
    let (mut text, mut pages) = (reduce(runtime, data).await.0, Vec::new());
    loop {
        let (page, footer) = text.rsplit_once('\n').unwrap();
        pages.push(page.to_owned());
        assert!(footer.starts_with(&format!("[Page {} of ", pages.len())), "{footer}");
        let Some((_, cursor)) = footer.trim_end_matches(']').split_once("with the cursor ") else {
            return pages;
        };
        let more = runtime.call_as("read_more", AI_AGENTS).input("cursor", cursor);
        let foreign = more.clone().caller(Caller::new("other")).execute().await;
        assert_eq!(foreign.unwrap_err().kind(), ErrorKind::InvalidInput);
        text = more.execute().await.unwrap().text();
    }
}

#[tokio::test]
async fn a_long_result_is_served_in_pages_of_about_the_budget_and_runs_once() {
    let irregular =
        (0..3000).map(|at| json!({format!("k{}", at % 7): [at, {"note": "Seen, and filed."}]}));
    let scrambled = (0..6000_u64).map(|at| format!("{:x}", at.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let prose = "The council approved the harbour budget on Tuesday, after a long debate.\n";
    for (data, ending) in [
        (customers(3000), "\n"),
        (irregular.collect(), "]},"),
        (prose.repeat(2000).into(), "\\n"),
        ("Совет утвердил бюджет порта. 議会は火曜日に予算を承認した。".repeat(1500).into(), " "),
        (scrambled.clone().collect::<String>().replace(char::is_numeric, "t").into(), ""),
        (scrambled.collect::<String>().into(), ""),
    ] {
        let (builder, control) = builder();
        let pages = pages(&builder.build().unwrap(), &data).await;
        assert_eq!(control.writes.load(SeqCst), 1);
        assert_eq!(pages.concat(), reduce(&unpaged(), &data).await.0);
        println!("a page of {:.30}: {} tokens", pages[0], tokens(&pages[0]));
        for page in &pages[..pages.len() - 1] {
            assert!((5500..9500).contains(&tokens(page)), "{} in {page:.80}", tokens(page));
            assert!(page.ends_with(ending));
        }
    }
}

#[tokio::test]
async fn read_more_exists_for_reducing_invokers_only_whatever_is_filtered() {
    let runtime = builder().0.only(|tool| tool.id() == "mirror").build().unwrap();
    for (invoker, expected) in [(AI_AGENTS, &["mirror", "read_more"][..]), (MCP, &["mirror"])] {
        let catalog = runtime.catalog(invoker, &Caller::anonymous()).await.unwrap();
        assert_eq!(catalog.iter().map(|tool| tool.id()).collect::<Vec<_>>(), expected);
    }
    let unknown = runtime.call_as("read_more", MCP).execute().await.unwrap_err();
    assert_eq!(unknown.to_string(), r#"no tool "read_more""#);
}
