use crate::value::Value;

/// The part of JSON Schema that a reader understands.
///
/// Every dialect is portable: an object at the root, types inlined unless they are recursive,
/// `anyOf` only when nested, and no `$schema`, `title`, `const`, `oneOf` or boolean schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Draft 2020-12, as MCP clients read it, and OpenAI and Anthropic outside strict mode.
    Standard,
    /// Gemini's `parametersJsonSchema`.
    Gemini,
    /// OpenAI's strict mode, in which an optional property is required and may be null.
    OpenAiStrict,
    /// Anthropic's strict mode.
    AnthropicStrict,
}

impl Dialect {
    /// Whether `keyword` may appear with this value.
    pub(super) fn carries(self, keyword: &str, value: &Value) -> bool {
        match (self, keyword) {
            (Self::Standard, _) | (_, "enum") => true,
            (
                Self::Gemini | Self::OpenAiStrict,
                "minimum" | "maximum" | "minItems" | "maxItems",
            ) => true,
            (Self::Gemini, "format") => matches!(value.as_str(), Some("date" | "date-time")),
            (Self::OpenAiStrict, "format") => value.as_str() != Some("uri"),
            (Self::OpenAiStrict, "pattern") | (Self::AnthropicStrict, "format" | "default") => true,
            (Self::AnthropicStrict, "minItems") => matches!(value.as_u64(), Some(0 | 1)),
            _ => false,
        }
    }
}
