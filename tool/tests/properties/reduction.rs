//! Reduced text holds the same data in no more tokens.

use std::iter::Peekable;
use std::str::Split;

use serde_json::{Map, Value as Json, json};
use tool::invoker::AI_AGENTS;
use tool::{Invoker, OutputDefinition, Runtime, Value};

use crate::fixture::give;
use crate::harness::{Tape, check};

const KEYS: [&str; 8] = ["id", "name", "created_at", "a b", "", "x:y", "1", "é\"[2]{"];

/// Most are what a reader could take for syntax, or for another type.
fn cell(tape: &mut Tape) -> Json {
    let whole =
        json!([0, -7, 1.5, 1e21, 2.0, u64::MAX, true, null, "", "null", "true", "1e3", "05"]);
    let parts =
        ["word", "Ferry", " ", "12", ",", ": ", "\"", "\\", "\n", "-", "[", "}", "日本", "😀"];
    let rare = ["\t", "\r", "\u{8}", "\u{a0}", "\u{2028}", "#", ".", "'", "https://a.org/b"];
    match tape.below(8) {
        0..3 => tape.pick(whole.as_array().unwrap()),
        3..7 => (0..=tape.below(3)).map(|_| tape.pick(&parts)).collect::<String>().into(),
        _ => [tape.pick(&rare), tape.pick(&parts), tape.pick(&rare)].concat().into(),
    }
}

fn keys(tape: &mut Tape) -> Vec<&'static str> {
    KEYS.into_iter().cycle().skip(tape.below(8)).take(1 + tape.below(4)).collect()
}

fn data(tape: &mut Tape, depth: u8) -> Json {
    match tape.below(if depth == 0 { 5 } else { 8 }) {
        0 => cell(tape),
        1 => (0..tape.below(4)).map(|_| cell(tape)).collect(),
        2..5 => {
            let (columns, count) = (keys(tape), tape.below(24));
            let row = |_| columns.iter().map(|key| (*key, cell(tape))).collect::<Json>();
            let mut rows: Vec<_> = (0..count).map(row).collect();
            if tape.one_in(6) {
                rows.push(tape.pick(&[json!({}), json!({columns[0]: [1]}), json!(1)]));
            }
            rows.into()
        }
        _ => keys(tape).into_iter().map(|key| (key, data(tape, depth - 1))).collect(),
    }
}

/// Takes a JSON string off the front of `text`, or else a bare one up to any of `ends`.
fn take_text(text: &mut &str, ends: &[char]) -> (String, bool) {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter();
        let string = strings.next().unwrap().unwrap();
        *text = &text[strings.byte_offset()..];
        return (string, true);
    }
    let bare;
    (bare, *text) = text.split_at(text.find(ends).unwrap_or(text.len()));
    (bare.trim().to_owned(), false)
}

fn take_cell(text: &mut &str) -> Json {
    match take_text(text, &[',']) {
        (bare, false) => bare.parse().unwrap_or(Json::String(bare)),
        (quoted, true) => Json::String(quoted),
    }
}

fn separated<T>(mut text: &str, take: impl Fn(&mut &str) -> T) -> Vec<T> {
    let mut items = vec![take(&mut text)];
    while let Some(rest) = text.strip_prefix(',') {
        text = rest;
        items.push(take(&mut text));
    }
    assert_eq!(text, "");
    items
}

fn block(lines: &mut Peekable<Split<'_, char>>, depth: usize) -> Json {
    let (mut map, margin) = (Map::new(), " ".repeat(depth));
    while let Some(line) = lines.next_if(|line| line.starts_with(&margin)) {
        let mut rest = &line[depth..];
        let (key, _) = take_text(&mut rest, &[':', '[']);
        let value = match rest.strip_prefix(": ") {
            Some(json) if json.starts_with(['[', '{']) => json.parse().unwrap(),
            Some(mut cell) => take_cell(&mut cell),
            None if rest == ":" => block(lines, depth + 1),
            None => {
                let (count, columns) = rest[1..].split_once("]{").unwrap();
                let columns = columns.strip_suffix("}:").unwrap();
                let columns = separated(columns, |text| take_text(text, &[',']).0);
                let row = |line: &str| {
                    let cells = separated(&line[depth + 1..], take_cell);
                    assert_eq!(cells.len(), columns.len(), "{line}");
                    columns.iter().zip(cells).collect::<Json>()
                };
                lines.take(count.parse().unwrap()).map(row).collect()
            }
        };
        assert_eq!(map.insert(key, value), None);
    }
    map.into()
}

/// Each page of the result, as a model would ask for them.
async fn pages(runtime: &Runtime) -> Vec<String> {
    let mut text = runtime.call_as("give", AI_AGENTS).execute().await.unwrap().text();
    let mut pages = Vec::new();
    while let Some((page, footer)) = text.rsplit_once("\n[Page ") {
        pages.push(page.to_owned());
        let Some((_, cursor)) = footer.split_once("with the cursor ") else { return pages };
        let call = runtime.call_as("read_more", AI_AGENTS);
        text = call.input("cursor", cursor.trim_end_matches(']')).execute().await.unwrap().text();
    }
    assert!(pages.is_empty(), "a further page has no footer: {text}");
    vec![text]
}

#[test]
fn reduced_text_with_its_pages_decodes_to_the_same_data_in_no_more_tokens() {
    let tokens = |text: &str| tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len();
    let tally = check(300, async |tape, tally| {
        let names = &["result", "next"][..1 + tape.below(2)];
        let budget = tape.pick(&[8000, 100, 250]);
        let data: Json = names.iter().map(|name| (*name, data(tape, 2))).collect();
        let outputs = names.iter().map(|name| OutputDefinition::new::<Json>(name, "Data."));
        let builder = Runtime::builder().invoker(Invoker::ai_agents().with_budget(budget));
        let runtime = builder.tool(give(outputs, Value::from(&data))).build().unwrap();

        let pages = pages(&runtime).await;
        let text = pages.concat();
        let is_json = text.starts_with('{');
        let decoded = if is_json {
            text.parse().unwrap()
        } else {
            block(&mut text.split('\n').peekable(), 0)
        };
        assert_eq!(decoded, data, "{text}");
        let json = runtime.call("give").execute().await.unwrap().json().to_owned();
        let (reduced, compact) = (tokens(&text), tokens(&json));
        assert!(reduced <= compact, "{reduced} tokens for {compact}:\n{text}\n{json}");
        tally.count(match (is_json, pages.len()) {
            (true, 1) => "JSON",
            (true, _) => "JSON in pages",
            (false, 1) => "tables",
            (false, _) => "tables in pages",
        });
    });
    tally.reached(15, &["JSON", "JSON in pages", "tables", "tables in pages"]);
}
