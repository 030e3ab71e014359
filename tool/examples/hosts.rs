//! One tool for each kind of result that an MCP host could lose on the way to its model.
//! `.ci/interop/run hosts` serves them to real hosts.

use std::process::ExitCode;

use tool::event::PostInvoke;
use tool::invoker::MCP;
use tool::{Error, Media, Output, Reply, Runtime, subscriber, tool};

/// One grey pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\nIDAT\x78\x9c\x63\x68\0\0\0\x82\0\x81\x77\xcd\x72\xb6\0\0\0\0IEND\xae\x42\x60\x82";

#[derive(Output)]
struct Payment {
    /// The amount that was paid.
    paid: u32,
}

/// Returns outputs with a message. It could attach files, so it publishes no output schema.
#[tool(operation = "read")]
fn pay() -> Reply<Payment> {
    Reply::new(Payment { paid: 40 }).message("Only 40 of 100 was paid.")
}

/// Returns outputs alone, and publishes an output schema.
#[tool(operation = "read")]
fn last_payment() -> Payment {
    Payment { paid: 40 }
}

/// Returns outputs with a message, an image and a text file.
#[tool(operation = "read")]
fn receipt() -> Reply<Payment> {
    pay()
        .attach(Media::new("image/png", PNG))
        .attach(Media::new("text/csv", "item,price\nlamp,40\n").with_uri("file:///receipt.csv"))
}

#[subscriber(invoker = MCP, keeps_shape)]
fn add_hint(event: &mut PostInvoke<'_>) {
    if event.get("paid").is_some() {
        event.add_hint("Pay the rest later.");
    }
}

/// Returns an SVG image, which no model accepts as an image.
#[tool(operation = "read")]
fn logo() -> Media {
    Media::new("image/svg+xml", "<svg><title>Lamp</title></svg>")
}

/// Returns an integer that a double cannot hold.
///
/// # Returns
///
/// The id.
#[tool(operation = "read")]
fn large_id() -> u64 {
    1_234_567_890_123_456_789
}

/// Returns text that JSON would have to escape.
///
/// # Returns
///
/// The source code.
#[tool(operation = "read")]
fn source_code() -> String {
    "fn main() {\n\tprintln!(\"a\\\\b <é>\");\n}".to_owned()
}

/// Always fails.
#[tool(operation = "read")]
fn fail() -> tool::Result<()> {
    Err(Error::failed("The printer is out of paper."))
}

/// Reports the type of a free-form argument.
///
/// # Returns
///
/// The argument, as Rust's `Debug` formats it.
#[tool(operation = "read")]
fn inspect(
    /// Any JSON.
    data: serde_json::Value,
) -> String {
    format!("{data:?}")
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    Ok(tool::cli::main(Runtime::builder().build()?).await)
}
