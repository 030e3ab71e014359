//! The command `catalog`, which prints a [snapshot](crate::catalog) or checks the tools against
//! one.

use clap::Command;

use super::args::option;
use super::console::{self, Failure, note, print};
use super::invocation::Invocation;
use crate::{catalog, invoker};

pub(super) fn command() -> Command {
    Command::new("catalog")
        .about("Print a snapshot of what callers rely on, or the changes since one")
        .arg(option(
            "check",
            "FILE",
            "List the changes since this snapshot; exit 1 if one would break a saved flow",
        ))
        .arg(
            option(
                "invoker",
                "ID",
                "Describe the tools as this invoker sees them [default: orchestration]",
            )
            .conflicts_with("check"),
        )
}

pub(super) async fn run(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let Some(path) = invocation.value("check") else {
        let invoker = invocation.value("invoker").unwrap_or(invoker::ORCHESTRATION);
        return print(&catalog::snapshot(&invocation.runtime, invoker).await?);
    };
    let changes = catalog::changes(&invocation.runtime, &console::read(path)?).await;
    let changes =
        changes.map_err(|why| Failure::Usage(format!("{}: {why}", console::source_name(path))))?;
    changes.iter().try_for_each(|change| print(&change.to_string()))?;
    let breaking = changes.iter().filter(|change| change.is_breaking()).count();
    note(&format!("changes: {}, breaking: {breaking}", changes.len()));
    if breaking == 0 { Ok(()) } else { Err(Failure::Reported) }
}
