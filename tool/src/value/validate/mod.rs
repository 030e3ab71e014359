//! Validates a document against its definitions.
//!
//! Inputs, outputs, defaults and examples all pass through this one validator. The validator does not change
//! the document, so it can run again after a subscriber has edited the document. Each file adds methods to
//! [`Inspector`](inspector::Inspector), and uses only the methods of earlier files, in this order:
//! `inspector`, `validator`, `mask`, `explain`, `defaults`.

pub(crate) mod defaults;
pub(crate) mod explain;
pub(crate) mod inspector;
mod mask;
pub(crate) mod validator;
