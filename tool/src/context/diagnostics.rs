//! Helpers that report errors the way the runtime does, for connectors and subscribers.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt;
use std::future::poll_fn;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::task::Poll;

use super::error::Result;
use super::secrets::Secrets;
pub use crate::definition::text::{excerpt, printable, shorten};

/// Logs a line that the operator must see. It goes to `tracing` at the error level, or to stderr if `tracing`
/// is not enabled for that level.
pub fn log(line: fmt::Arguments<'_>) {
    if tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{line}");
    } else {
        let _ = writeln!(std::io::stderr(), "{}", printable(&line.to_string()));
    }
}

/// Runs `future`, and turns a panic within it into an internal error.
///
/// # Errors
///
/// If the future fails or panics.
pub async fn catch_panics<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    let mut future = pin!(future);
    poll_fn(|cx| poll_catching_panics(|| future.as_mut().poll(cx))).await
}

pub(crate) fn poll_catching_panics<T>(poll: impl FnOnce() -> Poll<Result<T>>) -> Poll<Result<T>> {
    panic::catch_unwind(AssertUnwindSafe(poll))
        .unwrap_or_else(|panic| Poll::Ready(Err(format!("panicked: {}", message(&*panic)).into())))
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("(no message)")
}

/// Keeps the sensitive values of running calls out of the message that Rust prints for a panic.
///
/// A panic hook belongs to the whole process, so the runtime does not install one. This crate's command line
/// installs the hook. If you do not use the command line, call this function at the start of `main`. A panic
/// that quotes no sensitive value still goes to the hook that was installed before.
pub fn install_panic_hook() {
    let (previous, running_calls) = (panic::take_hook(), Secrets::track_all());
    panic::set_hook(Box::new(move |panic| {
        let mut text = message(panic.payload()).to_owned();
        if running_calls().iter().filter(|secrets| secrets.mask(&mut text)).count() == 0 {
            return previous(panic);
        }
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            text = format!("{text}\n{backtrace}");
        }
        let _ = writeln!(std::io::stderr(), "panicked at {location}:\n{}", printable(&text));
    }));
}
