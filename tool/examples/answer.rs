//! Answers a model's response that it reads from stdin. The interoperability tests run it.
//!
//! `cargo run --example answer --features full -- anthropic [--strict] < response.json` prints
//! `{"tools": DECLARATIONS, "replay": MESSAGES, "answers": MESSAGES}`.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde_json::{Value, json};
use tool::agent::{Agent, Provider};
use tool::{Caller, Error, Input, Media, Runtime, tool};

/// Divides one whole number by another.
///
/// # Returns
///
/// The quotient.
#[tool(operation = "transform")]
fn divide(
    /// What to divide.
    dividend: u32,
    /// What to divide it by.
    #[input(default = 2, max = 100)]
    divisor: u32,
) -> tool::Result<u32> {
    dividend.checked_div(divisor).ok_or_else(|| Error::failed("nothing divides by zero"))
}

/// Returns the first bytes of a PNG.
#[tool(operation = "read")]
fn picture() -> Media {
    // The last three bytes are written differently in the two alphabets of Base64.
    Media::new("image/png", *b"\x89PNG\r\n\x1a\n\0\xfb\xff\xfe")
}

/// Stands for an action that cannot be undone.
#[tool(destructive)]
fn erase() {}

/// Returns its input.
///
/// # Returns
///
/// The same data.
#[tool(operation = "transform")]
fn echo(
    /// Anything.
    data: Value,
) -> Value {
    data
}

#[derive(Input)]
enum Shape {
    Circle {
        /// The radius.
        #[input(min = 0.5)]
        radius: f64,
    },
    Group {
        /// The shapes in the group.
        shapes: Vec<Shape>,
    },
}

impl Shape {
    fn area(&self) -> f64 {
        match self {
            Self::Circle { radius } => std::f64::consts::PI * radius * radius,
            Self::Group { shapes } => shapes.iter().map(Self::area).sum(),
        }
    }
}

/// Measures a shape, whose type has variants and contains itself.
///
/// # Returns
///
/// Its area.
#[tool(operation = "transform")]
fn area(
    /// What to measure.
    shape: Shape,
) -> f64 {
    shape.area()
}

/// Adds up a free-form map.
///
/// # Returns
///
/// The sum.
#[tool(operation = "transform")]
fn total(
    /// Amounts by name.
    amounts: BTreeMap<String, f64>,
) -> f64 {
    amounts.values().sum()
}

/// Counts the words in a text, as the README's example does.
///
/// # Returns
///
/// The number of words.
#[tool(operation = "transform")]
fn count_words(
    /// The text to count.
    #[input(max_length = 10_000)]
    text: &str,
) -> usize {
    text.split_whitespace().count()
}

/// Rounds an amount to cents.
///
/// # Returns
///
/// The rounded amount.
#[tool(operation = "transform")]
fn round(
    /// The amount.
    amount: Decimal,
) -> Decimal {
    amount.round_dp(2)
}

#[tokio::main]
async fn main() -> tool::Result<()> {
    let provider = match std::env::args().nth(1).as_deref() {
        Some("openai") => Provider::OpenAi,
        Some("openai-responses") => Provider::OpenAiResponses,
        Some("anthropic") => Provider::Anthropic,
        Some("gemini") => Provider::Gemini,
        _ => return Err(Error::failed("name openai, openai-responses, anthropic or gemini")),
    };
    let agent = Agent::new(Runtime::builder().build()?, provider, Caller::new("model"))
        .strict(std::env::args().any(|argument| argument == "--strict"));
    let response: Value = serde_json::from_reader(std::io::stdin())?;
    let (declared, answers) = (agent.declarations().await?, agent.answer(&response).await?);
    let replay = agent.replay(&response)?;
    println!("{}", json!({"tools": declared.tools, "replay": replay, "answers": answers}));
    Ok(())
}
