//! Turns a [`Builder`] into a [`Registry`], or into a list of everything that is wrong with it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use super::adjust::{Adjustment, Change, without_dots};
use super::builder::Builder;
use super::error::BuildProblemKind::{Conflict, MissingState, NoTools, UnknownName};
use super::error::{BuildError, BuildProblem};
use super::lookup::{Registry, Tool, View};
use super::routes::Routes;
use super::spec::{ANNOTATED, Declared, TOOL_API_0_1_SUBSCRIBERS as SUBSCRIBERS};
use super::{asked, lint};
use crate::context::inject::Need;
use crate::definition::{Kind, Role, text};
use crate::event::Subscriber;
use crate::invoker::MCP;
use crate::{Invoker, ToolDefinition};

/// The data types that a subscriber can name, apart from the types of entity.
const DATA_TYPES: &str =
    "string text integer float boolean email uri datetime_iso8601 list map any null mixed entity";

pub(crate) fn assemble(mut settings: Builder) -> Result<Registry, BuildError> {
    let mut assembler = Assembler { settings: &settings, problems: Vec::new() };
    let invokers: Vec<_> =
        [None].into_iter().chain(settings.invokers.iter().cloned().map(Some)).collect();
    let declared = assembler.declared_tools();
    let subscribers = assembler.subscribers();
    assembler.check_names(&subscribers, &declared);

    let has_own_tools = declared.iter().any(|tool| tool.capability.is_none());
    let kept = declared.into_iter().filter(|tool| settings.keeps(tool));
    let mut tools: Vec<_> = kept.map(|tool| assembler.configure(tool, &invokers)).collect();
    tools.sort_by(|left, right| left.definition().id().cmp(right.definition().id()));
    let by_name = assembler.index(&tools);
    let definitions: Vec<_> = tools.iter().map(Tool::definition).collect();
    let routes = Routes::new(&definitions, &mut assembler.problems);
    if tools.iter().all(|tool| tool.declared.capability.is_some()) {
        let message = match has_own_tools {
            true => "there are no tools: `only` kept none",
            false => {
                "there are no tools; if they are in a crate that is never named, add `use that_crate as _;`"
            }
        };
        assembler.problems.push(BuildProblem {
            location: None,
            message: message.into(),
            kind: NoTools,
        });
    }
    if !assembler.problems.is_empty() {
        return Err(BuildError::new(assembler.problems));
    }

    settings.forget_unreferenced_tools(&subscribers);
    let states = Arc::new(settings.states.clone());
    Ok(Registry { tools, by_name, routes, invokers, subscribers, states, settings })
}

struct Assembler<'a> {
    settings: &'a Builder,
    problems: Vec<BuildProblem>,
}

