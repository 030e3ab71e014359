//! Measures a call with no transport, from the bytes of its arguments to the bytes of its MCP result.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Driver, Sample};
use crate::answer::Checker;
use crate::contestant::Contestant;
use crate::workload::Workload;
use crate::{ours, rival, usage};

enum Callee {
    Rmcp(rival::Context),
    Ours(tool::Runtime, String),
}

pub struct InProcess<'a> {
    callee: Callee,
    workload: &'a Workload,
    checker: Checker,
    executor: tokio::runtime::Runtime,
}

impl<'a> InProcess<'a> {
    pub fn start(contestant: Contestant, workload: &'a Workload) -> Result<Self> {
        let executor = tokio::runtime::Runtime::new()?;
        let callee = match contestant {
            Contestant::Rmcp => Callee::Rmcp(executor.block_on(rival::context())?),
            _ => Callee::Ours(ours::runtime()?, contestant.tool(workload.tool)),
        };
        Ok(Self { callee, workload, checker: Checker::new(&workload.outputs), executor })
    }
}

impl Driver for InProcess<'_> {
    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn run(&mut self, time: Duration) -> Result<Sample> {
        let (end, mut sample) = (Instant::now() + time, Sample::default());
        // Reading the clock is a system call, so many calls share one reading.
        let calls = self.workload.batch(256);
        while sample.calls == 0 || Instant::now() < end {
            let batch = batch(&self.callee, self.workload, &mut self.checker, calls);
            sample.cpu += self.executor.block_on(batch)?;
            sample.calls += calls;
        }
        Ok(sample)
    }
}

async fn batch(
    callee: &Callee,
    workload: &Workload,
    checker: &mut Checker,
    calls: usize,
) -> Result<Duration> {
    let arguments = workload.arguments.as_bytes();
    let start;
    match callee {
        Callee::Rmcp(context) => {
            // Creating a context is part of the transport, so that is done before the clock starts.
            let contexts = vec![context.clone(); calls];
            start = usage::own_cpu();
            for context in contexts {
                checker
                    .result(&rival::call(context, workload.tool, black_box(arguments)).await?)?;
            }
        }
        Callee::Ours(runtime, tool) => {
            start = usage::own_cpu();
            for _ in 0..calls {
                checker.result(&ours::call(runtime, tool, black_box(arguments)).await)?;
            }
        }
    }
    Ok(usage::own_cpu() - start)
}
