//! A snapshot of what callers rely on, and the changes since one.
//!
//! Keep a snapshot beside the code, and a test fails before an update breaks a saved flow:
//!
//! ```no_run
//! # async fn example(runtime: tool::Runtime) -> tool::Result<()> {
//! let changes = tool::catalog::changes(&runtime, &std::fs::read_to_string("catalog.json")?).await?;
//! assert!(!changes.iter().any(|change| change.is_breaking()), "{changes:#?}");
//! # Ok(())
//! # }
//! ```

mod compare;

use std::fmt;

use crate::{Error, Result, Runtime, ToolDefinition, Value};

/// The version of a snapshot's layout.
const FORMAT: u64 = 1;

/// Every tool as `invoker` is told it, as JSON that is the same until a definition changes.
///
/// # Errors
///
/// As [`Runtime::catalog`].
pub async fn snapshot(runtime: &Runtime, invoker: &str) -> Result<String> {
    let tools = tools(runtime, invoker).await?;
    Ok(format!(
        "{:#}",
        Value::map([("format", FORMAT.into()), ("invoker", invoker.into()), ("tools", tools)])
    ))
}

/// What has changed since `snapshot`, for the invoker that it was made for.
///
/// # Errors
///
/// If it is not a snapshot, or is of a later format.
pub async fn changes(runtime: &Runtime, snapshot: &str) -> Result<Vec<Change>> {
    let refuse =
        |why: &dyn fmt::Display| Error::failed(format!("this is not a catalog snapshot: {why}"));
    let old: Value = snapshot.trim_start_matches('\u{feff}').parse().map_err(|why| refuse(&why))?;
    match (old["format"].as_u64(), old["invoker"].as_str(), old["tools"].as_list()) {
        (Some(FORMAT), Some(invoker), Some(_)) => {
            Ok(compare::tools(&old["tools"], &tools(runtime, invoker).await?))
        }
        (Some(later), ..) if later > FORMAT => Err(Error::failed(format!(
            "the snapshot has format {later}, and this version reads {FORMAT}"
        ))),
        _ => Err(refuse(&"it lacks `format`, `invoker` or `tools`")),
    }
}

async fn tools(runtime: &Runtime, invoker: &str) -> Result<Value> {
    let catalog = runtime.outline(invoker).await.map_err(Error::failed)?;
    Ok(catalog.iter().map(ToolDefinition::to_value).collect())
}

/// One difference from a snapshot. It prints as a line that says where and what.
#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    is_breaking: bool,
    text: String,
}

impl Change {
    /// Whether a flow that was saved before it could now fail, or miss an output.
    pub fn is_breaking(&self) -> bool {
        self.is_breaking
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.is_breaking { "breaking" } else { "safe" }, self.text)
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
