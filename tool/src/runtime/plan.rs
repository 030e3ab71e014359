//! What is worked out once for a tool and an invoker, so that a call need not.

use std::sync::{Arc, OnceLock};

use super::normalize::{self, Cycles, Told};
use super::refine;
use super::registry::Body;
use super::subscriber::{EventKind, Subscriber};
use crate::context::invoker::{Capability, Invoker};
use crate::context::{Caller, Context, Error, Result};
use crate::definition::ToolDefinition;
use crate::definition::field::Field;

pub(super) struct Tool {
    pub definition: ToolDefinition,
    pub run: Body,
    /// Whether the outputs are the fields of what the function returns.
    pub returns_struct: bool,
    /// What an invoker must have for there to be such a tool.
    pub capability: Option<Capability>,
    /// One for each invoker.
    pub views: Vec<View>,
}

/// A tool as the application set it up for one invoker.
pub(super) struct View {
    pub definition: ToolDefinition,
    /// Whether there is no such tool for this invoker.
    pub hidden: bool,
    pub plan: OnceLock<Box<Plan>>,
}

pub(super) struct Plan {
    /// By event.
    pub subscribers: [Vec<Subscriber>; EventKind::COUNT],
    /// If any input has a refiner: the inputs, with those taking anything for now.
    pub unrefined: Option<Arc<Field>>,
    pub told: OnceLock<Told>,
    pub cycles: Cycles,
    pub has_secrets: bool,
}

impl Tool {
    pub fn permit(&self, caller: &Caller) -> Result<&Self> {
        let tool = &self.definition;
        match tool.permission().filter(|_| !caller.may_use(tool)) {
            Some(lacking) => {
                Err(Error::denied(format!("{} needs the permission {lacking:?}", tool.id())))
            }
            None => Ok(self),
        }
    }
}

impl Plan {
    pub fn new(all: &[Subscriber], tool: &ToolDefinition, invoker: Option<&Invoker>) -> Self {
        let unrefined = refine::unrefined(&tool.0.inputs);
        let (subscribers, told, cycles) = Default::default();
        let has_secrets = unrefined.is_some()
            || [&tool.0.inputs, &tool.0.outputs].iter().any(|it| it.contains(|it| it.sensitive));
        let mut plan = Self { subscribers, unrefined, told, cycles, has_secrets };
        for subscriber in all.iter().filter(|subscriber| subscriber.applies(tool, invoker)) {
            plan.subscribers[subscriber.0.event as usize].push(*subscriber);
        }
        // Only another subscriber could put a value there of a type that the outputs lack.
        let after = plan.on(EventKind::PostInvoke);
        if plan.on(EventKind::OutputTransform).is_empty()
            && !after.iter().any(|subscriber| subscriber.finds_work(&tool.0.outputs))
        {
            plan.subscribers[EventKind::PostInvoke as usize].clear();
        }
        plan
    }

    pub fn on(&self, event: EventKind) -> &[Subscriber] {
        &self.subscribers[event as usize]
    }

    /// What the invoker is told of `tool`. It is kept for every caller, so it is made for none.
    pub async fn told(&self, tool: &ToolDefinition, cx: &Context) -> Result<&Told> {
        if let Some(told) = self.told.get() {
            return Ok(told);
        }
        let mut anonymous = Context::new(cx.states.clone());
        anonymous.invoker.clone_from(&cx.invoker);
        let told = Box::pin(normalize::tell(self, tool, &anonymous)).await?;
        Ok(self.told.get_or_init(|| told))
    }
}
