//! One client on a pair of streams.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::task::JoinSet;

use super::endpoint::{Endpoint, Peer, progress_notification};
use super::request::{self, Incoming, Message, Method, Origin};
use super::version::Client;
use super::wire::{self, Fault};
use super::{Mcp, lines};
use crate::connect::unless;
use crate::{Caller, Runner, Runtime, Signal, Value};

/// Requests take room from when they are read until their replies are written, so that a client
/// that sends faster than it reads waits. A request takes one unit, and one more for each so many
/// bytes.
const ROOM: u32 = 400;
const UNIT: usize = 64 << 10;

impl Mcp {
    /// Serves `caller` on the standard streams until the input ends, and then answers the calls
    /// under way.
    ///
    /// On Unix it takes the streams from the rest of the program for good: what a tool or a child
    /// process prints goes to stderr, and what they read is empty.
    ///
    /// # Errors
    ///
    /// If a stream fails. A client that has left is no failure.
    pub async fn serve_stdio(self, runtime: Runtime, caller: Caller) -> io::Result<()> {
        let (input, output) = lines::take_stdio()?;
        self.serve_streams(runtime, caller, input, output).await
    }

    /// As [`serve_stdio`](Self::serve_stdio), on any pair of blocking streams.
    ///
    /// # Errors
    ///
    /// If a stream fails. A client that has left is no failure.
    pub async fn serve_streams(
        self,
        runtime: Runtime,
        caller: Caller,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<()> {
        let endpoint = Endpoint::new(self, runtime, &Runner::new());
        endpoint.warn_of_unsupplied(&caller);
        let (runner, (output, mut written)) = (endpoint.runner.clone(), lines::write(output));
        let connection = Arc::new(Connection {
            endpoint,
            caller,
            output,
            room: Semaphore::new(ROOM as usize).into(),
            room_for_ours: Semaphore::new(16).into(),
            state: Mutex::default(),
        });

        // On a worker, the tasks that it spawns need wake no other thread.
        let mut reading = JoinSet::new();
        reading.spawn(Arc::clone(&connection).read(input));
        let mut failed = None;
        let read = unless(async { failed = (&mut written).await.ok() }, reading.join_next()).await;
        let read = read.flatten().map(|joined| joined?);
        drop(reading);
        connection.end(failed.is_some());
        drop(connection);
        let written = match failed {
            Some(failed) => failed,
            None => written.await.unwrap_or(Ok(())),
        };
        runner.drain().await;
        read.unwrap_or(Ok(())).and(written).or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }
}

struct Connection {
    endpoint: Endpoint,
    caller: Caller,
    output: mpsc::Sender<lines::Outgoing>,
    room: Arc<Semaphore>,
    /// For progress and questions, which must not wait for the requests that they belong to.
    room_for_ours: Arc<Semaphore>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The calls under way, by id.
    calls: HashMap<String, Signal>,
    /// Our questions, by id.
    questions: HashMap<String, oneshot::Sender<String>>,
    asked: u64,
    has_ended: bool,
}

/// What a message leaves to do.
enum Work {
    Send(String),
    Answer(request::Request, Signal),
}

impl Connection {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn read(self: Arc<Self>, input: impl Read + Send + 'static) -> io::Result<()> {
        let limit = self.endpoint.runtime.max_bytes();
        let (mut input, mut client) = (lines::read(input, limit), Client::UNKNOWN);
        while let Some(lines) = input.recv().await {
            let Some(lines) = lines? else {
                let fault = Fault::malformed(
                    wire::INVALID_REQUEST,
                    format!("the line is over the limit of {limit} bytes"),
                );
                self.start(Incoming::One(Message::Invalid(None, fault)), 0, &mut client).await;
                continue;
            };
            let mut rest = &lines[..];
            while !rest.is_empty() {
                // Unlike `split`, this looks at many bytes at a time.
                let start = rest;
                let line = &start[..io::BufRead::skip_until(&mut rest, b'\n')?];
                if !line.trim_ascii().is_empty() {
                    let incoming = request::read(line, Origin::Stream(client));
                    self.start(incoming, line.len(), &mut client).await;
                }
            }
        }
        Ok(())
    }

