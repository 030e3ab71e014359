//! Writes the tools' declarations in a provider's request format.

use super::provider::Provider;
use super::strict::StrictLimits;
use crate::schema::Dialect;
use crate::{Error, Result, ToolDefinition, Value};

/// The result of [`Agent::declarations`](super::Agent::declarations).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declarations {
    /// The value of the request's `tools`. For Gemini, this is the `functionDeclarations` of one
    /// entry of `tools`.
    pub tools: Vec<Value>,
    /// Warnings for the application's author. They name each tool that could not use strict mode,
    /// and each required entity input for which none of the caller's tools returns a handle.
    pub notes: Vec<String>,
}

pub(super) fn declare(
    tools: &[ToolDefinition],
    provider: Provider,
    strict: bool,
) -> Result<Declarations> {
    let limit = match provider {
        Provider::OpenAi => 128,
        Provider::Gemini => 512,
        Provider::OpenAiResponses | Provider::Anthropic => usize::MAX,
    };
    if tools.len() > limit {
        return Err(Error::failed(format!(
            "there are {} tools, and this provider takes {limit}; offer fewer, with permissions or `Builder::only`",
            tools.len()
        )));
    }
    let mut declared = Declarations { tools: Vec::new(), notes: Vec::new() };
    if strict && provider == Provider::Gemini {
        declared.notes.push("Gemini has no strict tools; set its calling mode to VALIDATED".into());
    }
    let mut limits = StrictLimits::new(provider).filter(|_| strict);
    for tool in tools {
        let verdict = limits.as_mut().map(|limits| limits.admit(tool));
        if let Some(Err(why)) = &verdict {
            declared.notes.push(format!("{} is not strict: {why}", tool.wire_name()));
        }
        declared.tools.push(declaration(tool, provider, verdict == Some(Ok(()))));
    }
    Ok(declared)
}

fn declaration(tool: &ToolDefinition, provider: Provider, strict: bool) -> Value {
    let (key, dialect) = match provider {
        Provider::Gemini => ("parametersJsonSchema", Dialect::Gemini),
        Provider::Anthropic if strict => ("input_schema", Dialect::AnthropicStrict),
        Provider::Anthropic => ("input_schema", Dialect::Standard),
        _ if strict => ("parameters", Dialect::OpenAiStrict),
        _ => ("parameters", Dialect::OpenAiCompatible),
    };
    let mut schema = tool.input_schema_for(dialect);
    if dialect == Dialect::OpenAiCompatible {
        prefix_definitions(&mut schema, tool.wire_name());
    }
    // The Responses API tries strict mode unless `strict` is false.
    let strict =
        (strict || provider == Provider::OpenAiResponses).then(|| ("strict", strict.into()));
    let fields = [
        ("name", tool.wire_name().into()),
        ("description", tool.description().into()),
        (key, schema),
    ];
    let fields = fields.into_iter().chain(strict);
    let kind = ("type", Value::from("function"));
    match provider {
        Provider::OpenAi => Value::map([kind, ("function", Value::map(fields))]),
        Provider::OpenAiResponses => Value::map([kind].into_iter().chain(fields)),
        Provider::Anthropic | Provider::Gemini => Value::map(fields),
    }
}

/// Puts the tool's name before each name in `$defs`.
///
/// llama.cpp builds one grammar for all the tools of a request. If two tools had a definition of
/// the same name, it would use the first for both.
fn prefix_definitions(schema: &mut Value, tool: &str) {
    fn replace_references(value: &mut Value, new: &str) {
        match value {
            Value::String(text) => *text = text.replace("#/$defs/", new),
            Value::List(items) => items.iter_mut().for_each(|it| replace_references(it, new)),
            Value::Map(entries) => {
                // The values of an `enum` are data, so they are left alone even if they look like references.
                let schemas =
                    entries.iter_mut().filter(|(key, it)| key != "enum" || it.as_list().is_none());
                schemas.for_each(|(_, it)| replace_references(it, new));
            }
            _ => {}
        }
    }

    let Some(Value::Map(definitions)) = schema.get_mut("$defs") else { return };
    definitions.iter_mut().for_each(|(name, _)| *name = format!("{tool}.{name}"));
    replace_references(schema, &format!("#/$defs/{tool}."));
}
