//! Reads the CPU time and memory use of processes from the kernel.

use std::fs::read_to_string;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::time::{ClockId, clock_gettime};

/// User and system time of this process, including threads that have ended.
pub fn own_cpu() -> Duration {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// User and system seconds of the descendants that were waited for.
pub fn children_cpu() -> Result<f64> {
    let stat = read_to_string("/proc/self/stat")?;
    // The name, which is field 2, may hold spaces. `cutime` and `cstime` are fields 16 and 17.
    let (_, fields) = stat.rsplit_once(')').context("/proc/self/stat has no name")?;
    let ticks = fields.split_whitespace().skip(13).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / rustix::param::clock_ticks_per_second() as f64)
}

pub fn peak_megabytes(process_id: u32) -> Result<f64> {
    let peak = field(&format!("/proc/{process_id}/status"), "VmHWM")?;
    Ok(peak.trim_end_matches(" kB").parse::<f64>()? * 1024.0 / 1e6)
}

pub fn machine() -> Result<String> {
    let model = field("/proc/cpuinfo", "model name").unwrap_or(std::env::consts::ARCH.into());
    let cores = std::thread::available_parallelism()?;
    Ok(format!("{model}, {cores} cores. A ratio is rmcp's figure over ours, so more is better."))
}

fn field(path: &str, name: &str) -> Result<String> {
    let text = read_to_string(path)?;
    let line = text.lines().find_map(|line| line.strip_prefix(name)?.split_once(':'));
    Ok(line.with_context(|| format!("{path} has no {name}"))?.1.trim().to_owned())
}
