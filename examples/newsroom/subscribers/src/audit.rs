//! A trail of every call, whoever made it and however it ended.

use newsroom_desk::Db;
use rusqlite::params;
use tool::event::Finished;
use tool::{Invoker, Output, State, subscriber, tool};

const TABLE: &str = "CREATE TABLE IF NOT EXISTS audit (
    at TEXT NOT NULL DEFAULT (strftime('%FT%TZ')),
    caller TEXT NOT NULL, invoker TEXT, tool TEXT NOT NULL, inputs TEXT NOT NULL, ending TEXT NOT NULL
)";

#[subscriber(invoker = "*")]
fn record(event: &Finished<'_>) -> tool::Result<()> {
    let (caller, invoker) = (event.context().caller().name(), event.invoker().map(Invoker::id));
    let ending = event.error().map_or("ok", |error| error.kind().as_str());
    let entry = params![caller, invoker, event.tool().id(), event.inputs().to_string(), ending];
    event.context().state::<Db>()?.write(|db| {
        db.prepare_cached(TABLE)?.execute([])?;
        let sql = "INSERT INTO audit (caller, invoker, tool, inputs, ending) VALUES (?, ?, ?, substr(?, 1, 1000), ?)";
        db.prepare_cached(sql)?.execute(entry)?;
        Ok(())
    })
}

#[derive(Output)]
struct Entry {
    /// When the call ended.
    #[output(format = "date-time")]
    at: String,
    /// Who made it.
    caller: String,
    /// Through what.
    invoker: Option<String>,
    /// The tool.
    tool: String,
    /// The first 1,000 characters of its inputs.
    inputs: String,
    /// `ok`, or the kind of error.
    ending: String,
}

/// Lists the latest calls.
///
/// # Returns
///
/// The calls, the newest first.
#[tool(operation = "read", permission = "administer")]
fn audit_trail(
    /// How many to list.
    #[input(default = 20, min = 1, max = 1000)]
    count: u32,
    db: State<Db>,
) -> tool::Result<Vec<Entry>> {
    db.write(|db| Ok(db.execute_batch(TABLE)?))?;
    db.rows("SELECT * FROM audit ORDER BY rowid DESC LIMIT ?", [count], |row| {
        let (at, caller, invoker, tool, inputs, ending) = row.try_into()?;
        Ok(Entry { at, caller, invoker, tool, inputs, ending })
    })
}
