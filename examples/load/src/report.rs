//! The figures, and the verdict.

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Duration;

use crate::ledger::Audit;
use crate::server::CALLERS;

/// How far memory may rise after the warm-up, in MiB. In a full run, that is 10 bytes a call.
const GROWTH: f64 = 8.0;

pub type Tally = HashMap<&'static str, Count>;

#[derive(Default)]
pub struct Count {
    runs: u64,
    violations: Vec<String>,
}

impl Count {
    pub fn add(&mut self, violation: Option<String>) {
        self.runs += 1;
        self.violations.extend(violation);
    }
}

/// One server's life.
pub struct Round {
    /// Without those that were turned away.
    pub calls: u64,
    pub turned_away: u64,
    pub elapsed: Duration,
    /// In MiB, after each fifth of the calls. The first fifth is the warm-up.
    pub memory: Vec<f64>,
    pub complaints: Vec<String>,
}

pub struct Report {
    pub scenarios: Vec<&'static str>,
    pub tally: Tally,
    pub main: Round,
    pub restarts: Vec<Round>,
    pub audit: Audit,
}

impl Report {
    pub fn print(mut self) -> ExitCode {
        let mut total = 0;
        let mut blame = |subject: &str, violations: &[String]| {
            violations.iter().take(3).for_each(|violation| eprintln!("{subject}: {violation}"));
            total += violations.len();
        };
        println!("{:22}{:>9}{:>7}", "scenario", "runs", "wrong");
        for name in self.scenarios {
            let Count { runs, mut violations } = self.tally.remove(name).unwrap_or_default();
            violations.extend((runs == 0).then(|| "it never ran".to_owned()));
            println!("{name:22}{runs:>9}{:>7}", violations.len());
            blame(name, &violations);
        }

        let Round { calls, turned_away, elapsed, memory, .. } = &self.main;
        let seconds = elapsed.as_secs_f64();
        println!("\ncalls: {calls} from {CALLERS} callers in {seconds:.1} s");
        println!("turned away as busy: {turned_away} more");
        println!("server's MiB after each fifth: {memory:.1?}");
        if let [warm, .., end] = memory[..]
            && end > warm + GROWTH
        {
            blame("memory", &[format!("it grew from {warm:.1} to {end:.1} MiB")]);
        }

        let Audit { acknowledged, unacknowledged, late, violations } = self.audit;
        println!("writes: {acknowledged} acknowledged, {unacknowledged} not, {late} past deadline");
        blame("database", &violations);
        println!("SIGTERMs in mid-load: {}", 1 + self.restarts.len());
        for round in self.restarts.iter().chain([&self.main]) {
            blame("server", &round.complaints);
        }
        println!("violations: {total}");
        ExitCode::from(u8::from(total > 0))
    }
}
