//! Starts, measures and stops the server's process.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tool::Error;

use crate::server::CALLERS;
use crate::tools::PRIVATE;
use crate::wire::PATIENCE;

pub const MAX_BODY: usize = 128 << 10;

/// A running server, which is killed if this is dropped.
pub struct Process {
    pub address: SocketAddr,
    child: Child,
    /// Ends with the first lines of the log that no deliberate fault explains.
    log: Option<JoinHandle<Vec<String>>>,
}

impl Process {
    pub fn start(db: &Path, salt: &str) -> tool::Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(["serve", "mcp", "orchestration", "--listen", "127.0.0.1:0"])
            .args(["--request-timeout", "3", "--max-body", &MAX_BODY.to_string()])
            // Fewer than there are callers, so that some calls are turned away.
            .args(["--max-calls", &(CALLERS / 2).to_string()])
            .env("LOAD_DB", db)
            .env("LOAD_SALT", salt)
            .env_remove("TOOL_STORE")
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stderr = child.stderr.take().expect("it is piped");
        let (mut lines, mut said) = (BufReader::new(stderr).lines().map_while(Result::ok), vec![]);
        let address = loop {
            let line = lines.next().ok_or_else(|| Error::failed(said.join("\n")))?;
            match line.strip_prefix("listening on http://") {
                Some(address) => break address.parse()?,
                None => said.push(line),
            }
        };
        let log = thread::spawn(move || {
            let mut unexplained = lines.filter(|line| !line.contains(PRIVATE));
            let first = unexplained.by_ref().take(5).collect();
            unexplained.for_each(drop);
            first
        });
        Ok(Self { address, child, log: Some(log) })
    }

    /// The resident memory, in MiB.
    pub fn memory(&self) -> tool::Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        let kib = kib.ok_or_else(|| Error::failed("the server has died"))?;
        Ok(kib.trim().parse::<f64>()? / 1024.0)
    }

    /// Sends SIGTERM, and gives what was wrong with the server's exit and its log.
    pub fn terminate(&mut self) -> tool::Result<Vec<String>> {
        Command::new("sh").args(["-c", &format!("kill -TERM {}", self.child.id())]).status()?;
        let sent = Instant::now();
        while self.child.try_wait()?.is_none() && sent.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(5));
        }
        self.child.kill()?;
        let status = self.child.wait()?;
        let log = self.log.take().and_then(|log| log.join().ok()).into_iter().flatten();
        let exit = (!status.success()).then(|| format!("after SIGTERM, it ended with {status}"));
        Ok(log.map(|line| format!("it logged: {line}")).chain(exit).collect())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
