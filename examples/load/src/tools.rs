//! What the server has beside the newsroom: tools, subscribers and a loader that fail when asked.

use std::time::Duration;

use newsroom_desk::{Db, User};
use tool::event::{Finished, PostInvoke, PreInvoke};
use tool::{Caller, Context, Entity, Error, Operation, Ref, State, subscriber, tool};

/// What every deliberate panic says. It is for the log, and no caller may see it.
pub const PRIVATE: &str = "a deliberate fault";

/// Panics if `text` starts with `place`.
fn trip(place: &str, text: &str) {
    if text.starts_with(place) {
        std::panic::panic_any(PRIVATE);
    }
}

/// Its id is its text. Anyone may read it, so only the store keeps a handle from other callers.
#[derive(Clone)]
struct Memo(String);

impl Entity for Memo {
    const TYPE: &'static str = "memo";

    fn id(&self) -> Option<String> {
        Some(self.0.clone())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        trip("loader", id);
        if id.starts_with("stuck") {
            std::future::pending::<()>().await;
        }
        Ok(Some(Self(id.to_owned())))
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        true
    }
}

/// Makes a memo.
///
/// # Returns
///
/// The memo.
#[tool(operation = "transform")]
async fn make_memo(
    /// What it says.
    text: String,
) -> Ref<Memo> {
    Ref::new(Memo(text))
}

/// Reads a memo.
///
/// # Returns
///
/// What it says.
#[tool(operation = "read")]
async fn read_memo(
    /// The memo.
    memo: Ref<Memo>,
) -> String {
    memo.into_inner().0
}

/// Reports progress until it is stopped.
#[tool(operation = "read", timeout = "20ms")]
async fn stall(
    /// What to load first.
    memo: Ref<Memo>,
    cx: &Context,
) {
    for done in 0.. {
        cx.progress(done, None, &memo.0);
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

/// Repeats a text, on a thread of its own.
///
/// # Returns
///
/// The text so many times.
#[tool(operation = "transform")]
fn repeat(
    /// The text.
    text: &str,
    /// How often.
    #[input(default = 1, max = 100)]
    times: usize,
) -> String {
    trip("sync", text);
    text.repeat(times)
}

/// Gives a text back, on the executor.
///
/// # Returns
///
/// The text.
#[tool(operation = "transform")]
async fn echo(
    /// The text.
    text: String,
) -> String {
    tokio::task::yield_now().await;
    trip("async", &text);
    text
}

#[subscriber(invoker = "*", tool = "echo")]
fn before(event: &mut PreInvoke<'_>) {
    trip("before", event.get("text").and_then(|text| text.as_str()).unwrap_or_default());
}

#[subscriber(invoker = "*", tool = "echo", keeps_shape)]
fn after(event: &mut PostInvoke<'_>) {
    trip("after", event.get("result").and_then(|text| text.as_str()).unwrap_or_default());
}

#[subscriber(invoker = "*", tool = "echo")]
fn finished(event: &Finished<'_>) {
    trip("finished", event.inputs()["text"].as_str().unwrap_or_default());
}

/// Finds the caller among the users.
///
/// # Returns
///
/// That user.
#[tool(operation = "read")]
fn myself(db: State<Db>, cx: &Context) -> tool::Result<Ref<User>> {
    let user = User::by_email(&db, &format!("{}@example.org", cx.caller().name()))?;
    user.map(Ref::new).ok_or_else(|| Error::failed("the caller is no user"))
}

/// Writes two rows, one on each side of its deadline.
#[tool(timeout = "20ms")]
async fn write_late(
    /// What both rows say.
    text: &str,
    db: State<Db>,
) -> tool::Result<()> {
    let write = || db.write(|db| Ok(db.execute("INSERT INTO outbox VALUES ('', 1, ?)", [text])?));
    write()?;
    tokio::time::sleep(Duration::from_millis(60)).await;
    write().map(drop)
}
