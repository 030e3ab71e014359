//! Who is calling, through what, with which state, and how a call can fail.

mod call_error;
mod caller;
pub mod diagnostics;
mod error;
pub mod invoker;
pub(crate) mod secrets;
mod signal;
mod state;
#[cfg(feature = "store")]
pub mod store;

use std::fmt;
use std::sync::Arc;

pub use self::call_error::CallError;
pub use self::caller::Caller;
pub use self::error::{Error, ErrorKind, Result, Violation};
use self::invoker::Invoker;
pub use self::signal::Signal;
pub(crate) use self::state::States;
pub use self::state::{Inject, State, StateKey};

/// What a tool, a subscriber or a loader can know of the call that it serves.
///
/// A tool gets it through a parameter of type `&Context`. It is cheap to clone.
#[derive(Clone)]
pub struct Context {
    pub(crate) caller: Caller,
    pub(crate) invoker: Option<Invoker>,
    pub(crate) states: Arc<States>,
    pub(crate) signal: Option<Signal>,
    pub(crate) conversation: Option<Arc<str>>,
    pub(crate) on_progress: Option<Listener>,
    pub(crate) secrets: Option<secrets::Secrets>,
}

type Listener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// How far a tool has come. See [`Context::progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// How many steps are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
    /// What is going on. May be empty.
    pub message: &'a str,
}

impl Context {
    pub(crate) fn new(states: Arc<States>) -> Self {
        let caller = Caller::anonymous();
        Self {
            caller,
            invoker: None,
            states,
            signal: None,
            conversation: None,
            on_progress: None,
            secrets: None,
        }
    }

    pub(crate) fn has(&self, capability: invoker::Capability) -> bool {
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

    /// Through what they are calling. Tools rarely need to know: that is what subscribers are for.
    pub fn invoker(&self) -> Option<&Invoker> {
        self.invoker.as_ref()
    }

    /// The `T` that was given to [`Builder::state`](crate::Builder::state).
    ///
    /// # Errors
    ///
    /// An internal error if there is none. A tool's [`State<T>`] parameter is checked at start
    /// instead.
    pub fn state<T: Send + Sync + 'static>(&self) -> Result<&T> {
        let state = self.states.get::<T>().and_then(|state| state.downcast_ref());
        state.ok_or_else(|| StateKey::of::<T>().remedy().into())
    }

    /// Says how far the tool has come, to whoever listens. Call it as often as you like: connectors
    /// pass on only the latest.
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
            let mut message = message.to_owned();
            self.secrets.iter().for_each(|secrets| _ = secrets.mask(&mut message));
            listener(Progress { done, total, message: &message });
        }
    }

    /// Whether the call was cancelled or ran out of time. A modifying tool is left to finish, and
    /// can look here between steps.
    pub fn is_cancelled(&self) -> bool {
        self.signal.as_ref().is_some_and(Signal::is_raised)
    }

    /// Waits until the call is cancelled or runs out of time, which may be never.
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
