//! Turns the `--input` and `NAME=VALUE` arguments of `run` into the inputs of a call.

use super::console::{self, Failure};
use super::invocation::Invocation;
use crate::definition::Shape;
use crate::{Call, InputDefinition, ToolDefinition, Value};

/// Adds the inputs on the command line to `call`, which is a call of the tool `id`.
pub(super) async fn add(
    invocation: &Invocation<'_>,
    id: &str,
    mut call: Call,
) -> Result<Call, Failure> {
    if let Some(argument) = invocation.value("input") {
        call = call.json(read_json(argument)?);
    }
    // If the tool cannot be described, the call fails later and reports the reason.
    let mut tool =
        invocation.runtime.describe(id, invocation.invoker(), &invocation.caller).await.ok();
    let with_pairs = |call: Call, tool: &Option<_>| {
        let pairs = parse_pairs(invocation, tool.as_ref())?.into_iter();
        Ok(pairs.fold(call, |call, (name, value)| call.input(name, value)))
    };
    // A refiner can change an input's type, so the pairs are parsed again with the refined types.
    if tool.iter().flat_map(ToolDefinition::inputs).any(|input| input.depends_on().is_some()) {
        tool = with_pairs(call.clone(), &tool)?.definition().await.ok().or(tool);
    }
    with_pairs(call, &tool)
}

/// Returns the JSON text that the argument of `--input` contains or names.
fn read_json(argument: &str) -> Result<String, Failure> {
    let (json, source) = match argument.strip_prefix('@').or((argument == "-").then_some("-")) {
        Some(path) => (console::read(path)?, console::source_name(path)),
        None => (argument.to_owned(), "--input"),
    };
    // The runtime treats empty text and `null` as a call without inputs. On a command line they
    // usually mean that the command which produced the text failed, and running the tool with its
    // defaults could do harm.
    let problem = match json.trim() {
        "" => "is empty",
        "null" => "is null",
        _ => return Ok(json),
    };
    Err(Failure::Usage(format!("{source} {problem}; to run with no inputs, write {{}}")))
}

/// Parses the `NAME=VALUE` arguments. A name that is repeated adds items to a list.
fn parse_pairs<'a>(
    invocation: &Invocation<'a>,
    tool: Option<&ToolDefinition>,
) -> Result<Vec<(&'a str, Value)>, Failure> {
    let mut inputs = Vec::<(&str, Value)>::new();
    for pair in invocation.values("NAME=VALUE") {
        let (name, text) = pair.split_once('=').ok_or_else(|| {
            Failure::Usage(format!(
                "{} is not NAME=VALUE; quote a value that has spaces",
                Value::from(pair)
            ))
        })?;
        let input = tool.and_then(|tool| tool.input(name).or_else(|| tool.other_inputs()));
        let value = input.map_or_else(|| text.into(), |input| parse_value(&input, text));
        match (inputs.iter_mut().find(|(known, _)| *known == name), value) {
            (None, value) => inputs.push((name, value)),
            (Some((_, Value::List(items))), Value::List(more)) => items.extend(more),
            _ if tool.is_none() => {}
            _ => return Err(Failure::Usage(format!("{name} is given twice, and takes one value"))),
        }
    }
    Ok(inputs)
}

/// Parses `text` as the input's type. Text that does not parse is passed on unchanged, so that
/// validation reports it.
pub(super) fn parse_value(input: &InputDefinition, text: &str) -> Value {
    match input.shape() {
        Shape::String | Shape::Entity { .. } => text.into(),
        Shape::List(item) if !text.is_empty() && !text.trim_start().starts_with('[') => {
            Value::List(vec![parse_value(&item, text)])
        }
        Shape::Mixed(forms) => {
            let has =
                |kind: &str| forms.iter().any(|form| [kind, "any"].contains(&&*form.data_type()));
            match text.parse() {
                Ok(Value::Float(_)) if !has("float") => text.into(),
                Ok(Value::Bool(_)) if !has("boolean") => text.into(),
                parsed => parsed.unwrap_or_else(|_| text.into()),
            }
        }
        _ => text.parse().unwrap_or_else(|_| text.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_no_form_of_a_mixed_input_accepts_stays_text() {
        let forms = [InputDefinition::new::<u8>("a", ""), InputDefinition::new::<String>("b", "")];
        let who = InputDefinition::mixed("who", "Who.", forms);
        let read = ["7", "1.10", "true"].map(|text| parse_value(&who, text));
        assert_eq!(read, [7.into(), "1.10".into(), "true".into()]);
    }
}
