//! The tools, prompts and resources that MCP's conformance suite uses by name, for
//! `.ci/interop/run conformance`, and a few more for `.ci/interop/run clients`:
//! `cargo run --example conformance --features full -- serve mcp --no-auth`.

use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tool::mcp::{Mcp, Notifier};
use tool::{
    Context, Error, Input, InputDefinition, LogLevel, Media, Message, Reply, Roots, Runtime, State,
    tool,
};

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

/// Logs a line, which a client must not receive unless it asked for a level.
#[tool(operation = "read")]
fn test_logging_tool(cx: &Context) {
    cx.log(LogLevel::Info, "A line.");
}

/// Logs three lines, and one more for debugging.
#[tool(operation = "read")]
async fn test_tool_with_logging(cx: &Context) {
    cx.log(LogLevel::Debug, "Tool called");
    for line in ["Tool execution started", "Tool processing data", "Tool execution completed"] {
        cx.log(LogLevel::Info, line);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Swaps the runtime, so that clients are told to list the tools again.
#[tool]
fn test_trigger_tool_change(runtime: State<Arc<OnceLock<Runtime>>>) -> tool::Result<()> {
    let runtime = runtime.get().ok_or("the runtime is not built")?;
    runtime.replace(&runtime.to_builder().build()?);
    Ok(())
}

/// Does the same, for the list of prompts.
#[tool]
fn test_trigger_prompt_change(runtime: State<Arc<OnceLock<Runtime>>>) -> tool::Result<()> {
    test_trigger_tool_change(runtime)
}

/// A prompt without arguments.
#[tool::prompt]
fn test_simple_prompt() -> &'static str {
    "This is a simple prompt for testing."
}

/// A prompt with arguments.
#[tool::prompt]
fn test_prompt_with_arguments(
    /// The first argument.
    arg1: &str,
    /// The second argument.
    arg2: &str,
) -> String {
    format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'")
}

/// A prompt that embeds a resource.
#[tool::prompt]
fn test_prompt_with_embedded_resource(
    /// The resource's URI.
    #[input(rename = "resourceUri")]
    uri: String,
) -> Vec<Message> {
    let resource = Media::new("text/plain", "Embedded resource content for testing.").with_uri(uri);
    vec![Message::user(resource), Message::user("Please process the embedded resource above.")]
}

/// A prompt with an image.
#[tool::prompt]
fn test_prompt_with_image() -> Vec<Message> {
    vec![Message::user(test_image_content()), Message::user("Please analyze the image above.")]
}

/// A text.
#[tool::resource(uri = "test://static-text", media_type = "text/plain")]
fn static_text() -> &'static str {
    "This is the content of the static text resource."
}

/// An image.
#[tool::resource(uri = "test://static-binary", media_type = "image/png")]
fn static_binary() -> &'static [u8] {
    PNG
}

/// A text that clients subscribe to.
#[tool::resource(uri = "test://watched-resource")]
fn watched() -> &'static str {
    "Watched."
}

/// The data for an id.
#[tool::resource(uri = "test://template/{id}/data", media_type = "application/json")]
fn template(
    /// Any id.
    id: &str,
) -> String {
    let data = format!("Data for ID: {id}");
    serde_json::json!({"id": id, "templateTest": true, "data": data}).to_string()
}

#[derive(Clone, Copy, Debug, tool::Input)]
enum Country {
    Denmark,
    Norway,
}

fn cities(city: tool::InputDefinition, country: Country) -> tool::InputDefinition {
    match country {
        Country::Denmark => city.choices(["Odense"]),
        Country::Norway => city.choices(["Bergen", "Trondheim", "Oslo"]),
    }
}

/// A city, whose completions depend on its country.
#[tool::resource(uri = "test://cities/{country}/{city}")]
fn city(
    /// The country.
    country: Country,
    /// The city.
    #[input(refine = cities(country))]
    city: &str,
) -> String {
    format!("{city} is in {country:?}.")
}

