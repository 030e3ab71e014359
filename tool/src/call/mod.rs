//! Call time: prepares a call's inputs, runs the tool, and delivers its outputs.
//!
//! `execution.rs` holds the call sequence. Each of its steps is a file of its own.

mod answers;
mod arguments;
mod ask;
mod entities;
mod execution;
mod inputs;
mod names;
mod outputs;
pub(crate) mod prepare;
mod preview;
mod question;
mod refine;
pub(crate) mod request;
pub(crate) mod runtime;
pub(crate) mod topic;
mod transform;
