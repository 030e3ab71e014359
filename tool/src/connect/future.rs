//! Helpers for futures, which spare the connectors a dependency on `futures` or tokio's macros.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

pub(super) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Runs `work` until `stop` completes. Returns `None` if `stop` completed first.
///
/// `work` is polled first, so it wins when both are ready.
pub(super) async fn run_until<T>(stop: impl Future, work: impl Future<Output = T>) -> Option<T> {
    let (mut stop, mut work) = (pin!(stop), pin!(work));
    poll_fn(|cx| match work.as_mut().poll(cx) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => stop.as_mut().poll(cx).map(|_| None),
    })
    .await
}
