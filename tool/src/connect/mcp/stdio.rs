//! The stdio transport: one client, on a pair of streams that carry one message a line.
//!
//! One task reads the messages in order, and immediately handles whatever depends on that order:
//! the handshake, settings, cancellations, answers, and queueing the calls of modifying tools.
//! Every request is then answered in a task of its own.

use std::collections::{BTreeSet, HashMap};
use std::future::ready;
use std::io::{self, Read, Write};
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use serde_json::value::RawValue;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot, watch};
use tokio::task::JoinSet;

use super::changes::Changed;
use super::config::Mcp;
use super::endpoint::Endpoint;
use super::json::Verbatim;
use super::jsonrpc::{self, Id, Response, RpcError};
use super::lines::{self, Chunk};
use super::peer::Peer;
use super::request::{self, Incoming, Message, Method, Origin, Request, Setting};
use super::version::Client;
use crate::connect::future::run_until;
use crate::connect::turns::WriteQueue;
use crate::definition::Role;
use crate::{Caller, Error, LogLevel, Runner, Runtime, Signal, Value};

/// The number of permits for requests. A request holds its permits from when it is read until its
/// response is written. When no permit is left, the server stops reading, so a client cannot send
/// much faster than it reads.
const REQUEST_PERMITS: u32 = 400;

/// A request takes one permit, plus one for every `BYTES_PER_PERMIT` bytes of its size.
const BYTES_PER_PERMIT: usize = 64 << 10;

/// The most questions that may be waiting for an answer. A request keeps its permit while it waits,
/// and if such requests held all the permits, the server could not read the answers.
const MAX_OPEN_QUESTIONS: usize = REQUEST_PERMITS as usize / 4;

/// The most `subscriptions/listen` requests that may be open.
const MAX_LISTENERS: usize = 100;

/// The most resources that a client with a handshake may subscribe to.
const MAX_SUBSCRIPTIONS: usize = 10_000;

impl Mcp {
    /// Serves `caller` on the standard streams until the input ends, and then answers the calls
    /// that are still in progress.
    ///
    /// Modifying tools run one at a time in the order of their requests, unless they are
    /// `concurrent`. Read-only tools do not wait for them.
    ///
    /// On Unix, this permanently takes the streams from the rest of the program. What a tool or a
    /// child process prints goes to stderr, and its stdin is empty.
    ///
    /// # Errors
    ///
    /// Fails if a stream fails. A client that closes its end is not a failure.
    pub async fn serve_stdio(self, runtime: Runtime, caller: Caller) -> io::Result<()> {
        let (input, output) = lines::take_stdio()?;
        self.serve_streams(runtime, caller, input, output).await
    }

    /// Like [`serve_stdio`](Self::serve_stdio), on any pair of blocking streams.
    ///
    /// # Errors
    ///
    /// Fails if a stream fails. A client that closes its end is not a failure.
    pub async fn serve_streams(
        self,
        runtime: Runtime,
        caller: Caller,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<()> {
        let endpoint = Endpoint::new(self, runtime, &Runner::new());
        endpoint.warn_of_unsupplied(&caller);
        let runner = endpoint.calls.runner.clone();
        let (output, mut writer) = lines::spawn_writer(output);
        let guard =
            CloseOnDrop { writes: WriteQueue::default(), is_closed: watch::Sender::new(false) };
        let connection = Arc::new(Connection {
            endpoint,
            caller,
            output,
            writes: guard.writes.clone(),
            request_permits: Semaphore::new(REQUEST_PERMITS as usize).into(),
            server_permits: Semaphore::new(16).into(),
            listener_permits: Semaphore::new(MAX_LISTENERS).into(),
            is_closed: guard.is_closed.clone(),
            state: Mutex::default(),
        });

        // The reader runs as a task, because a tokio worker thread can spawn the requests' tasks
        // without waking another thread.
        let mut reader = JoinSet::new();
        reader.spawn(Arc::clone(&connection).read(input));
        let mut write_failure = None;
        let writer_failed = async { write_failure = (&mut writer).await.ok() };
        let read = run_until(writer_failed, reader.join_next()).await;
        let read = read.flatten().map(|joined| joined?);
        drop(reader);
        connection.close(write_failure.is_some());
        drop(connection);
        let written = match write_failure {
            Some(failure) => failure,
            None => writer.await.unwrap_or(Ok(())),
        };
        runner.drain().await;
        read.unwrap_or(Ok(())).and(written).or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }
}

/// Closes the connection when the server's future is dropped, as happens on SIGTERM. It cancels the
/// queued writes: the program waits only for calls that are already running, so it could exit in
/// the middle of a write that started later. It also ends the tasks that send change notifications,
/// which would keep the output open.
struct CloseOnDrop {
    writes: WriteQueue,
    is_closed: watch::Sender<bool>,
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.writes.close();
        self.is_closed.send_replace(true);
    }
}

