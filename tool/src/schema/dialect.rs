//! The parts of JSON Schema that each *reader* understands. A reader is a program that consumes a schema,
//! such as an MCP client or a model provider.
//!
//! [`Options`] controls how a schema is written, and [`Dialect`] names the options that suit the
//! well-known readers.

use crate::value::Value;

/// A well-known reader of JSON Schema. Convert it to [`Options`] to adapt it to another reader.
///
/// Every dialect is portable: the root is an object, types are inlined unless they are recursive,
/// `anyOf` appears only below the root, and there is no `$schema`, `title`, `const` or `oneOf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Draft 2020-12, as MCP clients read it, and as Anthropic does outside strict mode.
    Standard,
    /// Gemini's `parametersJsonSchema`.
    Gemini,
    /// OpenAI outside strict mode, and the servers that copy its API.
    ///
    /// Every constraint but `enum` is written in the description. llama.cpp cannot build a grammar
    /// from many patterns and large bounds, and Ollama drops the keywords that it does not know.
    OpenAiCompatible,
    /// OpenAI's strict mode, in which an optional property is required and may be null.
    OpenAiStrict,
    /// Anthropic's strict mode.
    AnthropicStrict,
}

/// How a schema is written. The default is [`Dialect::Standard`].
///
/// ```
/// use tool::schema::Options;
///
/// # fn declare(tool: &tool::ToolDefinition) -> tool::Value {
/// let mut options = Options::default();
/// options.supports = |keyword, _| keyword != "pattern";
/// tool.input_schema_for(options)
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whether the reader accepts a constraint, `default` or `examples` with this value. A keyword
    /// that it does not accept is written in the description instead.
    pub supports: fn(keyword: &str, value: &Value) -> bool,
    /// Whether every property is listed as required, and an optional one also accepts null.
    pub require_all: bool,
    /// Whether a `$ref` is wrapped in `anyOf`, for a reader that allows no keyword beside it.
    pub wrap_references: bool,
    /// Whether the description repeats a `$ref` and the schema of a map's values, for a reader
    /// that drops `$ref` and `additionalProperties`.
    pub describe_structure: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            supports: |_, _| true,
            require_all: false,
            wrap_references: false,
            describe_structure: false,
        }
    }
}

impl From<Dialect> for Options {
    fn from(dialect: Dialect) -> Self {
        let standard = Self::default();
        match dialect {
            Dialect::Standard => standard,
            Dialect::Gemini => Self { supports: gemini_supports, ..standard },
            Dialect::OpenAiCompatible => Self {
                supports: |keyword, _| keyword == "enum",
                describe_structure: true,
                ..standard
            },
            Dialect::OpenAiStrict => Self {
                supports: openai_strict_supports,
                require_all: true,
                wrap_references: true,
                ..standard
            },
            Dialect::AnthropicStrict => Self { supports: anthropic_strict_supports, ..standard },
        }
    }
}

fn gemini_supports(keyword: &str, value: &Value) -> bool {
    match keyword {
        "enum" => lists_only(value, |it| it.as_str().is_some() || it.as_f64().is_some()),
        "minimum" | "maximum" | "minItems" | "maxItems" => true,
        "format" => matches!(value.as_str(), Some("date" | "date-time")),
        _ => false,
    }
}

fn openai_strict_supports(keyword: &str, value: &Value) -> bool {
    /// Syntax that JavaScript has and many other engines lack. One pattern that OpenAI cannot
    /// compile would fail the whole request.
    const JAVASCRIPT_ONLY: [&str; 7] = [r"\p{", r"\P{", r"\u{", r"\c", "(?<", "[]", "[^]"];

    let text = value.as_str().unwrap_or_default();
    match keyword {
        "enum" => lists_only(value, is_scalar),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => true,
        "minItems" | "maxItems" => true,
        "format" => text != "uri",
        "pattern" => !JAVASCRIPT_ONLY.iter().any(|syntax| text.contains(syntax)),
        _ => false,
    }
}

fn anthropic_strict_supports(keyword: &str, value: &Value) -> bool {
    match keyword {
        "enum" => lists_only(value, is_scalar),
        "format" | "default" => true,
        "minItems" => matches!(value.as_u64(), Some(0 | 1)),
        _ => false,
    }
}

fn lists_only(values: &Value, test: fn(&Value) -> bool) -> bool {
    values.as_list().unwrap_or_default().iter().all(test)
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Map(_))
}