    async fn start(self: &Arc<Self>, incoming: Incoming, bytes: usize, client: &mut Client) {
        let units = u32::try_from(1 + bytes / UNIT).unwrap_or(ROOM).min(ROOM / 4);
        match incoming {
            Incoming::One(message) => {
                let Some(work) = self.accept(message, client) else { return };
                let (room, this) = (take(&self.room, units).await, Arc::clone(self));
                tokio::spawn(async move {
                    if let Some(reply) = this.finish(work).await {
                        drop(this.output.send((reply, room)));
                    }
                });
            }
            Incoming::Batch(messages) => {
                let all: Vec<_> =
                    messages.into_iter().filter_map(|it| self.accept(it, client)).collect();
                let (room, this) = (take(&self.room, units).await, Arc::clone(self));
                tokio::spawn(async move {
                    let mut replies = Vec::new();
                    for work in all {
                        replies.extend(this.finish(work).await);
                    }
                    if !replies.is_empty() {
                        drop(this.output.send((format!("[{}]", replies.join(",")), room)));
                    }
                });
            }
        }
    }

    /// Does at once what the next line may depend on.
    fn accept(&self, message: Message, client: &mut Client) -> Option<Work> {
        match message {
            Message::Request(request) => {
                if let Method::Initialize = request.method {
                    *client = request.client;
                }
                let signal = Signal::new();
                self.state().calls.insert(request.id.clone(), signal.clone());
                return Some(Work::Answer(request, signal));
            }
            Message::Invalid(id, fault) => return Some(Work::Send(fault.response(id.as_deref()))),
            Message::Cancel(id) => self.state().calls.get(&id)?.cancel(),
            Message::Answer(id, result) => drop(self.state().questions.remove(&id)?.send(result?)),
            Message::Ignored => {}
        }
        None
    }

    /// The reply, unless the request is cancelled.
    async fn finish(&self, work: Work) -> Option<String> {
        let (request, signal) = match work {
            Work::Send(reply) => return Some(reply),
            Work::Answer(request, signal) => (request, signal),
        };
        let id = request.id.clone();
        let answer = pin!(self.endpoint.answer(request, &self.caller, self));
        let reply = if signal.is_raised() { None } else { unless(signal.raised(), answer).await };
        self.state().calls.remove(&id);
        reply.filter(|_| !signal.is_raised()).map(|(_, reply)| reply)
    }

    /// No answer can come any more, and if the output has failed, none can go.
    fn end(&self, has_failed: bool) {
        let mut state = self.state();
        state.has_ended = true;
        state.questions.clear();
        state.calls.values().filter(|_| has_failed).for_each(Signal::cancel);
    }

    async fn send(&self, line: String) {
        drop(self.output.send((line, take(&self.room_for_ours, 1).await)));
    }
}

async fn take(room: &Arc<Semaphore>, units: u32) -> OwnedSemaphorePermit {
    Arc::clone(room).acquire_many_owned(units).await.expect("it is never closed")
}

impl Peer for Connection {
    async fn progress(&self, params: Value) {
        self.send(progress_notification(&params)).await;
    }

    async fn elicit(&self, params: Value) -> crate::Result<Value> {
        let (sender, answer) = oneshot::channel();
        let id = {
            let mut state = self.state();
            state.questions.retain(|_, waiting| !waiting.is_closed());
            if state.has_ended {
                return Ok(Value::Null);
            }
            // With all the room taken by questions, their answers could not be read.
            if state.questions.len() >= ROOM as usize / 4 {
                return Err(crate::Error::unavailable(
                    "too many questions await the user; try again when they are answered",
                ));
            }
            state.asked += 1;
            let id = format!(r#""confirm-{}""#, state.asked);
            state.questions.insert(id.clone(), sender);
            id
        };
        self.send(format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"elicitation/create","params":{params}}}"#
        ))
        .await;
        Ok(answer.await.ok().and_then(|answer| answer.parse().ok()).unwrap_or_default())
    }
}
