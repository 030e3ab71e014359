//! One tool and one subscriber. Try `cargo run -p hello -- run greet name=Ada`, and then the same
//! with `--invoker orchestration`.

use std::process::ExitCode;

use tool::event::PostInvoke;
use tool::{Runtime, subscriber, tool};

/// Greets someone by name.
///
/// # Returns
///
/// The greeting.
#[tool(operation = "transform")]
fn greet(
    /// Who to greet.
    #[input(min_length = 1, max_length = 40)]
    name: &str,
    /// How many exclamation marks to end with.
    #[input(default = 1, max = 5)]
    excitement: usize,
) -> String {
    format!("Hello, {name}{}", "!".repeat(excitement))
}

/// Workflow platforms show the message, so give them the greeting there too.
#[subscriber(invoker = "orchestration", tool = "greet", keeps_shape)]
fn greeting_as_message(event: &mut PostInvoke<'_>) {
    if let Some(greeting) = event.get("result").and_then(|result| result.as_str()) {
        event.set_message(greeting.to_owned());
    }
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    Ok(tool::cli::main(Runtime::builder().build()?).await)
}
