//! Calls on keep-alive connections. One thread writes prepared bytes, to leave the cores to the
//! server.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;

use super::{Driver, Sample, Transport};
use crate::answer::Checker;
use crate::contestant::Contestant;
use crate::ours::TOKEN;
use crate::process::Process;
use crate::workload::{PROTOCOL, Workload};

const CONNECTIONS: u64 = 32;

pub struct Http {
    process: Process,
    connections: Vec<Connection>,
    executor: Runtime,
}

impl Http {
    pub fn start(contestant: Contestant, workload: &Workload) -> Result<Self> {
        let process = Process::start(contestant, Transport::Http)?;
        let executor = Builder::new_current_thread().enable_io().build()?;
        let tool = contestant.tool(workload.tool);
        let open = |id| executor.block_on(Connection::open(process.http_port, id, &tool, workload));
        let connections = (1..=CONNECTIONS).map(open).collect::<Result<_>>()?;
        Ok(Self { process, connections, executor })
    }
}

impl Driver for Http {
    fn process_id(&self) -> u32 {
        self.process.child.id()
    }

    fn run(&mut self, time: Duration) -> Result<Sample> {
        let (start, end) = (self.process.cpu()?, Instant::now() + time);
        let mut tasks = JoinSet::new();
        for connection in self.connections.drain(..) {
            tasks.spawn_on(connection.call_until(end), self.executor.handle());
        }
        let mut calls = 0;
        for ended in self.executor.block_on(tasks.join_all()) {
            let (connection, its_calls) = ended?;
            self.connections.push(connection);
            calls += its_calls;
        }
        Ok(Sample { calls, cpu: self.process.cpu()? - start })
    }
}

struct Connection {
    stream: BufReader<TcpStream>,
    id: u64,
    request: String,
    checker: Checker,
}

impl Connection {
    async fn open(port: u16, id: u64, tool: &str, workload: &Workload) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
        stream.set_nodelay(true)?;
        let body = workload.request(tool).with_id(id);
        let request = format!(
            "POST /mcp HTTP/1.1\r\n\
             host: 127.0.0.1:{port}\r\n\
             authorization: Bearer {TOKEN}\r\n\
             accept: application/json, text/event-stream\r\n\
             content-type: application/json\r\n\
             mcp-protocol-version: {PROTOCOL}\r\n\
             mcp-method: tools/call\r\n\
             mcp-name: {tool}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        let stream = BufReader::with_capacity(64 << 10, stream);
        Ok(Self { stream, id, request, checker: Checker::new(&workload.outputs) })
    }

    async fn call_until(mut self, end: Instant) -> Result<(Self, usize)> {
        let (mut calls, mut line, mut body) = (0, String::new(), Vec::new());
        while calls == 0 || Instant::now() < end {
            self.stream.write_all(self.request.as_bytes()).await?;
            body.resize(self.read_head(&mut line).await?, 0);
            self.stream.read_exact(&mut body).await?;
            ensure!(self.checker.response(&body)? == self.id, "an answer has another's id");
            calls += 1;
        }
        Ok((self, calls))
    }

    /// Returns the length of the body.
    async fn read_head(&mut self, line: &mut String) -> Result<usize> {
        line.clear();
        self.stream.read_line(line).await?;
        ensure!(line.starts_with("HTTP/1.1 200 "), "the server answered {line:?}");
        let mut length = None;
        while line != "\r\n" {
            line.clear();
            ensure!(self.stream.read_line(line).await? > 0, "the server closed a connection");
            if let Some(value) = line.strip_prefix("content-length:") {
                length = Some(value.trim().parse()?);
            }
        }
        length.context("an answer has no content-length")
    }
}
