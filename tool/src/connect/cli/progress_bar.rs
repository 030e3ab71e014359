//! The progress bar that `run` shows on a terminal. It redraws one line of stderr.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Progress;
use crate::diagnostics::printable;

const WIDTH: usize = 20;
const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Clone, Default)]
pub(super) struct ProgressBar(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    Blank,
    Drawn(Instant),
    Finished,
}

impl ProgressBar {
    pub fn draw(&self, Progress { done, total, message, .. }: Progress<'_>) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match *state {
            State::Finished => return,
            State::Drawn(at) if at.elapsed() < Duration::from_millis(50) => return,
            _ => *state = State::Drawn(Instant::now()),
        }
        let count = total.map_or(done.to_string(), |total| {
            let filled = (done.min(total) as f64 / total.max(1) as f64 * WIDTH as f64) as usize;
            format!("[{:WIDTH$}] {done}/{total}", "#".repeat(filled))
        });
        // The line is truncated, because a line that wraps cannot be redrawn in place.
        let line = format!("{count} {}", printable(message).replace(['\n', '\t'], " "));
        let _ = write!(io::stderr(), "{CLEAR_LINE}{line:.78}");
    }

    /// Erases the bar until the next progress report.
    pub fn erase(&self) {
        self.erase_and_set(State::Blank);
    }

    /// Erases the bar for good. Progress that a cancelled tool reports afterwards is not drawn.
    pub fn finish(&self) {
        self.erase_and_set(State::Finished);
    }

    fn erase_and_set(&self, next: State) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state, State::Finished) {
            return;
        }
        if let State::Drawn(_) = std::mem::replace(&mut *state, next) {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
