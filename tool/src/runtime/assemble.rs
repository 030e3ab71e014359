//! From a [`Builder`] to a [`Runtime`], or to everything that is wrong with it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::adjust::{Adjustment, Change};
use super::plan::{Tool, View};
use super::registry::{Body, TOOL_API_0_1_SUBSCRIBERS as SUBSCRIBERS, TOOL_API_0_1_TOOLS as TOOLS};
use super::{Builder, Registry, Runtime, Subscriber, lint};
use crate::context::StateKey;
use crate::context::invoker::{Capability, Invoker};
use crate::definition::ToolDefinition;

/// A tool before the application has had its say.
#[derive(Clone)]
struct Offer {
    definition: ToolDefinition,
    run: Body,
    returns_struct: bool,
    capability: Option<Capability>,
    needs: &'static [fn() -> Option<StateKey>],
}

impl Builder {
    /// Checks what the compiler could not, and makes the runtime.
    ///
    /// # Errors
    ///
    /// With every mistake at once, each with its file and line: two tools of one name, missing
    /// state, a locked input with no value, a default or example that breaks its constraints, a
    /// subscriber or lock that names an unknown tool or invoker, or no tools at all.
    pub fn build(self) -> Result<Runtime, BuildError> {
        let mut problems = Vec::new();
        let invokers: Vec<_> =
            [None].into_iter().chain(self.invokers.iter().cloned().map(Some)).collect();
        let offers = self.offers(&mut problems);
        let mut subscribers: Vec<_> = SUBSCRIBERS.iter().map(Subscriber).collect();
        subscribers.sort_by_key(|it| (Reverse(it.priority()), it.name(), it.location()));
        problems.extend(self.unknown_names(&subscribers, &offers));

        let has_any = offers.iter().any(|offer| offer.capability.is_none());
        let is_kept = |offer: &Offer| {
            offer.capability.is_some() || self.filters.iter().all(|keep| keep(&offer.definition))
        };
        let mut tools: Vec<_> = offers
            .into_iter()
            .filter(is_kept)
            .map(|offer| self.set_up(offer, &invokers, &mut problems))
            .collect();
        tools.sort_by(|left, right| left.definition.id().cmp(right.definition.id()));
        let by_name = index(&tools, &mut problems);
        if !has_any {
            let remedy = "if they are in a crate that is never named, add `use that_crate as _;`";
            problems.push(format!("there are no tools; {remedy}"));
        } else if tools.iter().all(|tool| tool.capability.is_some()) {
            problems.push("there are no tools: `only` kept none".to_owned());
        }

        if !problems.is_empty() {
            problems.sort();
            problems.dedup();
            return Err(BuildError { problems });
        }
        let states = Arc::new(self.states.clone());
        let registry = Registry { tools, by_name, invokers, subscribers, states, settings: self };
        Ok(Runtime(Arc::new(Arc::new(registry).into())))
    }

    fn offers(&self, problems: &mut Vec<String>) -> Vec<Offer> {
        let annotated = TOOLS.iter().map(|spec| {
            let (data, returns_struct) = spec.define();
            let (definition, run) = (ToolDefinition(Arc::new(data)), Arc::new(spec.run));
            Offer {
                definition,
                run,
                returns_struct,
                capability: spec.capability,
                needs: spec.needs,
            }
        });
        let dynamic = self.tools.iter().map(|tool| {
            let (definition, run) = (tool.definition(), Arc::clone(&tool.run));
            Offer { definition, run, returns_struct: false, capability: None, needs: &[] }
        });
        let mut offers: Vec<_> = annotated.chain(dynamic).collect();
        for alias in &self.aliases {
            if let Some(offer) = offers.iter().find(|offer| offer.definition.id() == alias.tool) {
                let definition = ToolDefinition(Arc::new(alias.of(&offer.definition.0)));
                offers.push(Offer { definition, ..offer.clone() });
            } else if !self.retired.contains(&alias.tool) {
                let ids: Vec<_> = offers.iter().map(|offer| offer.definition.id()).collect();
                let mistake = lint::unknown("tool", &alias.tool, &ids).unwrap_or_default();
                problems.push(format!("{}: alias: {mistake}", alias.location));
            }
        }
        offers
    }

