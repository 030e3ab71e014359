//! Waits for the signals that ask the process to stop, so that running calls can finish first.

/// Waits for Ctrl-C or SIGTERM. The handlers are installed when this function is called, not when
/// the future is first polled. A signal whose handler cannot be installed is not waited for.
#[cfg(unix)]
pub(super) fn interrupt() -> impl Future<Output = ()> {
    use std::task::Poll;

    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [SignalKind::interrupt(), SignalKind::terminate()];
    let mut signals: Vec<_> = kinds.into_iter().flat_map(signal).collect();
    std::future::poll_fn(move |cx| {
        let received = signals.iter_mut().any(|signal| signal.poll_recv(cx).is_ready());
        if received { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// Waits for Ctrl-C, or forever if its handler cannot be installed.
#[cfg(not(unix))]
pub(super) async fn interrupt() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}
