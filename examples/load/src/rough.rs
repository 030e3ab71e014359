//! Callers who break the rules of HTTP or the server's limits.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::client::Client;
use crate::ledger::Told;
use crate::process::MAX_BODY;
use crate::scenarios::{article, stalling};
use crate::wire::Stop;

/// Leaves in the middle of a request, or before the answer to a write or to a call with progress.
pub fn disconnect(client: &mut Client<'_>) -> Result<(), Stop> {
    let (title, ledger, how) = (client.mark(), client.shared.ledger, client.random.u8(..4));
    let request = match how {
        0 => {
            let arguments = stalling(client)?;
            client.request_with_meta("stall", arguments, r#""progressToken":1,"#)
        }
        1 => client.request("write_late", json!({"text": title})),
        _ => {
            let arguments = article(client, &title)?;
            ledger.note(
                &title,
                client.number,
                if how == 2 { Told::Nothing } else { Told::NotSaved },
            );
            client.request("create_article", arguments)
        }
    };
    let sent = if how == 3 { client.random.usize(1..request.len()) } else { request.len() };
    let mut connection = client.connect()?;
    connection.send(&request.as_bytes()[..sent])?;
    sleep(Duration::from_micros(client.random.u64(..10_000)));
    Ok(())
}

/// Sends a request in pieces, but in time.
pub fn trickle(client: &mut Client<'_>) -> Result<(), Stop> {
    let text = client.mark() + " 東京";
    let request = client.request("echo", json!({"text": text}));
    let mut connection = client.connect()?;
    for piece in request.as_bytes().chunks(client.random.usize(20..60)) {
        sleep(Duration::from_millis(2));
        connection.send(piece)?;
    }
    let answer = client.answer(&mut connection)?;
    if answer.is_busy() { Ok(()) } else { answer.gives("result", text) }
}

/// Stops sending within the head or the body, and waits.
pub fn fall_silent(client: &mut Client<'_>) -> Result<(), Stop> {
    let (request, in_head) = (client.request("myself", "{}"), client.random.bool());
    let mut connection = client.connect()?;
    connection.send(&request.as_bytes()[..if in_head { 40 } else { request.len() - 1 }])?;
    match client.answer(&mut connection) {
        Err(Stop::Closed(_)) if in_head => Ok(()),
        answer => answer?.refuses(408, "did not arrive"),
    }
}

/// Sends too much, with or without saying so in the head.
pub fn oversized(client: &mut Client<'_>) -> Result<(), Stop> {
    let mut request = client.request("echo", format!(r#"{{"text":"{}"}}"#, "x".repeat(MAX_BODY)));
    if client.random.bool() {
        let (head, rest) = request.split_once("Content-Length").expect("a request has one");
        let (_, body) = rest.split_once("\r\n\r\n").expect("a head ends so");
        let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
        request = format!("{head}Transfer-Encoding: chunked\r\n\r\n{chunks}");
    }
    let mut connection = client.connect()?;
    connection.send(request.as_bytes())?;
    client.answer(&mut connection)?.refuses(413, "over the limit")
}

/// Nests just past the limit, or deep enough to overflow the stack of a recursive reader.
pub fn over_nested(client: &mut Client<'_>) -> Result<(), Stop> {
    let depth = if client.random.bool() { 65 } else { 50_000 };
    let arguments = format!(r#"{{"text":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    client.call("echo", arguments)?.fails(400, "nest")
}

pub fn wrong_secret(client: &mut Client<'_>) -> Result<(), Stop> {
    let request = client.request("myself", "{}").replacen("Bearer ", "Bearer x", 1);
    let mut connection = client.connect()?;
    connection.send(request.as_bytes())?;
    client.answer(&mut connection)?.refuses(401, "send a credential")
}
