//! `#[cfg]` on tools, parameters, fields and variants.

use serde_json::json;
use tool::{Input, Output, tool};

use crate::{RUNTIME, call, input_names, refused};

/// Is left out.
#[cfg(false)]
#[tool]
fn absent_before(_: Missing) {}

/// Is left out.
#[tool]
#[cfg(false)]
fn absent_after(_: Missing) {}

#[tool::subscriber(invoker = "*")]
#[cfg(false)]
fn absent_subscriber(_: Missing) {}

/// Is there.
#[cfg_attr(true, tool)]
#[cfg(true)]
fn present() {}

#[test]
fn tools() {
    assert!(!RUNTIME.tools().iter().any(|tool| tool.id().starts_with("absent")));
    assert_eq!(call("present", json!({})), json!({}));
}

#[derive(Input, Output)]
enum Mode {
    #[cfg(false)]
    Off(Missing),
    #[cfg(true)]
    On,
}

#[derive(Input, Output)]
struct Settings {
    #[cfg(false)]
    off: Missing,
    /// The mode.
    #[cfg(true)]
    #[cfg_attr(true, output(rename = "on"))]
    mode: Mode,
}

/// Gives the settings back.
#[tool]
fn configured(
    /// The settings, elsewhere.
    #[cfg(false)]
    #[input(min = 1, default = MISSING)]
    settings: Missing,
    /// The settings.
    #[cfg(true)]
    settings: Settings,
    #[cfg(false)] _state: tool::State<Missing>,
    #[cfg(true)] _cx: &tool::Context,
) -> Settings {
    settings
}

#[test]
fn parameters_fields_and_variants() {
    assert_eq!(input_names("configured"), ["settings"]);
    assert_eq!(call("configured", json!({"settings": {"mode": "on"}})), json!({"on": "on"}));
    let off = json!({"settings": {"mode": "off", "off": 1}});
    assert_eq!(refused("configured", off), ["settings.mode", "settings.off"]);
}
