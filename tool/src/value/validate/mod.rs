//! Validates a document against its definitions.
//!
//! Inputs, outputs, defaults and examples all pass through this one validator. It does not change
//! the document, so it can run again after a subscriber has. Each file adds methods to
//! [`Inspector`](inspector::Inspector), and uses only those of the files before it: `inspector`,
//! `validator`, `mask`, `explain`, `defaults`.

pub(crate) mod defaults;
pub(crate) mod explain;
pub(crate) mod inspector;
mod mask;
pub(crate) mod validator;
