//! Which tools a provider's strict mode can take.

use super::Provider;
use crate::definition::Shape;
use crate::{InputDefinition, ToolDefinition};

pub(super) enum Strictness {
    OpenAi,
    /// Anthropic's limits are for a whole request, so this is what is left of them.
    Anthropic {
        tools: usize,
        optional: usize,
        unions: usize,
    },
}

impl Strictness {
    pub fn new(provider: Provider) -> Option<Self> {
        match provider {
            Provider::OpenAi | Provider::OpenAiResponses => Some(Self::OpenAi),
            Provider::Anthropic => Some(Self::Anthropic { tools: 20, optional: 24, unions: 16 }),
            Provider::Gemini => None,
        }
    }

    /// Counts `tool` as strict, or says why it cannot be.
    pub fn admit(&mut self, tool: &ToolDefinition) -> Result<(), &'static str> {
        let mut census = Census::default();
        tool.inputs().for_each(|input| census.count(&input, 1));
        let refuse = |rules: &[(bool, &'static str)]| {
            rules.iter().find(|(is_broken, _)| *is_broken).map_or(Ok(()), |(_, why)| Err(*why))
        };
        refuse(&[(census.free_form, "it takes a free-form value or map")])?;
        match self {
            Self::OpenAi => refuse(&[
                (census.tells_null_from_absent, "an input tells null from absent"),
                (census.properties > 5000, "it has over 5,000 properties"),
                (census.depth > 10, "it nests over 10 levels deep"),
                (census.choices > 1000, "it has over 1,000 choices"),
                (census.characters > 120_000, "its names and choices take over 120,000 characters"),
                (census.has_long_choices, "an input's choices take over 15,000 characters"),
            ]),
            Self::Anthropic { tools, optional, unions } => {
                refuse(&[
                    (census.recursive, "a type contains itself"),
                    (*tools == 0, "a request may have 20 strict tools"),
                    (
                        census.optional > *optional,
                        "a request's strict tools may have 24 optional inputs",
                    ),
                    (
                        census.unions > *unions,
                        "a request's strict tools may have 16 inputs of several types",
                    ),
                ])?;
                *tools -= 1;
                *optional -= census.optional;
                *unions -= census.unions;
                Ok(())
            }
        }
    }
}

#[derive(Default)]
struct Census {
    free_form: bool,
    tells_null_from_absent: bool,
    recursive: bool,
    has_long_choices: bool,
    properties: usize,
    optional: usize,
    unions: usize,
    choices: usize,
    characters: usize,
    depth: usize,
    enclosing: Vec<&'static str>,
    repeated: Vec<&'static str>,
}

impl Census {
    fn count(&mut self, input: &InputDefinition, depth: usize) {
        let choices = input.constraints().choices.as_deref().unwrap_or_default();
        let characters: usize = choices.iter().map(|choice| choice.value.chars().count()).sum();
        self.has_long_choices |= choices.len() > 250 && characters > 15_000;
        self.tells_null_from_absent |= input.is_nullable() && !input.is_required();
        self.properties += usize::from(!input.name().is_empty());
        self.optional += usize::from(!input.is_required());
        self.choices += choices.len();
        self.characters += characters + input.name().len();
        self.depth = self.depth.max(depth);
        let shape = input.shape();
        self.unions += usize::from(
            input.is_nullable() || matches!(shape, Shape::Tagged { .. } | Shape::Mixed(_)),
        );
        let (inner, depth) = match shape {
            Shape::Any | Shape::Dictionary(_) => return self.free_form = true,
            Shape::List(item) => (vec![item], depth + 1),
            Shape::Map(fields) => (fields, depth + 1),
            Shape::Tagged { variants, .. } | Shape::Mixed(variants) => (variants, depth),
            _ => return,
        };
        // A schema spells out a type that contains itself only once.
        if let Some(own) = input.rust_type() {
            if self.enclosing.contains(&own) || self.repeated.contains(&own) {
                self.repeated.push(own);
                return self.recursive = true;
            }
            self.enclosing.push(own);
        }
        inner.iter().for_each(|inner| self.count(inner, depth));
        self.enclosing.pop_if(|_| input.rust_type().is_some());
    }
}
