//! The tools that MCP's conformance suite calls by name, for `.ci/interop/run conformance`:
//! `cargo run --example conformance --features full -- serve mcp --no-auth`.

use std::process::ExitCode;
use std::time::Duration;

use tool::{Context, Error, Media, Reply, Runtime, tool};

/// One grey pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\nIDAT\x78\x9c\x63\x68\0\0\0\x82\0\x81\x77\xcd\x72\xb6\0\0\0\0IEND\xae\x42\x60\x82";

/// No samples, at 8 kHz.
const WAV: &[u8] =
    b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";

fn say(message: &str) -> Reply<()> {
    Reply::new(()).message(message)
}

/// Gives a text.
#[tool(operation = "read")]
fn test_simple_text() -> Reply<()> {
    say("This is a simple text response for testing.")
}

/// Gives an image.
#[tool(operation = "read")]
fn test_image_content() -> Media {
    Media::new("image/png", PNG)
}

/// Gives a sound.
#[tool(operation = "read")]
fn test_audio_content() -> Media {
    Media::new("audio/wav", WAV)
}

/// Gives a resource.
#[tool(operation = "read")]
fn test_embedded_resource() -> Media {
    Media::new("text/plain", "A resource.").with_uri("test://embedded-resource")
}

/// Gives a text, an image and a resource.
#[tool(operation = "read")]
fn test_multiple_content_types() -> Reply<()> {
    say("Three kinds of content.").attach(test_image_content()).attach(test_embedded_resource())
}

/// Fails.
#[tool(operation = "read")]
fn test_error_handling() -> tool::Result<()> {
    Err(Error::failed("This tool always fails."))
}

/// Reports its progress three times.
#[tool(operation = "read")]
async fn test_tool_with_progress(cx: &Context) {
    for done in [0, 50, 100] {
        cx.progress(done, Some(100), "");
        // Far longer than the pause within which reports are merged, even on a busy machine.
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

/// Does nothing, so the suite must see no log message.
#[tool(operation = "read")]
fn test_logging_tool() {}

/// Asks first, which must put no request on the response's stream.
#[tool(destructive)]
fn test_streaming_elicitation() {}

/// Asks first.
#[tool(destructive)]
fn test_input_required_result_elicitation() {}

/// Asks first, and so runs only once its state has come back.
#[tool(destructive)]
fn test_input_required_result_request_state() -> Reply<()> {
    say("state-ok")
}

/// Asks first, and must refuse a state that was altered.
#[tool(destructive)]
fn test_input_required_result_tampered_state() {}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    Ok(tool::cli::main(Runtime::builder().build()?).await)
}
