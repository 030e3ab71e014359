//! What surrounds a call: the caller, the invoker, application state, the store, and errors.
//!
//! This layer knows nothing about values or tools.

pub(crate) mod call_context;
pub(crate) mod call_error;
pub(crate) mod caller;
pub mod diagnostics;
pub(crate) mod error;
mod error_map;
mod for_test;
pub(crate) mod inject;
pub mod invoker;
pub(crate) mod log_level;
pub(crate) mod roots;
pub(crate) mod secrets;
pub(crate) mod signal;
pub(crate) mod state;
#[cfg(feature = "store")]
pub mod store;
mod sync;
