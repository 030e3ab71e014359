//! Measures `tool` beside rmcp and prints the tables in Markdown. It needs Linux, for `/proc`.
//!
//! Run it with `cargo run --release --manifest-path tool/benches/compare/Cargo.toml`.

mod answer;
mod builds;
mod contestant;
mod generate;
mod load;
mod ours;
mod process;
mod rival;
mod server;
mod shop;
mod tables;
mod usage;
mod workload;

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::contestant::Contestant;
use crate::load::{Load, Transport};
use crate::workload::Workload;

const USAGE: &str = "\
compare [PART].. [WORKLOAD]..
    Prints the tables. Without a part or a workload, it takes them all.
compare load CONTESTANT TRANSPORT WORKLOAD [SECONDS]
    Prints the id of one server's process, for a profiler, and keeps it busy.

PART        a TRANSPORT, memory, build
TRANSPORT   in-process, stdio, http
WORKLOAD    add, order-10, order-5000, rows-100
CONTESTANT  rmcp, async, sync";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["-h" | "--help"] => println!("{USAGE}"),
        ["serve", contestant, transport, control] => {
            server::run(contestant.parse()?, transport.parse()?, control.parse()?)?
        }
        ["load", contestant, transport, workload, rest @ ..] if rest.len() <= 1 => {
            let seconds = rest.first().map_or(Ok(5), |it| it.parse()).context(USAGE)?;
            keep_busy(contestant.parse()?, transport.parse()?, workload, seconds)?
        }
        words => compare(words)?,
    }
    Ok(())
}

fn compare(words: &[&str]) -> Result<()> {
    let (mut parts, mut workloads) = (Vec::new(), Vec::new());
    for &word in words {
        if Workload::NAMES.contains(&word) {
            workloads.push(word);
        } else if matches!(word, "memory" | "build") || word.parse::<Transport>().is_ok() {
            parts.push(word);
        } else {
            bail!("{word:?} is no part or workload\n\n{USAGE}");
        }
    }
    let wants = |part| parts.is_empty() || parts.contains(&part);
    let names = if workloads.is_empty() { &Workload::NAMES[..] } else { &workloads };
    let workloads: Vec<_> = names.iter().copied().map(Workload::named).collect::<Result<_>>()?;

    println!("{}", usage::machine()?);
    let transports: Vec<_> = Transport::ALL.into_iter().filter(|it| wants(it.name())).collect();
    if !transports.is_empty() {
        tables::cpu(&transports, &workloads)?;
    }
    if wants("memory") {
        tables::memory()?;
    }
    if wants("build") {
        tables::builds()?;
    }
    Ok(())
}

fn keep_busy(contestant: Contestant, transport: Transport, name: &str, seconds: u64) -> Result<()> {
    let workload = Workload::named(name)?;
    let mut load = Load::start(contestant, transport, &workload)?;
    println!("{}", load.process_id());
    let micros = load.micros_a_call(Duration::from_secs(seconds))?;
    eprintln!("{micros:.2} µs of CPU a call");
    Ok(())
}
