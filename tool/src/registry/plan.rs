//! The *plan*: data that is computed once for each tool and invoker, and then reused by every call.

use std::sync::{Arc, OnceLock};

use super::normalize::{self, Published};
use crate::definition::{Field, Kind, text};
use crate::event::{Scope, Subscriber, Subscribers};
use crate::value::Definition;
use crate::{Context, Invoker, Result, ToolDefinition};

pub(crate) struct Plan {
    pub subscribers: Subscribers,
    /// The definition for the first pass over the inputs. Inputs with refiners accept any value
    /// here, and are validated later.
    pub first_pass: Definition,
    pub has_refiners: bool,
    /// Whether any input could be sent under another name. A refiner may add such inputs.
    pub has_aliases: bool,
    /// Whether a call could involve a sensitive value. A refiner may mark any input as sensitive.
    pub has_secrets: bool,
    pub published: OnceLock<Published>,
}

impl Plan {
    pub fn new(all: &[Subscriber], tool: &ToolDefinition, invoker: Option<&Invoker>) -> Self {
        let (inputs, outputs) = (&tool.0.inputs, &tool.0.outputs);
        let has_refiners = inputs.fields().iter().any(|input| input.is_refined());
        Self {
            subscribers: Subscribers::select(all, tool, invoker),
            first_pass: if has_refiners { inputs.map_fields(defer) } else { inputs.clone() },
            has_refiners,
            has_aliases: has_refiners
                || !inputs.tables.alias_resolvers.is_empty()
                || inputs.contains(has_other_name),
            has_secrets: has_refiners
                || [inputs, outputs].iter().any(|it| it.tables.has_secrets(&it.field)),
            published: OnceLock::new(),
        }
    }

    /// Returns the published definition. It is cached and shared by all callers, so it is computed
    /// with an anonymous context.
    pub async fn publish(&self, Scope { tool, cx }: Scope<'_>) -> Result<&Published> {
        if let Some(published) = self.published.get() {
            return Ok(published);
        }
        let cx = &Context::new(Arc::clone(&cx.states), cx.invoker.clone());
        let published = Box::pin(normalize::publish(&self.subscribers, Scope { tool, cx })).await?;
        Ok(self.published.get_or_init(|| published))
    }
}

fn has_other_name(field: &Field) -> bool {
    !field.aliases.is_empty() || !(field.name.is_empty() || text::is_wire_name(&field.name))
}

/// Makes an input that has a refiner accept any value.
fn defer(input: &Arc<Field>) -> Arc<Field> {
    if !input.is_refined() {
        return Arc::clone(input);
    }
    let anything = Field::new(Kind::Any).in_place_of(input);
    Arc::new(Field {
        required: false,
        nullable: true,
        deferred: true,
        policy: input.policy,
        ..anything
    })
}
