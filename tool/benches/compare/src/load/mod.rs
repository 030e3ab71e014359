//! Keeps one contestant busy with one workload, and reports the cost of a call.

mod http;
mod in_process;
mod stdio;

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result};

use self::http::Http;
use self::in_process::InProcess;
use self::stdio::Stdio;
use crate::contestant::Contestant;
use crate::workload::Workload;

#[derive(Clone, Copy)]
pub enum Transport {
    InProcess,
    Stdio,
    Http,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::InProcess, Self::Stdio, Self::Http];

    pub fn name(self) -> &'static str {
        match self {
            Self::InProcess => "in-process",
            Self::Stdio => "stdio",
            Self::Http => "http",
        }
    }
}

impl FromStr for Transport {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name);
        found.with_context(|| format!("{name:?} is no transport; see --help"))
    }
}

/// The number of calls that were answered correctly, and the server's CPU time for them.
#[derive(Default)]
struct Sample {
    calls: usize,
    cpu: Duration,
}

trait Driver {
    fn process_id(&self) -> u32;

    /// Makes calls until `time` has passed, and waits for their answers. It makes at least one call.
    fn run(&mut self, time: Duration) -> Result<Sample>;
}

pub struct Load<'a>(Box<dyn Driver + 'a>);

impl<'a> Load<'a> {
    /// Starts a server and warms it up.
    pub fn start(who: Contestant, transport: Transport, workload: &'a Workload) -> Result<Self> {
        let mut driver: Box<dyn Driver> = match transport {
            Transport::InProcess => Box::new(InProcess::start(who, workload)?),
            Transport::Stdio => Box::new(Stdio::start(who, workload)?),
            Transport::Http => Box::new(Http::start(who, workload)?),
        };
        let warmed = driver.run(Duration::from_millis(50));
        warmed
            .with_context(|| format!("{}, {}, {}", who.name(), transport.name(), workload.name))?;
        Ok(Self(driver))
    }

    pub fn process_id(&self) -> u32 {
        self.0.process_id()
    }

    pub fn micros_a_call(&mut self, time: Duration) -> Result<f64> {
        let Sample { calls, cpu } = self.0.run(time)?;
        Ok(cpu.as_secs_f64() * 1e6 / calls as f64)
    }
}
