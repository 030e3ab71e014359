//! The context that tools, subscribers, loaders and refiners receive.

use std::fmt;
use std::sync::Arc;

use super::call_error::CallError;
use super::caller::Caller;
use super::error::{Error, Result};
use super::invoker::{Capability, Invoker};
use super::log_level::LogLevel;
use super::roots::Roots;
use super::secrets::Secrets;
use super::signal::Signal;
use super::state::States;

/// Information about the current call: the caller, the invoker and the application's state.
///
/// A tool gets it through a parameter of type `&Context`. It is cheap to clone.
#[derive(Clone)]
pub struct Context {
    pub(crate) caller: Caller,
    pub(crate) invoker: Option<Invoker>,
    pub(crate) states: Arc<States>,
    pub(crate) signal: Option<Signal>,
    pub(crate) conversation: Option<Arc<str>>,
    pub(crate) on_progress: Option<ProgressListener>,
    pub(crate) on_log: Option<LogListener>,
    pub(crate) secrets: Option<Secrets>,
    pub(crate) roots: Option<Roots>,
}

type ProgressListener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;
type LogListener = Arc<dyn Fn(LogLevel, &str) + Send + Sync>;

/// A tool's report of its progress. See [`Context::progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// How many steps are done.
    pub done: u64,
    /// How many steps there are, if that is known.
    pub total: Option<u64>,
    /// What the tool is doing. It may be empty.
    pub message: &'a str,
}

impl Context {
    pub(crate) fn new(states: Arc<States>, invoker: Option<Invoker>) -> Self {
        let caller = Caller::anonymous();
        Self {
            caller,
            invoker,
            states,
            signal: None,
            conversation: None,
            on_progress: None,
            on_log: None,
            secrets: None,
            roots: None,
        }
    }

    /// Whether the call has an invoker with this capability.
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.invoker.as_ref().is_some_and(|invoker| invoker.has(capability))
    }

    /// Masks the call's sensitive values in `error`, and logs it if it is internal.
    pub(crate) fn report(&self, mut error: Error) -> CallError {
        self.secrets.iter().for_each(|secrets| error.mask(secrets));
        error.into()
    }

    /// Who is calling.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The kind of caller. Tools rarely need this, because subscribers adapt a call to its invoker.
    pub fn invoker(&self) -> Option<&Invoker> {
        self.invoker.as_ref()
    }

    /// The `T` that was given to [`Builder::state`](crate::Builder::state).
    ///
    /// # Errors
    ///
    /// An internal error if there is no such state. A [`State<T>`](crate::State) parameter avoids
    /// that, because it is checked when the runtime is built.
    pub fn state<T: Send + Sync + 'static>(&self) -> Result<&T> {
        self.states.get::<T>().map(|state| &**state)
    }

    /// The part of the [store](crate::store) that belongs to this caller and conversation.
    #[cfg(feature = "store")]
    pub fn locker(&self) -> super::store::Locker<'_> {
        self.states.storage.scoped(self.caller.name(), self.conversation.as_deref())
    }

    /// Reports the tool's progress to the caller. You can call this often, because connectors
    /// forward only the latest report.
    ///
    /// ```
    /// /// Rebuilds the index.
    /// #[tool::tool]
    /// fn reindex(cx: &tool::Context) -> tool::Result<()> {
    ///     for shard in 0..8 {
    ///         if cx.is_cancelled() {
    ///             return Err(tool::Error::cancelled());
    ///         }
    ///         cx.progress(shard, Some(8), "Indexing");
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn progress(&self, done: u64, total: Option<u64>, message: &str) {
        if let Some(listener) = &self.on_progress {
            listener(Progress { done, total, message: &self.masked(message.to_owned()) });
        }
    }

    /// Sends a line to the caller while the tool runs. Unlike progress reports, lines are not
    /// merged, and they arrive in order. The call's sensitive values are masked.
    ///
    /// An MCP client receives the levels that it asked for, and the command `run` prints to stderr.
    /// If an MCP client falls far behind, it misses lines and is told how many.
    ///
    /// ```
    /// /// Builds the site.
    /// #[tool::tool]
    /// fn build(cx: &tool::Context) {
    ///     for page in ["index", "about"] {
    ///         cx.log(tool::LogLevel::Info, format_args!("Rendered {page}"));
    ///     }
    /// }
    /// ```
    pub fn log(&self, level: LogLevel, line: impl fmt::Display) {
        if let Some(listener) = &self.on_log {
            listener(level, &self.masked(line.to_string()));
        }
    }

    fn masked(&self, mut text: String) -> String {
        self.secrets.iter().for_each(|secrets| _ = secrets.mask(&mut text));
        text
    }

    /// Whether the call was cancelled or ran out of time. A modifying tool is never interrupted,
    /// but it can check this between steps.
    pub fn is_cancelled(&self) -> bool {
        self.signal.as_ref().is_some_and(Signal::is_raised)
    }

    /// Waits until the call is cancelled or runs out of time, which may never happen.
    pub async fn cancelled(&self) {
        match &self.signal {
            Some(signal) => signal.raised().await,
            None => std::future::pending().await,
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("caller", &self.caller)
            .field("invoker", &self.invoker)
            .finish_non_exhaustive()
    }
}
