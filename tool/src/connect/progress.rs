//! Forwards a call's progress to a client, at a rate that the client can follow.
//!
//! A tool reports progress synchronously, from any thread. This module keeps only the latest
//! report, and hands it to the connector's async sender.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::watch;

use super::future::run_until;
use crate::Call;

/// The least time between two reports while the call runs.
const INTERVAL: Duration = Duration::from_millis(25);

/// An owned copy of one [`Progress`](crate::Progress).
#[derive(Clone)]
pub(super) struct Report {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}

/// Runs `call` with `run`, and passes its progress reports to `send`.
///
/// `done` increases with every report that is sent, and the last report is always sent. A slow
/// `send` misses intermediate reports, and delays neither the tool nor its deadline.
pub(super) async fn forward<F: Future, R: Future>(
    call: Call,
    send: impl Fn(Report) -> F,
    run: impl FnOnce(Call) -> R,
) -> R::Output {
    let (latest, mut reports) = watch::channel(None::<Report>);
    let sender = latest.clone();
    let call = call.on_progress(move |it| {
        sender.send_if_modified(|latest| {
            let has_advanced = latest.as_ref().is_none_or(|latest| it.done > latest.done);
            if has_advanced {
                *latest =
                    Some(Report { done: it.done, total: it.total, message: it.message.into() });
            }
            has_advanced
        });
    });
    let mut last_sent = None;
    let forwarding = async {
        while reports.changed().await.is_ok() {
            let Some(next) = reports.borrow_and_update().clone() else { continue };
            let done = next.done;
            send(next).await;
            last_sent = Some(done);
            tokio::time::sleep(INTERVAL).await;
        }
    };
    let mut running = pin!(run(call));
    let result = match run_until(forwarding, &mut running).await {
        Some(result) => result,
        None => running.await,
    };
    let unsent = latest.borrow().clone().filter(|last| Some(last.done) > last_sent);
    if let Some(unsent) = unsent {
        send(unsent).await;
    }
    result
}
