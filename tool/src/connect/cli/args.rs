//! Constructors for clap's arguments, and the arguments that several commands share.

use clap::{Arg, ArgAction};

/// Returns the argument `--name VALUE`.
pub(super) fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

/// Returns the argument `--name`, which takes no value.
pub(super) fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

pub(super) fn invoker_option() -> Arg {
    option("invoker", "ID", "Act as this invoker [default: cli]")
}

/// Returns the arguments that configure MCP, for the commands `mcp` and `serve`.
#[cfg(any(feature = "mcp", feature = "http"))]
pub(super) fn mcp_flags() -> [Arg; 3] {
    [
        flag("compact", "Send MCP clients only the reduced text, in pages if it is long"),
        flag(
            "no-confirm",
            "Run destructive tools without asking, for MCP hosts that ask for approval themselves",
        ),
        store_option(),
    ]
}

pub(super) fn store_option() -> Arg {
    option(
        "store",
        "URL",
        "Keep handles in Redis or Valkey [default: $TOOL_STORE, or else in memory]",
    )
}