    fn set_up(
        &self,
        offer: Offer,
        invokers: &[Option<Invoker>],
        problems: &mut Vec<String>,
    ) -> Tool {
        let Offer { definition, run, returns_struct, capability, needs } = offer;
        for key in needs.iter().filter_map(|needs| needs()).filter(|key| !self.states.contains(key))
        {
            let (location, id) = (definition.location(), definition.id());
            problems.push(format!("{location}: tool `{id}`: {}", key.remedy()));
        }
        let own: Vec<_> = self.adjustments.iter().filter(|it| it.applies(&definition)).collect();
        for (at, later) in own.iter().enumerate() {
            problems.extend(own[..at].iter().find_map(|earlier| later.clash(earlier)));
        }
        let meant_for = |id: Option<&str>| {
            own.iter().copied().filter(|it| it.invoker.as_deref() == id).collect::<Vec<_>>()
        };
        let definition = adjusted(&definition, &meant_for(None), problems);
        problems.extend(lint::tool(&definition.0));
        let views = invokers.iter().map(|invoker| {
            let adjustments =
                invoker.as_ref().map(|it| meant_for(Some(it.id()))).unwrap_or_default();
            let has = |needed| invoker.as_ref().is_some_and(|invoker| invoker.has(needed));
            let hidden = !capability.is_none_or(has)
                || adjustments.iter().any(|it| matches!(it.change, Change::Hide));
            let definition = adjusted(&definition, &adjustments, problems);
            if !adjustments.is_empty() {
                problems.extend(lint::tool(&definition.0));
            }
            View { definition, hidden, plan: OnceLock::new() }
        });
        Tool { views: views.collect(), definition, run, returns_struct, capability }
    }

    fn unknown_names(&self, subscribers: &[Subscriber], offers: &[Offer]) -> Vec<String> {
        let tools: Vec<_> = offers.iter().map(|offer| offer.definition.clone()).collect();
        let invokers: Vec<_> = self.invokers.iter().map(Invoker::id).collect();
        let mut problems = Vec::new();
        for subscriber in subscribers {
            problems.extend(lint::subscriber(*subscriber, &tools, &invokers, &self.retired));
        }
        for adjustment in &self.adjustments {
            let invoker =
                adjustment.invoker.as_ref().and_then(|id| lint::undeclared(id, &invokers));
            let mistakes = lint::unknown_tool(&adjustment.tool, &tools)
                .filter(|_| !self.retired.contains(&adjustment.tool))
                .into_iter()
                .chain(invoker);
            problems.extend(mistakes.map(|mistake| format!("{}: {mistake}", adjustment.place())));
        }
        problems
    }
}

fn adjusted(
    tool: &ToolDefinition,
    adjustments: &[&Adjustment],
    problems: &mut Vec<String>,
) -> ToolDefinition {
    let mut tool = tool.clone();
    for adjustment in adjustments {
        let mistake = adjustment.apply(&mut tool).err();
        problems.extend(mistake.map(|mistake| format!("{}: {mistake}", adjustment.place())));
    }
    tool
}

/// Ids and wire names, to places in `tools`.
fn index(tools: &[Tool], problems: &mut Vec<String>) -> HashMap<String, usize> {
    let mut by_name = HashMap::new();
    for (position, Tool { definition: tool, .. }) in tools.iter().enumerate() {
        if let Some(other) = by_name.insert(tool.wire_name().to_owned(), position) {
            let other = &tools[other].definition;
            problems.push(format!(
                "{}: tool `{}`: `{}` at {} has the wire name `{}` too; give one another `id`",
                tool.location(),
                tool.id(),
                other.id(),
                other.location(),
                tool.wire_name(),
            ));
        }
        by_name.insert(tool.id().to_owned(), position);
    }
    by_name
}

/// Why [`Builder::build`] refused.
pub struct BuildError {
    problems: Vec<String>,
}

impl BuildError {
    /// Each mistake, starting with its file and line.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the runtime cannot be built:\n- {}", self.problems.join("\n- "))
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
