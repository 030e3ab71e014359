//! Takes the measurements for each table, and prints them beside the goals.

use std::time::Duration;

use anyhow::Result;

use crate::builds::{self, MANY_TOOLS, Seconds};
use crate::contestant::Contestant;
use crate::generate::Framework;
use crate::load::{Load, Transport};
use crate::usage;
use crate::workload::Workload;

const CPU_ROUNDS: usize = 7;
const CPU_TURN: Duration = Duration::from_millis(200);
const MEMORY_ROUNDS: usize = 3;
const MEMORY_TURN: Duration = Duration::from_secs(1);

pub fn cpu(transports: &[Transport], workloads: &[Workload]) -> Result<()> {
    head(&["µs of server CPU a call", "rmcp", "async", "ratio", "goal", "sync", "ratio"]);
    for &transport in transports {
        let (title, goal) = match transport {
            Transport::InProcess => ("in process", 2.0),
            Transport::Stdio => ("stdio", 3.0),
            Transport::Http => ("HTTP", 2.5),
        };
        for workload in workloads {
            let start = |contestant| Load::start(contestant, transport, workload);
            let mut loads = Contestant::ALL.into_iter().map(start).collect::<Result<Vec<_>>>()?;
            let micros = medians(CPU_ROUNDS, |at| loads[at].micros_a_call(CPU_TURN))?;
            contest(&format!("{title}: {}", workload.name), micros, goal);
        }
    }
    Ok(())
}

pub fn memory() -> Result<()> {
    head(&["Peak memory, MB", "rmcp", "async", "ratio", "goal", "sync", "ratio"]);
    let workload = Workload::named("order-5000")?;
    // A process's peak memory never falls, so each measurement uses a new process.
    let peaks = medians(MEMORY_ROUNDS, |at| {
        let mut load = Load::start(Contestant::ALL[at], Transport::Http, &workload)?;
        load.micros_a_call(MEMORY_TURN)?;
        usage::peak_megabytes(load.process_id())
    })?;
    contest(&format!("HTTP: {}", workload.name), peaks, 4.0);
    Ok(())
}

pub fn builds() -> Result<()> {
    head(&["Build and size", "rmcp", "tool", "ratio", "goal"]);
    let (ours, rmcp) = (builds::measure(Framework::Ours)?, builds::measure(Framework::Rmcp)?);
    let times = |title: &str, rmcp: Seconds, ours: Seconds, goal| {
        println!("| {title}, CPU s | {} |", against(rmcp.cpu, ours.cpu, goal));
        println!("| {title}, wall s | {} |", against(rmcp.wall, ours.wall, goal));
    };
    times(&format!("{MANY_TOOLS} tools: cold check"), rmcp.cold_check, ours.cold_check, 3.0);
    times(&format!("{MANY_TOOLS} tools: cold debug build"), rmcp.cold_build, ours.cold_build, 3.0);
    times("One tool: clean debug build", rmcp.clean_build, ours.clean_build, 2.0);
    let ratio = verdict(rmcp.crates as f64 / ours.crates as f64, 2.0);
    println!("| One tool: crates | {} | {} | {ratio} |", rmcp.crates, ours.crates);
    let (crates, most) = (builds::featureless_crates()?, 24);
    println!("| No features: crates | | {crates} | | {most} at most, {} |", met(crates <= most));
    Ok(())
}

/// The contestants take turns, and each round starts with a different one, so that noise affects
/// them all equally.
fn medians(rounds: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<[f64; 3]> {
    let mut samples = Contestant::ALL.map(|_| Vec::new());
    for round in 0..rounds {
        for turn in 0..samples.len() {
            let at = (round + turn) % samples.len();
            samples[at].push(measure(at)?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }))
}

fn head(columns: &[&str]) {
    println!("\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

fn contest(title: &str, [rmcp, ours, sync]: [f64; 3], goal: f64) {
    println!(
        "| {title} | {} | {} | {:.2}x |",
        against(rmcp, ours, goal),
        figure(sync),
        rmcp / sync
    );
}

fn against(rmcp: f64, ours: f64, goal: f64) -> String {
    format!("{} | {} | {}", figure(rmcp), figure(ours), verdict(rmcp / ours, goal))
}

fn verdict(ratio: f64, goal: f64) -> String {
    format!("{ratio:.2}x | {goal}x, {}", met(ratio >= goal))
}

fn met(is_met: bool) -> &'static str {
    if is_met { "met" } else { "missed" }
}

/// Formats a number to about three significant digits.
fn figure(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
