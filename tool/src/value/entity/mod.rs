//! Entities are records that callers refer to by id, and that the runtime loads for a tool.

pub(crate) mod any;
pub(crate) mod loader;
pub(crate) mod typed;
