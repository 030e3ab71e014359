//! Compiles the connectors and the built-in subscribers as if they were another crate.
//!
//! Their `crate::` paths resolve to this file, which has only the public API of `tool`. So this
//! stops compiling if they use a private item, which a third party could not.
#![allow(dead_code, unused_imports, reason = "nothing calls this copy")]

#[path = "../src/connect/mod.rs"]
mod connect;
#[path = "../src/transform/mod.rs"]
#[allow(unfulfilled_lint_expectations, reason = "the slice is declared in another crate here")]
mod transform;

use tool::*;

use self::connect::{Runner, agent, catalog, cli, explorer, http, mcp, orchestration};