struct Connection {
    endpoint: Endpoint,
    caller: Caller,
    output: mpsc::Sender<lines::Outgoing>,
    writes: WriteQueue,
    request_permits: Arc<Semaphore>,
    /// The permits for notifications and questions. These are separate from the permits for requests, so that
    /// a notification or a question never waits for its own request to end.
    server_permits: Arc<Semaphore>,
    listener_permits: Arc<Semaphore>,
    is_closed: watch::Sender<bool>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The signal that cancels each request in progress.
    requests: HashMap<Id, Signal>,
    /// Where to deliver the answer to each open question.
    questions: HashMap<Id, oneshot::Sender<Box<RawValue>>>,
    questions_asked: u64,
    has_handshake: bool,
    /// The log level and the subscriptions of a client with a handshake.
    log_level: Option<LogLevel>,
    subscriptions: BTreeSet<String>,
}

/// What remains to be done for a message that needs a response.
enum Pending {
    Respond(Response),
    Answer(Request, Signal),
}

impl Connection {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn read(self: Arc<Self>, input: impl Read + Send + 'static) -> io::Result<()> {
        let limit = self.endpoint.calls.runtime.max_bytes();
        let (mut input, mut client) = (lines::spawn_reader(input, limit), Client::UNKNOWN);
        while let Some(chunk) = input.recv().await {
            let Chunk::Lines(lines) = chunk? else {
                let message = format!("the line is over the limit of {limit} bytes");
                let error = RpcError::malformed(jsonrpc::INVALID_REQUEST, message);
                self.dispatch(Incoming::One(Message::Invalid(None, error)), 0, &mut client).await;
                continue;
            };
            let mut rest = &lines[..];
            while !rest.is_empty() {
                // `skip_until` examines many bytes at a time, which `split` does not.
                let start = rest;
                let line = &start[..io::BufRead::skip_until(&mut rest, b'\n')?];
                if !line.trim_ascii().is_empty() {
                    let incoming = request::parse(line, Origin::Stream(client));
                    self.dispatch(incoming, line.len(), &mut client).await;
                }
            }
        }
        Ok(())
    }

    /// Accepts the messages of a line of `size` bytes, and spawns the task that responds to them.
    async fn dispatch(self: &Arc<Self>, incoming: Incoming, size: usize, client: &mut Client) {
        let permits = u32::try_from(1 + size / BYTES_PER_PERMIT).unwrap_or(u32::MAX);
        let permits = acquire(&self.request_permits, permits.min(REQUEST_PERMITS / 4));
        match incoming {
            Incoming::One(message) => {
                let Some(pending) = self.accept(message, client) else { return };
                let (permits, this) = (permits.await, Arc::clone(self));
                tokio::spawn(async move {
                    if let Some(response) = this.respond(pending).await {
                        drop(this.output.send((response.json, permits)));
                    }
                });
            }
            Incoming::Batch(messages) => {
                let batch: Vec<_> =
                    messages.into_iter().filter_map(|it| self.accept(it, client)).collect();
                let (permits, this) = (permits.await, Arc::clone(self));
                tokio::spawn(async move {
                    let mut responses = Vec::new();
                    for pending in batch {
                        responses.extend(this.respond(pending).await);
                    }
                    if let Some(line) = jsonrpc::batch(&responses) {
                        drop(this.output.send((line, permits)));
                    }
                });
            }
        }
    }

