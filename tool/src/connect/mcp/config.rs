//! The options of an MCP server. Each transport's module adds its own method to `Mcp`, such as
//! `serve_stdio` or `router`.

use super::changes::Notifier;
use crate::Runner;

/// The options of an MCP server: how it describes itself, and how it runs calls.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcp {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) instructions: Option<String>,
    pub(super) no_confirm: bool,
    pub(super) notifier: Option<Notifier>,
    pub(in crate::connect) runner: Option<Runner>,
}

impl Default for Mcp {
    fn default() -> Self {
        Self::new()
    }
}

impl Mcp {
    /// Creates a server that is named after the program's file, and that asks the user before a
    /// destructive call.
    pub fn new() -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().map_or("tool".into(), |stem| stem.to_string_lossy().into());
        Self {
            name,
            version: "0".into(),
            instructions: None,
            no_confirm: false,
            notifier: None,
            runner: None,
        }
    }

    /// Sets the name and version that the server reports to clients.
    pub fn name(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { name: name.into(), version: version.into(), ..self }
    }

    /// Sets instructions that tell a model how to use the tools together.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        Self { instructions: Some(instructions.into()), ..self }
    }

    /// Runs destructive tools without asking. Use this for hosts that have their own approval
    /// prompt.
    pub fn no_confirm(self, no_confirm: bool) -> Self {
        Self { no_confirm, ..self }
    }

    /// Lets clients subscribe to resources, whose changes you announce through `notifier`.
    pub fn notifier(self, notifier: Notifier) -> Self {
        Self { notifier: Some(notifier), ..self }
    }

    /// Sets the runner, which decides the deadline and the number of calls in flight. On HTTP, the
    /// default is the HTTP server's runner.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner: Some(runner), ..self }
    }
}
