use super::Provider;
use super::strict::Strictness;
use crate::schema::Dialect;
use crate::{Error, Result, ToolDefinition, Value};

/// What [`Agent::declarations`](super::Agent::declarations) gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declarations {
    /// The request's `tools`. For Gemini, the `functionDeclarations` of one of its `tools`.
    pub tools: Vec<Value>,
    /// For the program's author: each tool that could not be strict, and each entity input that no
    /// tool could supply.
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
    let mut strictness = Strictness::new(provider).filter(|_| strict);
    for tool in tools {
        let verdict = strictness.as_mut().map(|strictness| strictness.admit(tool));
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
        _ => ("parameters", Dialect::Standard),
    };
    // Responses would take a missing `strict` for a wish to try it.
    let strict =
        (strict || provider == Provider::OpenAiResponses).then(|| ("strict", strict.into()));
    let own = [
        ("name", tool.wire_name().into()),
        ("description", tool.description().into()),
        (key, tool.input_schema_for(dialect)),
    ];
    let (own, function) = (own.into_iter().chain(strict), ("type", Value::from("function")));
    match provider {
        Provider::OpenAi => Value::map([function, ("function", Value::map(own))]),
        Provider::OpenAiResponses => Value::map([function].into_iter().chain(own)),
        Provider::Anthropic | Provider::Gemini => Value::map(own),
    }
}