impl Assembler<'_> {
    /// Lists the annotated tools, the dynamic ones and the aliases.
    fn declared_tools(&mut self) -> Vec<Declared> {
        let dynamic = self.settings.tools.iter().map(|tool| tool.declare());
        let mut tools: Vec<_> = ANNOTATED.iter().cloned().chain(dynamic).collect();
        for alias in &self.settings.aliases {
            if let Some(tool) = tools.iter().find(|tool| tool.definition.id() == alias.tool) {
                tools.push(Declared { definition: alias.of(&tool.definition), ..tool.clone() });
            } else if let Some(message) = self.unknown_tool(&alias.tool, &tools) {
                self.problems.push(UnknownName.at(alias.location, format!("alias: {message}")));
            }
        }
        tools
    }

    /// Lists the subscribers in the order in which they run.
    fn subscribers(&mut self) -> Vec<Subscriber> {
        let mut all: Vec<_> = SUBSCRIBERS.iter().map(Subscriber).collect();
        all.sort_by_key(|it| (Reverse(it.priority()), it.name(), it.location()));
        if let Some((names, location)) = &self.settings.only_subscribers {
            for name in names.iter().filter(|name| !all.iter().any(|it| it.is_named(name))) {
                let message = text::unknown("subscriber", name, all.iter().map(|it| it.name()));
                self.problems.extend(message.map(|message| UnknownName.at(location, message)));
            }
            all.retain(|it| it.is_built_in() || names.iter().any(|name| it.is_named(name)));
        }
        all
    }

    /// Applies the adjustments to a tool, checks it, and creates its view for each invoker.
    fn configure(&mut self, mut declared: Declared, invokers: &[Option<Invoker>]) -> Tool {
        let (settings, tool) = (self.settings, &declared.definition);
        for need in declared.needs.iter().filter_map(|needs| needs()) {
            let Need::State(key) = need else { continue };
            let message = || format!("tool `{}`: {}", tool.id(), key.missing());
            let is_missing = !settings.states.contains(&key);
            self.problems.extend(is_missing.then(|| MissingState.at(tool.location(), message())));
        }
        let own: Vec<_> = settings.adjustments.iter().filter(|it| it.applies_to(tool)).collect();
        for (at, later) in own.iter().enumerate() {
            self.problems.extend(own[..at].iter().find_map(|earlier| later.conflict(earlier)));
        }
        let for_invoker = |id: Option<&str>| -> Vec<&Adjustment> {
            own.iter().copied().filter(|it| it.invoker.as_deref() == id).collect()
        };
        let definition = self.adjust(tool, &for_invoker(None));
        self.problems.extend(lint::tool(&definition));

        let views = invokers.iter().map(|invoker| {
            let adjustments =
                invoker.as_ref().map(|it| for_invoker(Some(it.id()))).unwrap_or_default();
            let has = |needed| invoker.as_ref().is_some_and(|invoker| invoker.has(needed));
            let hidden = !declared.capability.is_none_or(has)
                || adjustments.iter().any(|it| matches!(it.change, Change::Hide));
            let definition = self.adjust(&definition, &adjustments);
            if !adjustments.is_empty() {
                self.problems.extend(lint::tool(&definition));
            }
            // Providers reject a dot in a tool's name. MCP hosts replace it by themselves.
            let is_provider = invoker.as_ref().is_some_and(|it| it.is_model() && it.id() != MCP);
            let definition = if is_provider { without_dots(definition) } else { definition };
            let view = |definition, alternate| View {
                definition,
                hidden,
                plan: OnceLock::new(),
                alternate,
            };
            let (usual, alternate) = match asked::hide(&definition) {
                Some(asking) if invoker.as_ref().is_some_and(Invoker::asks_for_inputs) => {
                    (asking, Some(definition))
                }
                asking => (definition, asking),
            };
            view(usual, alternate.map(|definition| Box::new(view(definition, None))))
        });
        let views = views.collect();
        declared.definition = definition;
        Tool { declared, views }
    }

    fn adjust(&mut self, tool: &ToolDefinition, adjustments: &[&Adjustment]) -> ToolDefinition {
        adjustments.iter().fold(tool.clone(), |tool, adjustment| {
            adjustment.apply(&tool).map_err(|problem| self.problems.push(problem)).unwrap_or(tool)
        })
    }

    /// Checks the names of tools, invokers and data types that the configuration refers to.
    fn check_names(&mut self, subscribers: &[Subscriber], tools: &[Declared]) {
        for Subscriber(spec) in subscribers {
            let invokers = spec.invokers.iter().filter(|id| **id != "*");
            let messages: Vec<_> = (invokers.filter_map(|id| self.unknown_invoker(id)))
                .chain(spec.tools.iter().filter_map(|id| self.unknown_tool(id, tools)))
                .chain(spec.data_type.and_then(|name| self.unknown_data_type(name, tools)))
                .map(|it| {
                    UnknownName.at(spec.location, format!("subscriber `{}`: {it}", spec.name))
                })
                .collect();
            self.problems.extend(messages);
        }
        for adjustment in &self.settings.adjustments {
            let invoker = adjustment.invoker.as_ref().and_then(|id| self.unknown_invoker(id));
            let messages = self.unknown_tool(&adjustment.tool, tools).into_iter().chain(invoker);
            self.problems.extend(messages.map(|message| adjustment.problem(UnknownName, &message)));
        }
        if let Some((ids, location)) = &self.settings.only_tools {
            for id in ids {
                self.problems
                    .extend(self.unknown_tool(id, tools).map(|it| UnknownName.at(location, it)));
            }
        }
    }

    fn unknown_tool(&self, id: &str, tools: &[Declared]) -> Option<String> {
        let known = tools.iter().map(|tool| tool.definition.id());
        text::unknown("tool", id, known).filter(|_| !self.settings.removed_tools.contains(id))
    }

    fn unknown_invoker(&self, id: &str) -> Option<String> {
        let message = text::unknown("invoker", id, self.settings.invokers.iter().map(Invoker::id))?;
        Some(format!(
            "{message} (to declare it: `Runtime::builder().invoker(Invoker::new({id:?}))`)"
        ))
    }

    fn unknown_data_type(&self, name: &str, tools: &[Declared]) -> Option<String> {
        // A tool that was removed may have been the only one with this type of entity.
        let may_return = self.settings.has_removed_tools && name.starts_with("entity:");
        if may_return || DATA_TYPES.split(' ').any(|known| known == name) {
            return None;
        }
        let mut known: BTreeSet<_> = DATA_TYPES.split(' ').map(str::to_owned).collect();
        for root in tools.iter().flat_map(|it| [&it.definition.0.inputs, &it.definition.0.outputs])
        {
            root.tables.walk(&root.field, &mut |field, _| {
                if let Kind::Entity(entity) = &field.kind {
                    known.extend([format!("entity:{}", entity.name), format!("entity:{entity}")]);
                }
                true
            });
        }
        text::unknown("data type", name, known.iter().map(String::as_str))
    }

    /// Maps each tool's id and wire name to its position.
    fn index(&mut self, tools: &[Tool]) -> HashMap<String, usize> {
        let mut by_name = HashMap::new();
        let all = tools.iter().map(Tool::definition).enumerate();
        for (position, tool) in all.filter(|(_, it)| it.role() == Role::Tool) {
            let (id, wire_name) = (tool.id(), tool.wire_name().replace('.', "_"));
            if let Some(other) = by_name.insert(wire_name.clone(), position) {
                let (other, location) =
                    (tools[other].definition().id(), tools[other].definition().location());
                let message = format!(
                    "tool `{id}`: `{other}` at {location} has the wire name `{wire_name}` too; give one another `id`"
                );
                self.problems.push(Conflict.at(tool.location(), message));
            }
            for name in [id, tool.wire_name()].into_iter().filter(|name| *name != wire_name) {
                by_name.insert(name.to_owned(), position);
            }
        }
        by_name
    }
}
