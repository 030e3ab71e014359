//! The tools that MCP's conformance suite calls by name, for `.ci/interop/run conformance`:
//! `cargo run --example conformance --features full -- serve mcp --no-auth`.

use std::process::ExitCode;
use std::time::Duration;

use tool::{Context, Error, Media, Reply, Runtime, tool};

/// A PNG image of one grey pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\nIDAT\x78\x9c\x63\x68\0\0\0\x82\0\x81\x77\xcd\x72\xb6\0\0\0\0IEND\xae\x42\x60\x82";

/// A WAV file at 8 kHz, with no samples.
const WAV: &[u8] =
    b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";

fn message_only(message: &str) -> Reply<()> {
    Reply::new(()).message(message)
}

/// Returns a text.
#[tool(operation = "read")]
fn test_simple_text() -> Reply<()> {
    message_only("This is a simple text response for testing.")
}

/// Returns an image.
#[tool(operation = "read")]
fn test_image_content() -> Media {
    Media::new("image/png", PNG)
}

/// Returns a sound.
#[tool(operation = "read")]
fn test_audio_content() -> Media {
    Media::new("audio/wav", WAV)
}

/// Returns a resource.
#[tool(operation = "read")]
fn test_embedded_resource() -> Media {
    Media::new("text/plain", "A resource.").with_uri("test://embedded-resource")
}

/// Returns a text, an image and a resource.
#[tool(operation = "read")]
fn test_multiple_content_types() -> Reply<()> {
    message_only("Three kinds of content.")
        .attach(test_image_content())
        .attach(test_embedded_resource())
}

/// Always fails.
#[tool(operation = "read")]
fn test_error_handling() -> tool::Result<()> {
    Err(Error::failed("This tool always fails."))
}

/// Reports its progress three times.
#[tool(operation = "read")]
async fn test_tool_with_progress(cx: &Context) {
    for done in [0, 50, 100] {
        cx.progress(done, Some(100), "");
        // Reports that are close together are merged. This pause prevents that on a busy machine.
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

/// Does nothing, so the suite must see no log message.
#[tool(operation = "read")]
fn test_logging_tool() {}

/// Needs a confirmation, which must not appear as a request on the response's stream.
#[tool(destructive)]
fn test_streaming_elicitation() {}

/// Needs a confirmation.
#[tool(destructive)]
fn test_input_required_result_elicitation() {}

/// Needs a confirmation, so it runs only after the client returns the `requestState`.
#[tool(destructive)]
fn test_input_required_result_request_state() -> Reply<()> {
    message_only("state-ok")
}

/// Needs a confirmation, and must not run if the client alters the `requestState`.
#[tool(destructive)]
fn test_input_required_result_tampered_state() {}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    Ok(tool::cli::main(Runtime::builder().build()?).await)
}
