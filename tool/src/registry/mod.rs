//! Build time: collects the tools and subscribers, checks them, and plans each tool's calls.
//!
//! A `Builder` becomes a `Registry`, which never changes afterwards. `Runtime::replace` replaces the whole registry.

mod adjust;
pub(crate) mod asked;
pub(crate) mod assemble;
pub(crate) mod builder;
pub(crate) mod dynamic;
pub(crate) mod error;
pub(crate) mod lint;
pub(crate) mod lookup;
pub(crate) mod normalize;
pub(crate) mod order;
pub(crate) mod plan;
mod routes;
mod shown_errors;
pub(crate) mod spec;
pub(crate) mod suppliers;