/// Announces that a resource has changed.
#[tool]
fn touch(
    /// The resource's URI.
    uri: String,
    notifier: State<Notifier>,
) {
    notifier.resource_changed(uri);
}

/// Logs a line, and then waits until it is cancelled.
#[tool(concurrent)]
async fn wait(cx: &Context, cancelled: State<AtomicU32>) {
    cx.log(LogLevel::Info, "Waiting");
    cx.cancelled().await;
    cancelled.fetch_add(1, SeqCst);
}

/// Counts cancellations.
///
/// # Returns
///
/// How many calls of `wait` have been cancelled.
#[tool(operation = "read")]
fn count_cancelled(cancelled: State<AtomicU32>) -> u32 {
    cancelled.load(SeqCst)
}

/// Needs a confirmation, which must not appear as a request on the response's stream.
#[tool(destructive)]
fn test_streaming_elicitation() {}

#[derive(Input)]
struct Name {
    /// Your name.
    name: String,
}

/// Greets the user by the name that they give.
#[tool(operation = "read")]
fn test_input_required_result_elicitation(
    /// What is your name?
    #[input(ask)]
    user_name: Name,
) -> Reply<()> {
    message_only(&format!("Hello, {}!", user_name.name))
}

/// Asks two questions, and words the second from the first answer.
#[tool(operation = "read")]
fn test_input_required_result_multi_round(
    /// What is your name?
    #[input(ask, min_length = 1)]
    name: &str,
    /// What is your favorite color?
    #[input(ask, refine = address_by(name))]
    color: &str,
) -> Reply<()> {
    message_only(&format!("{name} likes {color}."))
}

fn address_by(input: InputDefinition, name: &str) -> InputDefinition {
    input.with_description(format!("What is your favorite color, {name}?"))
}

/// Asks the user what the prompt is about.
#[tool::prompt]
fn test_input_required_result_prompt(
    /// What context should the prompt use?
    #[input(ask)]
    context: &str,
) -> String {
    format!("Answer in this context: {context}")
}

/// Lists the client's roots.
#[tool(operation = "read")]
fn test_input_required_result_list_roots(roots: Roots) -> Reply<()> {
    message_only(&format!("The roots are {:?}.", &*roots))
}

#[derive(Debug, Input)]
struct Account {
    /// The user's name.
    username: String,
    /// The user's email address.
    email: String,
}

/// Asks for an account, with a question that the caller words.
#[tool(operation = "read")]
fn test_elicitation(
    /// The message to show to the user.
    message: &str,
    /// Who are you?
    #[input(ask, refine = reword(message))]
    account: Option<Account>,
) -> Reply<()> {
    message_only(&format!("User response to {message:?}: {account:?}"))
}

fn reword(input: InputDefinition, message: &str) -> InputDefinition {
    input.with_description(message)
}

#[derive(Debug, Input)]
enum Status {
    Active,
    Inactive,
    Pending,
}

#[derive(Debug, Input)]
struct Profile {
    /// The user's name.
    #[input(default = "John Doe")]
    name: String,
    /// The user's age.
    #[input(default = 30)]
    age: u8,
    /// The user's score.
    #[input(default = 95.5)]
    score: f64,
    /// The state of the account.
    #[input(default = Status::Active)]
    status: Status,
    /// Whether the account is verified.
    #[input(default = true)]
    verified: bool,
}

/// Asks for a form in which every field has a default.
#[tool(operation = "read")]
fn test_elicitation_sep1034_defaults(
    /// Is this profile right?
    #[input(ask)]
    profile: Profile,
) -> Reply<()> {
    message_only(&format!("Elicitation completed: {profile:?}"))
}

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
    let (notifier, own_runtime) = (Notifier::new(), Arc::new(OnceLock::new()));
    let builder = Runtime::builder().state(notifier.clone()).state(AtomicU32::new(0));
    let runtime = builder.state(Arc::clone(&own_runtime)).build()?;
    own_runtime.get_or_init(|| runtime.clone());
    Ok(tool::cli::Cli::new(runtime).mcp(Mcp::new().notifier(notifier)).main().await)
}
