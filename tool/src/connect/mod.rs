//! The connectors, one feature each. They use only what any crate could.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "runner")]
mod runner;

#[cfg(feature = "runner")]
pub use self::runner::Runner;

/// `[{"path", "message"}]`
#[cfg(feature = "cli")]
fn violations(error: &crate::CallError) -> crate::Value {
    let violations = error.violations().iter();
    violations.map(|it| crate::Value::map([("path", &it.path), ("message", &it.message)])).collect()
}
