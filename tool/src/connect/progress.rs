//! Passes a call's progress on at a pace that a client can follow.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::watch;

use super::unless;
use crate::{Call, CallError, Outcome, Runner};

const PAUSE: Duration = Duration::from_millis(25);

/// The latest that a tool has said.
#[derive(Clone)]
pub(super) struct Report {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}

/// Runs `call`, and gives `report` its progress, which only grows. A slow reader misses steps, and
/// delays neither the tool nor its deadline.
pub(super) async fn run<F: Future>(
    runner: &Runner,
    call: Call,
    report: impl Fn(Report) -> F,
) -> Result<Outcome, CallError> {
    let (latest, mut reports) = watch::channel(None::<Report>);
    let sender = latest.clone();
    let call = call.on_progress(move |it| {
        sender.send_if_modified(|latest| {
            let is_further = latest.as_ref().is_none_or(|latest| it.done > latest.done);
            if is_further {
                *latest =
                    Some(Report { done: it.done, total: it.total, message: it.message.into() });
            }
            is_further
        });
    });
    let mut sent = None;
    let forward = async {
        while reports.changed().await.is_ok() {
            let Some(next) = reports.borrow_and_update().clone() else { continue };
            let done = next.done;
            report(next).await;
            sent = Some(done);
            tokio::time::sleep(PAUSE).await;
        }
    };
    let mut running = pin!(runner.run(call));
    let result = match unless(forward, &mut running).await {
        Some(result) => result,
        None => running.await,
    };
    let last = latest.borrow().clone().filter(|last| Some(last.done) > sent);
    if let Some(last) = last {
        report(last).await;
    }
    result
}
