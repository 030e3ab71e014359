//! Makes a [`Context`] without a runtime, so that a unit test can call a tool's function directly.

use std::sync::Arc;

use super::call_context::Context;
use super::caller::Caller;

impl Context {
    /// Creates a context for a unit test. It has no invoker and no state, and is never cancelled.
    ///
    /// ```
    /// use tool::{Caller, Context};
    ///
    /// struct Limit(u32);
    ///
    /// let cx = Context::for_test(Caller::new("ada")).with_state(Limit(3));
    /// assert_eq!(cx.caller().name(), "ada");
    /// assert_eq!(cx.state::<Limit>().unwrap().0, 3);
    /// ```
    pub fn for_test(caller: Caller) -> Self {
        Self { caller, ..Self::new(Arc::default(), None) }
    }

    /// Adds state to this context alone, as [`Builder::state`](crate::Builder::state) does to a runtime.
    #[must_use]
    pub fn with_state<T: Send + Sync + 'static>(mut self, state: T) -> Self {
        Arc::make_mut(&mut self.states).insert(state);
        self
    }
}
