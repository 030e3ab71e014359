//! Snapshots of the tool definitions that callers rely on, and the changes since a snapshot.
//!
//! Commit a snapshot with your code. This test then fails if an update would break a saved workflow:
//!
//! ```no_run
//! # async fn example(runtime: tool::Runtime) -> tool::Result<()> {
//! let changes = tool::catalog::changes(&runtime, &std::fs::read_to_string("catalog.json")?).await?;
//! assert!(!changes.iter().any(|change| change.is_breaking()), "{changes:#?}");
//! # Ok(())
//! # }
//! ```

mod change;
mod compare;
mod fields;

use std::fmt;

pub use self::change::Change;
use crate::{Error, Result, Runtime, ToolDefinition, Value};

/// The version of the snapshot format. Format 1 recorded a computed default as a constant, with the
/// value that it had at the time.
const FORMAT: u64 = 2;

/// Returns the definition of every tool as it is published to `invoker`. The JSON text stays the
/// same until a definition changes.
///
/// # Errors
///
/// Fails in the same cases as [`Runtime::catalog`].
pub async fn snapshot(runtime: &Runtime, invoker: &str) -> Result<String> {
    let tools = definitions(runtime, invoker).await?;
    let snapshot = [("format", FORMAT.into()), ("invoker", invoker.into()), ("tools", tools)];
    Ok(format!("{:#}", Value::map(snapshot)))
}

/// Returns the changes since `snapshot`, for the invoker that the snapshot was taken for.
///
/// # Errors
///
/// Fails if the text is not a snapshot, or if its format is newer than this version can read.
pub async fn changes(runtime: &Runtime, snapshot: &str) -> Result<Vec<Change>> {
    let invalid =
        |why: &dyn fmt::Display| Error::failed(format!("this is not a catalog snapshot: {why}"));
    let old: Value =
        snapshot.trim_start_matches('\u{feff}').parse().map_err(|why| invalid(&why))?;
    // Formatters reorder keys and rewrite `20.0` as `20`, so both sides are made canonical.
    let old = Value::from(old.canonical());
    match (old["format"].as_u64(), old["invoker"].as_str(), old["tools"].as_list()) {
        (Some(format @ 1..=FORMAT), Some(invoker), Some(_)) => {
            let new = Value::from(definitions(runtime, invoker).await?.canonical());
            Ok(compare::tools(&old["tools"], &new, format))
        }
        (Some(format), ..) if format > FORMAT => Err(Error::failed(format!(
            "the snapshot has format {format}, but this version reads only up to format {FORMAT}"
        ))),
        _ => Err(invalid(&"it needs a number `format`, a string `invoker` and a list `tools`")),
    }
}

async fn definitions(runtime: &Runtime, invoker: &str) -> Result<Value> {
    let catalog = runtime.outline(invoker).await.map_err(Error::failed)?;
    Ok(catalog.iter().map(ToolDefinition::to_value).collect())
}
