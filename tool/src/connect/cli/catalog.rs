//! `catalog`

use clap::Command;

use super::console::{self, Failure, note, print};
use super::{Host, option};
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
            option("invoker", "ID", "Whose view to take [default: orchestration]")
                .conflicts_with("check"),
        )
}

pub(super) async fn run(host: &Host<'_>) -> Result<(), Failure> {
    let Some(path) = host.value("check") else {
        let invoker = host.value("invoker").unwrap_or(invoker::ORCHESTRATION);
        return print(&catalog::snapshot(&host.runtime, invoker).await?);
    };
    let changes = catalog::changes(&host.runtime, &console::read(path)?).await;
    let changes = changes.map_err(|why| Failure::Usage(format!("{path}: {why}")))?;
    changes.iter().try_for_each(|change| print(&change.to_string()))?;
    let breaking = changes.iter().filter(|change| change.is_breaking()).count();
    note(&format!("changes: {}, breaking: {breaking}", changes.len()));
    if breaking == 0 { Ok(()) } else { Err(Failure::Reported) }
}