    /// Handles the part of a message that must take effect before the next message is read.
    fn accept(self: &Arc<Self>, message: Message, client: &mut Client) -> Option<Pending> {
        match message {
            Message::Request(mut request) => {
                let signal = Signal::new();
                let refuse = |id, why| {
                    let error = RpcError::refused(jsonrpc::INVALID_REQUEST, why);
                    Some(Pending::Respond(Response::failure(Some(id), &error)))
                };
                if let Err(error) = self.endpoint.check_subscription(&request, &self.caller) {
                    return Some(Pending::Respond(Response::failure(Some(&request.id), &error)));
                }
                let mut listener = None;
                match &mut request.method {
                    Method::Initialize => {
                        *client = request.client;
                        self.forward_changes();
                    }
                    Method::Configure(setting) => {
                        if let Err(why) = self.apply(setting) {
                            return refuse(&request.id, why);
                        }
                    }
                    Method::Listen(_) => {
                        listener = Arc::clone(&self.listener_permits).try_acquire_owned().ok();
                        if listener.is_none() {
                            let why = format!("{MAX_LISTENERS} subscriptions are open; cancel one");
                            return refuse(&request.id, why);
                        }
                    }
                    Method::CallTool(call) => {
                        let is_ordered =
                            call.role == Role::Tool && self.endpoint.calls.is_ordered(&call.name);
                        call.turn = is_ordered.then(|| self.writes.join());
                        call.signal = Some(signal.clone());
                        if request.client.version.has_handshake() {
                            call.log_level = self.state().log_level;
                        }
                    }
                    _ => {}
                }
                self.state().requests.insert(request.id.clone(), signal.clone());
                let pending = Pending::Answer(request, signal);
                let Some(listener) = listener else { return Some(pending) };
                // A `subscriptions/listen` request stays open, so it must not hold the permits that
                // other requests need.
                let this = Arc::clone(self);
                tokio::spawn(async move {
                    if let Some(response) = this.respond(pending).await {
                        drop(this.output.send((response.json, listener)));
                    }
                });
            }
            Message::Invalid(id, error) => {
                return Some(Pending::Respond(Response::failure(id.as_ref(), &error)));
            }
            Message::Cancel(id) => self.state().requests.get(&id)?.cancel(),
            Message::Response(id, result) => {
                drop(self.state().questions.remove(&id)?.send(result?));
            }
            Message::Ignored => {}
        }
        None
    }

    fn apply(&self, setting: &Setting) -> Result<(), String> {
        let mut state = self.state();
        match setting {
            Setting::LogLevel(level) => state.log_level = Some(*level),
            Setting::Subscribe(_) if state.subscriptions.len() >= MAX_SUBSCRIPTIONS => {
                return Err(format!("the limit is {MAX_SUBSCRIPTIONS} subscriptions; end one"));
            }
            Setting::Subscribe(uri) => _ = state.subscriptions.insert(uri.clone()),
            Setting::Unsubscribe(uri) => _ = state.subscriptions.remove(uri),
        }
        Ok(())
    }

    /// At the first handshake, starts to tell the client of changes until the connection closes.
    fn forward_changes(self: &Arc<Self>) {
        if std::mem::replace(&mut self.state().has_handshake, true) {
            return;
        }
        let (changes, this) = (self.endpoint.changes(&self.caller), Arc::clone(self));
        tokio::spawn(async move {
            let select = |changed: Changed| ready(Some(changed.among(&this.state().subscriptions)));
            run_until(this.stopping(), changes.forward(select, &*this)).await;
        });
    }

    /// Returns the response, or `None` if the request was cancelled.
    async fn respond(&self, pending: Pending) -> Option<Response> {
        let (request, signal) = match pending {
            Pending::Respond(response) => return Some(response),
            Pending::Answer(request, signal) => (request, signal),
        };
        let id = request.id.clone();
        let answer = pin!(self.endpoint.answer(request, &self.caller, self));
        let response =
            if signal.is_raised() { None } else { run_until(signal.raised(), answer).await };
        self.state().requests.remove(&id);
        response.filter(|_| !signal.is_raised())
    }

    /// Stops the change notifications, and ends the open questions, whose answers can no longer be
    /// read. If the output has failed, this also cancels the requests, since their responses can no
    /// longer be written.
    fn close(&self, has_output_failed: bool) {
        let mut state = self.state();
        self.is_closed.send_replace(true);
        state.questions.clear();
        if has_output_failed {
            state.requests.values().for_each(Signal::cancel);
        }
    }
}

async fn acquire(permits: &Arc<Semaphore>, count: u32) -> OwnedSemaphorePermit {
    Arc::clone(permits).acquire_many_owned(count).await.expect("the semaphore is never closed")
}

impl Peer for Connection {
    async fn send(&self, line: String) {
        drop(self.output.send((line, acquire(&self.server_permits, 1).await)));
    }

    async fn stopping(&self) {
        drop(self.is_closed.subscribe().wait_for(|is_closed| *is_closed).await);
    }

    async fn request(&self, method: &str, params: Value) -> crate::Result<Value> {
        let (sender, answer) = oneshot::channel();
        let id = {
            let mut state = self.state();
            state.questions.retain(|_, waiting| !waiting.is_closed());
            if *self.is_closed.borrow() {
                return Ok(Value::Null);
            }
            if state.questions.len() >= MAX_OPEN_QUESTIONS {
                return Err(Error::unavailable(
                    "too many questions await the user; try again when they are answered",
                ));
            }
            state.questions_asked += 1;
            let id = Verbatim(format!("\"question-{}\"", state.questions_asked));
            state.questions.insert(id.clone(), sender);
            id
        };
        self.send(jsonrpc::message(Some(&id), method, &params)).await;
        Ok(answer.await.ok().and_then(|answer| answer.get().parse().ok()).unwrap_or_default())
    }
}
