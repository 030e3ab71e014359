//! Asks the person at the terminal for a confirmation, or for the value of an `ask` input.

use std::io::{self, IsTerminal};

use super::console::note;
use super::inputs::parse_value;
use crate::definition::Shape;
use crate::{Answer, Error, InputDefinition, Result, Topic, Value};

/// Whether there is a terminal on which to ask.
pub(super) fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks one question. If there is no terminal, the question is declined.
pub(super) async fn ask(text: &str, topic: Topic) -> Result<Answer> {
    match topic {
        Topic::Confirmation if can_ask() => {
            let line = prompt(&format!("{text}\nType yes to continue:")).await.unwrap_or_default();
            Ok(matches!(line.to_lowercase().as_str(), "y" | "yes").into())
        }
        Topic::Input(input) if can_ask() => match ask_for_input(text, &input).await {
            Some(value) => Ok(Answer::Value(value)),
            None if input.can_be_declined() => Ok(Answer::Declined),
            None => Err(Error::cancelled()),
        },
        _ => Ok(Answer::Declined),
    }
}

/// Reads one value, or each field of a struct. Returns `None` at the end of input.
async fn ask_for_input(text: &str, input: &InputDefinition) -> Option<Value> {
    let Shape::Map(fields) = input.shape() else { return read_value(text, input).await };
    note(text);
    let mut entries = Vec::new();
    for field in fields {
        entries.push((field.name().to_owned(), read_value(field.description(), &field).await?));
    }
    entries.retain(|(_, value)| !value.is_null());
    (!entries.is_empty() || !input.can_be_declined()).then_some(Value::Map(entries))
}

/// Reads a line as the type of `field`. An empty line gives the default, or else null.
async fn read_value(text: &str, field: &InputDefinition) -> Option<Value> {
    let choices = field.constraints().choices.iter().flatten().map(|choice| choice.value.as_str());
    let choices = match field.shape() {
        Shape::Boolean => " (true, false)".to_owned(),
        _ if field.constraints().choices.is_none() => String::new(),
        _ => format!(" ({})", choices.collect::<Vec<_>>().join(", ")),
    };
    let default = field.default().map(|default| format!(" [{default}]")).unwrap_or_default();
    let line = prompt(&format!("{text}\n{}{choices}{default}:", field.label())).await?;
    Some(match line.as_str() {
        "" => field.default().map(Value::from).unwrap_or_default(),
        line => parse_value(field, line),
    })
}

/// Shows `text` and reads a line. Returns `None` at the end of input.
async fn prompt(text: &str) -> Option<String> {
    note(text);
    let (sender, line) = tokio::sync::oneshot::channel();
    // On tokio's blocking pool, this read would keep the program from exiting until a line is
    // typed.
    std::thread::spawn(|| sender.send(io::stdin().lines().next()));
    Some(line.await.ok()??.ok()?.trim().to_owned())
}
