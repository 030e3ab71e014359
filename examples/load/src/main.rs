//! Faults under load: `cargo run --release -p load [CALLS]`, a million by default.
//!
//! The program starts a copy of itself as a server on loopback, with the newsroom's tools and some
//! faulty ones, and has many callers use and misuse it. It exits 1 unless every request got the
//! right answer or a clear refusal, no caller saw another's data, the server's memory stayed flat,
//! and each acknowledged write is in the database once, though SIGTERM came in mid-load.
//!
//! It reads the server's memory from `/proc`, and so needs Linux.

mod client;
mod drive;
mod ledger;
mod process;
mod report;
mod rough;
mod scenarios;
mod server;
mod tools;
mod wire;

use std::process::ExitCode;

fn main() -> tool::Result<ExitCode> {
    let calls = match std::env::args().nth(1).as_deref() {
        Some("serve") => return server::main(),
        Some(calls) => calls.parse().ok().filter(|calls| *calls >= 1000),
        None => Some(1_000_000),
    };
    let Some(calls) = calls else {
        eprintln!("usage: load [CALLS], where CALLS is at least 1000");
        return Ok(ExitCode::from(2));
    };
    Ok(drive::run(calls)?.print())
}
