//! A tool for each thing that the explorer can show, for `.ci/interop/run explorer`:
//! `cargo run --example gallery --features full -- serve explorer`.
//!
//! `GALLERY_FILLERS` adds that many tools, to make a long list.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::Value;
use tool::{
    Context, DynamicTool, Input, InputDefinition, Media, Output, Reply, Runtime, State, tool,
};

/// One grey pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55\
    \0\0\0\nIDAT\x78\x9c\x63\x68\0\0\0\x82\0\x81\x77\xcd\x72\xb6\0\0\0\0IEND\xae\x42\x60\x82";

#[derive(Input, Debug)]
enum Speed {
    /// Within a week.
    Standard,
    /// By tomorrow.
    Express,
}

/// Takes one of each simple type.
///
/// # Returns
///
/// What arrived, as Rust writes it.
#[tool(operation = "read")]
#[allow(clippy::too_many_arguments, clippy::option_option, reason = "each is a control")]
fn scalars(
    /// A short text.
    #[input(max_length = 20, examples = ["Ada", "Grace"])]
    name: Option<String>,
    /// A long text, which null would erase.
    #[input(format = "text")]
    note: Option<Option<String>>,
    /// An integer of up to 64 bits.
    serial: Option<u64>,
    /// A number with limits.
    #[input(min = 0, max = 1, default = 0.5)]
    ratio: f64,
    /// Yes or no.
    gift: Option<bool>,
    /// One of a few.
    speed: Option<Speed>,
    /// A day.
    #[input(format = "date")]
    day: Option<String>,
    /// A secret.
    #[input(sensitive)]
    password: Option<String>,
    /// Any JSON.
    extra: Option<Value>,
) -> String {
    let extra = extra.map(|json| json.to_string());
    format!(
        "{name:?} {note:?} {serial:?} {ratio} {gift:?} {speed:?} {day:?} {password:?} {extra:?}"
    )
}

#[derive(Input, Debug)]
#[allow(dead_code, reason = "read through `Debug`")]
struct Section {
    /// Its heading.
    #[input(min_length = 2)]
    heading: String,
    /// The sections within it.
    #[input(max_items = 2)]
    sections: Option<Vec<Section>>,
}

#[derive(Input, Debug)]
#[allow(dead_code, reason = "read through `Debug`")]
enum Delivery {
    /// It is picked up.
    Pickup,
    /// It goes to a locker.
    Locker {
        /// Which one.
        number: u8,
        /// What opens it.
        #[input(sensitive)]
        code: String,
    },
}

#[derive(Input, Debug)]
#[input(mixed)]
#[allow(dead_code, reason = "read through `Debug`")]
enum Recipient {
    /// Their customer number.
    Number(u64),
    /// Their address.
    Email(#[input(format = "email")] String),
}

/// Takes values that hold other values.
///
/// # Returns
///
/// What arrived, as Rust writes it.
#[tool(operation = "read")]
fn structures(
    /// A map that contains itself.
    outline: Option<Section>,
    /// One of several variants.
    delivery: Option<Delivery>,
    /// A map with free keys.
    stock: Option<BTreeMap<String, u8>>,
    /// A list of mixed values.
    recipients: Option<Vec<Recipient>>,
) -> String {
    format!("{outline:?} {delivery:?} {stock:?} {recipients:?}")
}

async fn kind_of(value: InputDefinition, name: &str, _: &Context) -> tool::Result<InputDefinition> {
    Ok(if name == "token" { value.sensitive() } else { value })
}

/// Takes a value that may be a secret.
#[tool(operation = "read")]
fn setting(
    /// Which setting. The value of `token` is sensitive.
    name: &str,
    /// Its value.
    #[input(refine = kind_of(name))]
    value: &str,
) {
    let _ = (name, value);
}

#[derive(Output)]
struct Row {
    /// Counts down from the largest integer.
    serial: u64,
    /// Its name.
    name: String,
}

/// Makes a table.
///
/// # Returns
///
/// The rows.
#[tool(operation = "read")]
fn rows(
    /// How many rows.
    #[input(max = 100_000, default = 3)]
    count: u64,
) -> Vec<Row> {
    (0..count).map(|n| Row { serial: u64::MAX - n, name: format!("Row {n}") }).collect()
}

/// Gives an image and a file.
#[tool(operation = "read")]
fn picture() -> Reply<()> {
    Reply::new(()).attach(Media::new("image/png", PNG)).attach(Media::new("text/html", "<b>Hi</b>"))
}

#[derive(Default)]
struct Running {
    calls: AtomicU32,
}

/// Counts a call for as long as its future lives.
struct Counted<'a>(&'a Running);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.calls.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Takes its time, and reports its progress.
#[tool(operation = "read")]
async fn slow(
    /// How many tenths of a second.
    #[input(default = 600)]
    steps: u64,
    running: State<Running>,
    cx: &Context,
) {
    running.calls.fetch_add(1, Ordering::Relaxed);
    let _counted = Counted(&running);
    for step in 0..steps {
        cx.progress(step, Some(steps), "Waiting");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// Counts the calls of `slow` that are under way.
///
/// # Returns
///
/// How many there are.
#[tool(operation = "read")]
fn running(running: State<Running>) -> u32 {
    running.calls.load(Ordering::Relaxed)
}

/// A tool whose inputs come from JSON Schema. Its message is what arrived.
fn imported() -> DynamicTool {
    let schema = serde_json::json!({"properties": {
        "X-Retries": {"title": "Retries", "description": "How often to try.", "enum": [1, 3, 5]},
        "step": {"description": "A step.", "type": ["number", "null"], "exclusiveMinimum": 0, "multipleOf": 0.5},
        "headers": {
            "description": "A map that also takes other keys.",
            "type": "object",
            "properties": {"host": {"type": "string"}},
            "additionalProperties": {"type": "integer"},
        },
    }});
    let body = async |inputs: tool::Value, _| {
        Ok(Reply::new(tool::Value::Null).message(inputs.to_string()))
    };
    DynamicTool::new("http.get-page", "Takes imported inputs.", body)
        .operation(tool::Operation::Read)
        .input_schema(&schema)
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    let count: u32 = std::env::var("GALLERY_FILLERS").map_or(Ok(0), |count| count.parse())?;
    let filler = |n| {
        let nothing = |_, _| async { Ok(tool::Value::Map(Vec::new())) };
        DynamicTool::new(&format!("filler:n{n}"), "Makes the list longer.", nothing)
    };
    let builder = Runtime::builder().state(Running::default()).tool(imported());
    let builder = builder.lock_for("mcp", "scalars", "password", "locked");
    let runtime = (0..count).map(filler).fold(builder, tool::Builder::tool).build()?;
    Ok(tool::cli::main(runtime).await)
}
