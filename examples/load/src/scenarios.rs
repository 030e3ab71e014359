//! Well-formed calls, each with the answer that it must get.

use std::sync::MutexGuard;

use serde_json::{Value, json};

use crate::client::{Client, Given, Protocol};
use crate::ledger::Told;
use crate::server::CALLERS;
use crate::wire::Stop;

fn given<'a>(client: &Client<'a>, caller: usize) -> MutexGuard<'a, Given> {
    client.shared.given[caller % CALLERS].lock().unwrap()
}

fn use_mcp(client: &mut Client<'_>) {
    client.protocol = if client.random.bool() { Protocol::Mcp2025 } else { Protocol::Mcp2026 };
}

pub fn plain(client: &mut Client<'_>) -> Result<(), Stop> {
    let (text, words) = (format!("{} ö 東京 ", client.mark()), client.random.usize(1..20));
    client.call("echo", json!({"text": text}))?.gives("result", text.as_str())?;
    client.call("reading_time", json!({"text": text.repeat(words)}))?.gives("words", words * 3)
}

pub fn mistaken(client: &mut Client<'_>) -> Result<(), Stop> {
    match client.random.u8(..3) {
        0 => client.call("search_nodes", r#"{"per_page":0}"#)?.fails(422, "expected 1 to 1000"),
        1 => client.call("ecko", "{}")?.fails(404, "no tool"),
        _ => client.call("publish_article", r#"{"article":"1"}"#)?.fails(403, "permission"),
    }
}

/// The arguments of `create_article`.
pub fn article(client: &mut Client<'_>, title: &str) -> Result<Value, Stop> {
    let author = client.call("myself", "{}")?.output("result")?;
    Ok(json!({"title": title, "body": "Text.", "author": author}))
}

pub fn write(client: &mut Client<'_>) -> Result<(), Stop> {
    let (title, ledger) = (client.mark(), client.shared.ledger);
    let mut call = ("create_article", article(client, &title)?);
    if client.protocol != Protocol::Orchestration && client.random.bool() {
        let draft = json!({"title": title, "author": call.1["author"]});
        let draft = client.call("draft_article", draft)?.output("draft")?;
        call = ("save_draft", json!({"draft": draft}));
    }
    ledger.note(&title, client.number, Told::NotSaved);
    let node = client.call(call.0, call.1)?.output("article")?;
    ledger.note(&title, client.number, Told::Saved);
    if client.protocol == Protocol::Orchestration {
        given(client, client.number).article = Some(node.clone());
    }
    client.call("read_node", json!({"node": node}))?.gives("title", title)
}

fn memo(client: &mut Client<'_>, text: &str) -> Result<Value, Stop> {
    Ok(json!({"memo": client.call("make_memo", json!({"text": text}))?.output("result")?}))
}

pub fn handle(client: &mut Client<'_>) -> Result<(), Stop> {
    use_mcp(client);
    let text = client.mark();
    let memo = memo(client, &text)?;
    given(client, client.number).handle = Some(memo.clone());
    client.call("read_memo", memo)?.gives("result", text)
}

pub fn pages(client: &mut Client<'_>) -> Result<(), Stop> {
    use_mcp(client);
    let text = client.mark() + " ";
    let mut answer = client.call("repeat", json!({"text": text, "times": 30}))?;
    let mut whole = String::new();
    for _ in 0..10 {
        let (page, footer) =
            answer.text.rsplit_once("\n[Page ").ok_or_else(|| answer.wrong("a page"))?;
        whole += page;
        let Some((_, cursor)) = footer.trim_end_matches(']').split_once("the cursor ") else {
            break;
        };
        given(client, client.number).cursor = Some(cursor.to_owned());
        answer = client.call("read_more", json!({"cursor": cursor}))?;
    }
    let is_whole = whole == text.repeat(30);
    is_whole.then_some(()).ok_or_else(|| Stop::Wrong(format!("the pages make {whole}")))
}

/// Tries what the next caller was given last.
pub fn trespass(client: &mut Client<'_>) -> Result<(), Stop> {
    let Given { article, handle, cursor } = given(client, client.number + 1).clone();
    use_mcp(client);
    if let Some(memo) = handle {
        client.call("read_memo", memo)?.fails(422, "handle")?;
    }
    if let Some(cursor) = cursor {
        client.call("read_more", json!({"cursor": cursor}))?.fails(422, "not a current cursor")?;
    }
    client.protocol = Protocol::Orchestration;
    // Until the neighbour has written one, the newsroom's first unpublished article will do.
    let node = article.unwrap_or(json!("7"));
    client.call("read_node", json!({"node": node}))?.fails(422, "found no node")
}

pub fn panic(client: &mut Client<'_>) -> Result<(), Stop> {
    let places = ["sync", "async", "before", "after", "finished", "loader"];
    let place = places[client.random.usize(..places.len())];
    let text = format!("{place} {}", client.mark());
    let (tool, arguments) = match place {
        "loader" => ("read_memo", memo(client, &text)?),
        "sync" => ("repeat", json!({"text": text})),
        _ => ("echo", json!({"text": text})),
    };
    let answer = client.call(tool, arguments)?;
    // `Finished` only watches, so its failure is not the call's.
    if place == "finished" {
        answer.gives("result", text)
    } else {
        answer.fails(500, "internal error")
    }
}

/// The arguments of `stall`, with which either the tool or its loader never ends.
pub fn stalling(client: &mut Client<'_>) -> Result<Value, Stop> {
    let text = format!("{}{}", if client.random.bool() { "stuck " } else { "" }, client.mark());
    memo(client, &text)
}

pub fn time_out(client: &mut Client<'_>) -> Result<(), Stop> {
    let arguments = stalling(client)?;
    let answer = client.call("stall", arguments)?;
    answer.fails(504, "ran out of time").or_else(|_| answer.fails(504, "took more than"))
}

pub fn late_write(client: &mut Client<'_>) -> Result<(), Stop> {
    let text = client.mark();
    let answer = client.call("write_late", json!({"text": text}))?;
    // On a busy machine, the deadline may pass before the tool starts, or be noticed after it ends.
    if answer.fails(504, "ran out of time").is_ok() {
        client.shared.ledger.note(&text, client.number, Told::NotSaved);
        return Ok(());
    }
    if answer.is_success { Ok(()) } else { answer.fails(504, "it may still complete") }
}
