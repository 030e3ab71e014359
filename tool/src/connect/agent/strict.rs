//! Decides which tools fit within the limits of a provider's strict mode.
//!
//! One strict tool beyond a limit fails the whole request, so such a tool is declared as not strict.

use super::provider::Provider;
use crate::{ToolDefinition, Value};

/// The limits of one provider's strict mode.
pub(super) enum StrictLimits {
    OpenAi,
    /// Anthropic's limits apply to a whole request, so each field holds how much of one limit is
    /// still unused.
    Anthropic {
        tools: usize,
        optional: usize,
        unions: usize,
    },
}

impl StrictLimits {
    /// Returns `None` if the provider has no strict tools.
    pub fn new(provider: Provider) -> Option<Self> {
        match provider {
            Provider::OpenAi | Provider::OpenAiResponses => Some(Self::OpenAi),
            Provider::Anthropic => Some(Self::Anthropic { tools: 20, optional: 24, unions: 16 }),
            Provider::Gemini => None,
        }
    }

    /// Counts `tool` as strict, or returns the reason that it cannot be.
    pub fn admit(&mut self, tool: &ToolDefinition) -> Result<(), &'static str> {
        let schema = tool.input_schema();
        let mut usage = Usage::default();
        usage.count(&schema, &schema["$defs"], 0);
        let first_broken = |rules: &[(bool, &'static str)]| {
            rules.iter().find(|(is_broken, _)| *is_broken).map_or(Ok(()), |(_, why)| Err(*why))
        };
        first_broken(&[(usage.has_open_object, "it takes a free-form value or map")])?;
        match self {
            Self::OpenAi => first_broken(&[
                (usage.has_optional_null, "an input tells null from absent"),
                (usage.has_escape, "a choice or name has a quote, backslash or control character"),
                (usage.properties > 5000, "it has over 5,000 properties"),
                (usage.depth > 10, "it nests over 10 levels deep"),
                (usage.choices > 1000, "it has over 1,000 choices"),
                (usage.characters > 120_000, "its names and choices take over 120,000 characters"),
                (usage.has_long_choices, "an input's choices take over 15,000 characters"),
            ]),
            Self::Anthropic { tools, optional, unions } => {
                first_broken(&[
                    (!usage.references.is_empty(), "a type contains itself"),
                    (*tools == 0, "a request may have 20 strict tools"),
                    (
                        usage.optional > *optional,
                        "a request's strict tools may have 24 optional inputs",
                    ),
                    (
                        usage.unions > *unions,
                        "a request's strict tools may have 16 inputs of several types",
                    ),
                ])?;
                *tools -= 1;
                *optional -= usage.optional;
                *unions -= usage.unions;
                Ok(())
            }
        }
    }
}

/// Measurements of a schema, to compare with the limits of a strict mode.
#[derive(Default)]
struct Usage<'a> {
    /// Whether an object accepts keys that the schema does not list.
    has_open_object: bool,
    /// Whether a property is both nullable and optional. OpenAI's strict mode sends null for an
    /// absent property, so the two cases could not be distinguished.
    has_optional_null: bool,
    /// Whether a name or choice has a character that JSON escapes.
    has_escape: bool,
    /// Whether one `enum` of over 250 choices has over 15,000 characters.
    has_long_choices: bool,
    properties: usize,
    optional: usize,
    unions: usize,
    choices: usize,
    characters: usize,
    depth: usize,
    /// The entries of `$defs` that have been counted. Only recursive types are defined there.
    references: Vec<&'a str>,
}

impl<'a> Usage<'a> {
    fn count(&mut self, schema: &'a Value, definitions: &'a Value, depth: usize) {
        let list = |keyword: &str| schema[keyword].as_list().unwrap_or_default();
        self.depth = self.depth.max(depth);
        self.has_open_object |= schema["type"].as_str() == Some("object")
            && schema["additionalProperties"].as_bool() != Some(false);

        let choices = list("enum");
        let length: usize = choices.iter().filter_map(Value::as_str).map(|it| self.text(it)).sum();
        self.choices += choices.len();
        self.has_long_choices |= choices.len() > 250 && length > 15_000;

        for (name, property) in schema["properties"].as_map().unwrap_or_default() {
            self.properties += 1;
            self.text(name);
            if !list("required").iter().any(|required| required.as_str() == Some(name)) {
                let alternatives = property["anyOf"].as_list().unwrap_or_default();
                self.optional += 1;
                self.has_optional_null |=
                    alternatives.iter().any(|it| it["type"].as_str() == Some("null"));
            }
            self.count(property, definitions, depth + 1);
        }
        if let Some(items) = schema.get("items") {
            self.count(items, definitions, depth + 1);
        }
        self.unions += usize::from(!list("anyOf").is_empty());
        for alternative in list("anyOf") {
            self.count(alternative, definitions, depth);
        }
        if let Some(name) = schema["$ref"].as_str().and_then(|it| it.strip_prefix("#/$defs/"))
            && !self.references.contains(&name)
        {
            self.references.push(name);
            self.text(name);
            self.count(&definitions[name], definitions, depth);
        }
    }

    /// Counts a name or a choice, and returns its length.
    fn text(&mut self, text: &str) -> usize {
        let length = text.chars().count();
        self.characters += length;
        self.has_escape |= text.contains(|char| matches!(char, '"' | '\\' | ..' '));
        length
    }
}
