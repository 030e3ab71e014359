//! Prepares a model's message to be sent back to the provider as part of the conversation.
//!
//! Servers such as llama.cpp and Ollama parse the arguments of every earlier call, and fail the
//! whole request if any are not a JSON object. Everything else in a message is kept, because
//! providers require their reasoning items and signatures back unchanged.

use serde_json::Map;

use super::provider::Provider;
use super::turn::Turn;
use crate::Value;

/// Returns the entries to add to the conversation for `turn`.
pub(super) fn write(turn: &Turn<'_>, provider: Provider) -> Result<Vec<Value>, String> {
    let mut message = serde_json::from_str(turn.message).map_err(|error| error.to_string())?;
    match (provider, &mut message) {
        (Provider::OpenAiResponses, Value::List(items)) => {
            let calls = items.iter_mut().filter(|it| it["type"].as_str() == Some("function_call"));
            calls.for_each(replace_broken_arguments);
            return Ok(std::mem::take(items));
        }
        (Provider::OpenAi, message) => {
            if let Some(Value::List(calls)) = message.get_mut("tool_calls") {
                let functions = calls.iter_mut().filter_map(|call| call.get_mut("function"));
                functions.for_each(replace_broken_arguments);
            }
        }
        // A response has fields, such as `id` and `usage`, that a request's message may not have.
        (Provider::Anthropic, Value::Map(fields)) => {
            fields.retain(|(key, _)| key == "role" || key == "content");
        }
        _ => {}
    }
    Ok(vec![message])
}

fn replace_broken_arguments(call: &mut Value) {
    let Value::Map(fields) = call else { return };
    let is_object = |json: &str| serde_json::from_str::<Map<_, _>>(json).is_ok();
    let arguments = match fields.iter().find(|(key, _)| key == "arguments").map(|(_, it)| it) {
        Some(Value::Map(_)) => return,
        Some(arguments) if arguments.as_str().is_some_and(is_object) => return,
        // If the arguments were JSON-encoded twice, the runtime repairs them and runs the call, so
        // the conversation keeps the decoded arguments.
        arguments => arguments
            .and_then(|arguments| serde_json::from_str::<String>(arguments.as_str()?).ok())
            .filter(|decoded| is_object(decoded)),
    };
    fields.retain(|(key, _)| key != "arguments");
    fields.push(("arguments".to_owned(), arguments.as_deref().unwrap_or("{}").into()));
}
