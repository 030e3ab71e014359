//! What the benchmarks call.

use std::collections::HashMap;

use tool::event::PreInvoke;
use tool::{
    Builder, Caller, Context, DynamicTool, Entity, Input, InputDefinition, Invoker, Operation,
    Output, OutputDefinition, Ref, Runtime, Value, subscriber, tool,
};

#[derive(Input)]
struct Reading {
    /// The sensor.
    #[input(pattern = "^[a-z]+-[0-9]+$")]
    sensor: String,
    /// When.
    #[input(format = "date-time")]
    _at: String,
    /// The level.
    #[input(max = 500)]
    level: u16,
    /// A remark.
    _remark: Option<String>,
}

/// Stores readings.
///
/// # Returns
///
/// A checksum.
#[tool]
async fn ingest(
    #[doc = "The site."] site: &str,
    #[doc = "The readings."] readings: Vec<Reading>,
) -> usize {
    site.len() + readings.iter().map(|it| it.sensor.len() + usize::from(it.level)).sum::<usize>()
}

#[subscriber(invoker = "watched")]
fn read_one_input(event: &mut PreInvoke<'_>) {
    assert!(event.get("site").is_some());
}

macro_rules! ten_times {
    ($($item:tt)*) => { $($item)* $($item)* $($item)* $($item)* $($item)* $($item)* $($item)* $($item)* $($item)* $($item)* };
}

ten_times!(ten_times!(ten_times!(
    const _: () = {
        #[subscriber(invoker = "crowded")]
        fn does_not_apply(_: &mut PreInvoke<'_>) {}
    };
);););

#[derive(Input)]
#[input(mixed)]
enum Key {
    Number(u32),
    Email(#[input(format = "email")] String),
}

async fn at_most(keys: InputDefinition, most: usize, _: &Context) -> tool::Result<InputDefinition> {
    Ok(keys.max_items(most))
}

/// Looks keys up.
///
/// # Returns
///
/// A checksum.
#[tool(operation = "read")]
async fn look_up(
    #[doc = "The keys."]
    #[input(refine = at_most(most))]
    keys: Vec<Key>,
    #[doc = "How many at most."] most: usize,
) -> usize {
    let weigh = |key: &Key| match key {
        Key::Number(number) => *number as usize,
        Key::Email(email) => email.len(),
    };
    keys.iter().take(most).map(weigh).sum()
}

struct Ticket(usize);

impl Entity for Ticket {
    const TYPE: &'static str = "ticket";

    fn id(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(id.parse().ok().map(Self))
    }

    async fn load_many(ids: &[String], _: &Context) -> tool::Result<HashMap<String, Self>> {
        Ok(ids.iter().filter_map(|id| Some((id.clone(), Self(id.parse().ok()?)))).collect())
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        true
    }
}

/// Lists tickets.
///
/// # Returns
///
/// The tickets.
#[tool(operation = "read")]
async fn tickets(#[doc = "How many."] count: usize) -> Vec<Ref<Ticket>> {
    (0..count).map(|id| Ref::new(Ticket(id))).collect()
}

/// Closes tickets.
///
/// # Returns
///
/// How many.
#[tool]
async fn close(#[doc = "The tickets."] result: Vec<Ref<Ticket>>) -> usize {
    result.len()
}

#[derive(Output)]
struct Line {
    /// Its number.
    number: usize,
    /// What happened.
    text: String,
    /// Whether it is a fault.
    fault: bool,
    /// Who caused it.
    #[output(sensitive)]
    address: &'static str,
}

/// Reads a log.
///
/// # Returns
///
/// Its lines.
#[tool(operation = "read")]
async fn log(#[doc = "How many."] count: usize) -> Vec<Line> {
    let line = |number| Line {
        number,
        text: format!("Pump {number} said \"löst\""),
        fault: number % 7 == 0,
        address: "10.0.0.1",
    };
    (0..count).map(line).collect()
}

pub fn builder() -> Builder {
    let watched = Invoker::new("watched").with(tool::invoker::Capability::Repair);
    Runtime::builder().invoker(watched).invoker(Invoker::new("crowded"))
}

/// A runtime with so many more tools, of five inputs and two outputs each.
pub fn crowded(tools: usize) -> Builder {
    let tool = |number| {
        let tool = DynamicTool::new(&format!("tool_{number}"), "Does nothing.", async |_, _| {
            Ok(Value::Null)
        });
        let input = |name| InputDefinition::new::<String>(name, "An input.").max_length(80);
        let output = |name| OutputDefinition::new::<Option<u32>>(name, "An output.");
        let tool = ["a", "b", "c", "d", "e"].map(input).into_iter().fold(tool, DynamicTool::input);
        ["x", "y"].map(output).into_iter().fold(tool, DynamicTool::output)
    };
    (0..tools).map(tool).fold(builder(), Builder::tool)
}
