//! Pipelined calls on a server's standard streams.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::{Driver, Sample, Transport};
use crate::answer::Checker;
use crate::contestant::Contestant;
use crate::process::Process;
use crate::workload::{Request, Workload};

/// Requests are sent in bursts of a fixed size, so that the number that the server gets in one read
/// does not depend on the scheduler.
const MOST_IN_A_BURST: usize = 32;
const BURSTS_IN_FLIGHT: usize = 4;

pub struct Stdio {
    process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    request: Request,
    burst: u64,
    next_id: u64,
    checker: Checker,
}

impl Stdio {
    pub fn start(contestant: Contestant, workload: &Workload) -> Result<Self> {
        let mut process = Process::start(contestant, Transport::Stdio)?;
        let output = process.child.stdout.take().context("the server has no stdout")?;
        Ok(Self {
            input: process.child.stdin.take().context("the server has no stdin")?,
            output: BufReader::with_capacity(64 << 10, output),
            process,
            request: workload.request(&contestant.tool(workload.tool)),
            burst: workload.batch(MOST_IN_A_BURST) as u64,
            next_id: 1,
            checker: Checker::new(&workload.outputs),
        })
    }
}

impl Driver for Stdio {
    fn process_id(&self) -> u32 {
        self.process.child.id()
    }

    fn run(&mut self, time: Duration) -> Result<Sample> {
        let Self { process, input, output, request, burst, next_id, checker } = self;
        let (start, end) = (process.cpu()?, Instant::now() + time);
        // The reader holds one burst besides those in the channel.
        let (sender, bursts) = sync_channel(BURSTS_IN_FLIGHT - 1);
        let calls = std::thread::scope(|scope| {
            // A failed write needs no report: the reader will report that the output ended.
            scope.spawn(move || {
                loop {
                    let ids = *next_id..*next_id + *burst;
                    *next_id = ids.end;
                    let lines: String = ids.clone().map(|id| request.with_id(id) + "\n").collect();
                    let sent =
                        sender.send(ids).is_ok() && input.write_all(lines.as_bytes()).is_ok();
                    if !sent || Instant::now() >= end {
                        break;
                    }
                }
            });
            // After a wrong answer, the writer may be blocked on a full pipe.
            read(output, bursts, checker).inspect_err(|_| drop(process.child.kill()))
        })?;
        Ok(Sample { calls, cpu: process.cpu()? - start })
    }
}

/// Answers come in any order, but each request must get exactly one.
fn read(
    output: &mut impl BufRead,
    bursts: Receiver<Range<u64>>,
    checker: &mut Checker,
) -> Result<usize> {
    let (mut calls, mut line, mut unmatched) = (0, Vec::new(), BTreeSet::new());
    for asked in bursts.into_iter().flatten() {
        line.clear();
        ensure!(output.read_until(b'\n', &mut line)? > 0, "the server closed its output");
        for id in [asked, checker.response(&line)?] {
            if !unmatched.remove(&id) {
                unmatched.insert(id);
            }
        }
        calls += 1;
    }
    ensure!(unmatched.is_empty(), "these ids were not answered once: {unmatched:?}");
    Ok(calls)
}
