//! Works out which tools can give a caller the entity handles that other tools need.

use super::lookup::Registry;
use crate::definition::{EntityType, Field, Kind, Role};
use crate::value::Definition;
use crate::{Caller, ToolDefinition};

/// The entity handles that a caller can obtain by calling tools, if the caller starts with no
/// handles.
pub(crate) struct Suppliers<'a> {
    tools: Vec<&'a ToolDefinition>,
    /// Each entity type that can be obtained, paired with a tool that returns that type and does
    /// not require it as an input.
    supplied: Vec<(&'a EntityType, &'a ToolDefinition)>,
}

impl<'a> Suppliers<'a> {
    pub fn new(registry: &'a Registry, invoker: usize, caller: &Caller) -> Self {
        let tools = registry
            .usable(Role::Tool, invoker, caller)
            .map(|tool| &tool.views[invoker].definition);
        let mut this = Self { tools: tools.collect(), supplied: Vec::new() };
        // A tool supplies handles only once the handles that it needs can be obtained themselves.
        let mut waiting: Vec<_> = this.tools.iter().map(|tool| (*tool, needed(tool))).collect();
        loop {
            let can_obtain = |(_, wanted): &(&str, &EntityType)| this.of(wanted).next().is_some();
            let ready: Vec<_> =
                waiting.extract_if(.., |(_, needed)| needed.iter().all(can_obtain)).collect();
            if ready.is_empty() {
                return this;
            }
            for (tool, needed) in ready {
                for (_, given) in entities(&tool.0.outputs, |field| !field.policy.sensitive) {
                    if !needed.iter().any(|(_, needed)| needed.admits(given.name, given.bundle)) {
                        this.supplied.push((given, tool));
                    }
                }
            }
        }
    }

    fn of(&self, wanted: &EntityType) -> impl Iterator<Item = &ToolDefinition> {
        let fitting = self.supplied.iter().filter(|(it, _)| wanted.admits(it.name, it.bundle));
        fitting.map(|(_, tool)| *tool)
    }

    /// Returns advice that tells a model which tools return a handle of the `wanted` type.
    pub fn advice(&self, wanted: &EntityType) -> String {
        let mut names: Vec<_> = self.of(wanted).map(ToolDefinition::wire_name).collect();
        names.dedup();
        names.truncate(12);
        match names.join(", ") {
            none if none.is_empty() => "none of your tools returns one".to_owned(),
            tools => format!("get one from {tools}"),
        }
    }

    /// Describes each required entity input for which no handle can be obtained.
    pub fn unsupplied(&self, invoker: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for tool in &self.tools {
            for (name, wanted) in
                needed(tool).into_iter().filter(|(_, it)| self.of(it).next().is_none())
            {
                let (location, id, noun) = (tool.location(), tool.id(), wanted.noun());
                lines.push(format!(
                    "{location}: no other tool returns the {noun} that `{name}` of `{id}` takes, so {invoker} cannot get a handle for it; add such a tool, or mark the input `#[input(raw_ids)]`",
                ));
            }
        }
        lines
    }
}

/// The entity inputs without which the tool cannot be called, each with its name.
fn needed(tool: &ToolDefinition) -> Vec<(&str, &EntityType)> {
    entities(&tool.0.inputs, |field| {
        field.required && !field.policy.raw_ids && !matches!(field.kind, Kind::Mixed(_))
    })
}

/// Finds the entities that can be reached through visible fields that pass `test`.
fn entities(root: &Definition, test: impl Fn(&Field) -> bool) -> Vec<(&str, &EntityType)> {
    let (mut found, mut name) = (Vec::new(), "");
    root.tables.walk(&root.field, &mut |field, _| {
        // Items have no name, and are visited directly after their list.
        name = if field.name.is_empty() { name } else { &field.name };
        let passes = !field.policy.locked && test(field);
        if let (true, Kind::Entity(entity)) = (passes, &field.kind) {
            found.push((name, entity));
        }
        passes
    });
    found
}
