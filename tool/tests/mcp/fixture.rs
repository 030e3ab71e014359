//! Tools that record what ran, and a subscriber that records how each call finished.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use tokio::sync::{Semaphore, watch};
use tool::event::Finished;
use tool::{Builder, CallError, ErrorKind, Runtime, State, subscriber, tool};

pub struct Journal {
    written: Mutex<Vec<u32>>,
    /// The tool and the kind of error, for each time that `Finished` fired.
    finished: watch::Sender<Vec<(String, Option<ErrorKind>)>>,
    started: Semaphore,
    release: Semaphore,
}

type Shared = State<Journal>;

pub fn builder() -> (Builder, Shared) {
    let journal = State::new(Journal {
        written: Mutex::default(),
        finished: watch::Sender::default(),
        started: Semaphore::new(0),
        release: Semaphore::new(0),
    });
    (Runtime::builder().state(journal.clone()), journal)
}

pub fn runtime() -> (Runtime, Shared) {
    let (builder, journal) = builder();
    (builder.build().unwrap(), journal)
}

impl Journal {
    fn record(&self, number: u32) {
        self.written.lock().unwrap().push(number);
    }

    pub fn written(&self) -> Vec<u32> {
        self.written.lock().unwrap().clone()
    }

    /// Waits until `Finished` has fired for `tool`, and returns the kind of error each time.
    pub async fn endings(&self, tool: &str) -> Vec<Option<ErrorKind>> {
        let mut finished = self.finished.subscribe();
        let fired = finished.wait_for(|all| all.iter().any(|(id, _)| id == tool));
        let all = tokio::time::timeout(Duration::from_secs(20), fired).await.unwrap().unwrap();
        all.iter().filter(|(id, _)| id == tool).map(|(_, kind)| *kind).collect()
    }

    /// Waits until a call of `hold` has started.
    pub async fn held(&self) {
        self.started.acquire().await.unwrap().forget();
    }

    /// Lets one call of `hold` end.
    pub fn release(&self) {
        self.release.add_permits(1);
    }
}

#[subscriber(invoker = "*")]
fn record_ending(event: &Finished<'_>) {
    let journal = event.context().state::<Shared>().unwrap();
    let ending = (event.tool().id().to_owned(), event.error().map(CallError::kind));
    journal.finished.send_modify(|all| all.push(ending));
}

/// Writes a number.
#[tool]
async fn write(#[doc = "The number."] number: u32, journal: State<Shared>) {
    journal.record(number);
}

/// Writes a number from a blocking thread.
#[tool]
fn write_sync(#[doc = "The number."] number: u32, journal: State<Shared>) {
    journal.record(number);
}

/// Writes a number without waiting for other writes.
#[tool(concurrent)]
async fn write_concurrently(#[doc = "The number."] number: u32, journal: State<Shared>) {
    journal.record(number);
}

/// Waits to be released, even if it is cancelled, and then writes 0.
#[tool]
async fn hold(journal: State<Shared>) {
    journal.started.add_permits(1);
    journal.release.acquire().await.unwrap().forget();
    journal.record(0);
}

/// Reads nothing.
#[tool(operation = "read")]
async fn read() {}

/// Never ends by itself.
#[tool(operation = "read")]
async fn hang() {
    std::future::pending::<()>().await;
}

fn next_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1000);
    NEXT.fetch_add(1, SeqCst)
}

/// Writes a number that cannot be taken back.
#[tool(destructive)]
fn issue(
    /// The number.
    #[input(default = next_number())]
    number: u32,
    journal: State<Shared>,
) {
    journal.record(number);
}
