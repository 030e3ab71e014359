//! The changes that an application makes to its tools: locks, rewording, hiding and aliases.

use std::panic::Location;
use std::sync::Arc;

use super::error::BuildProblemKind::{Conflict, UnknownName};
use super::error::{BuildProblem, BuildProblemKind};
use crate::ToolDefinition;
use crate::definition::tool::Flags;
use crate::definition::{Field, ToolInfo, text};
use crate::value::ToolData;

#[derive(Clone)]
pub(super) struct Adjustment {
    /// `None` means every invoker.
    pub invoker: Option<String>,
    pub tool: String,
    pub change: Change,
    pub location: &'static Location<'static>,
}

#[derive(Clone)]
pub(super) enum Change {
    Lock { input: String, value: serde_json::Value },
    Reword { input: Option<String>, description: String },
    Hide,
}

#[derive(Clone)]
pub(super) struct Alias {
    pub id: String,
    pub tool: String,
    pub description: String,
    pub location: &'static Location<'static>,
}

impl Alias {
    /// Defines this alias of `tool`.
    pub fn of(&self, tool: &ToolDefinition) -> ToolDefinition {
        let ToolInfo { id, wire_name, label, description, location, .. } =
            ToolInfo::new(&self.id, self.description.clone(), self.location);
        let old = ToolInfo::clone(&tool.0.info);
        let origins = old.origins.iter().chain([&old.id]).cloned().collect();
        let flags = Flags { annotated: false, ..old.flags };
        with_info(
            tool,
            ToolInfo { id, wire_name, origins, label, description, location, flags, ..old },
        )
    }
}

impl Adjustment {
    /// Creates a problem that names the builder method that made this adjustment.
    pub fn problem(&self, kind: BuildProblemKind, message: &str) -> BuildProblem {
        let method = match self.change {
            Change::Lock { .. } => "lock",
            Change::Reword { .. } => "reword",
            Change::Hide => "hide",
        };
        kind.at(self.location, format!("{method}: {message}"))
    }

    /// Reports an input that is locked both on an alias and on the tool behind it.
    pub fn conflict(&self, other: &Self) -> Option<BuildProblem> {
        let (Change::Lock { input, .. }, Change::Lock { input: other_input, .. }) =
            (&self.change, &other.change)
        else {
            return None;
        };
        let overlap = self.invoker.as_ref().zip(other.invoker.as_ref()).is_none_or(|(a, b)| a == b);
        (input == other_input && self.tool != other.tool && overlap).then(|| {
            self.problem(Conflict, &format!("`{input}` is locked on `{}` too", other.tool))
        })
    }

    pub fn applies_to(&self, tool: &ToolDefinition) -> bool {
        match self.change {
            Change::Lock { .. } => tool.0.info.is_or_aliases(&self.tool),
            _ => tool.id() == self.tool,
        }
    }

    pub fn apply(&self, tool: &ToolDefinition) -> Result<ToolDefinition, BuildProblem> {
        match &self.change {
            Change::Hide => Ok(tool.clone()),
            Change::Reword { input: None, description } => {
                let description = description.clone();
                Ok(with_info(tool, ToolInfo { description, ..ToolInfo::clone(&tool.0.info) }))
            }
            Change::Reword { input: Some(name), description } => {
                self.edit_input(tool, name, |input| input.description.clone_from(description))
            }
            Change::Lock { input, value } => self.edit_input(tool, input, |input| {
                (input.policy.locked, input.policy.asked) = (true, false);
                input.set_default(value.clone());
            }),
        }
    }

    fn edit_input(
        &self,
        tool: &ToolDefinition,
        name: &str,
        edit: impl Fn(&mut Field),
    ) -> Result<ToolDefinition, BuildProblem> {
        let names = tool.0.inputs.fields().iter().map(|input| input.name.as_str());
        if let Some(message) = text::unknown("input", name, names) {
            return Err(self.problem(UnknownName, &message));
        }
        Ok(tool.with_inputs(tool.0.inputs.map_fields(|input| {
            let mut input = Arc::clone(input);
            if input.name == name {
                edit(Field::edit(&mut input));
            }
            input
        })))
    }
}

fn with_info(tool: &ToolDefinition, info: ToolInfo) -> ToolDefinition {
    ToolData::new(info, tool.0.inputs.clone(), tool.0.outputs.clone()).share()
}

/// Replaces the dots in a tool's wire name with underscores.
pub(super) fn without_dots(tool: ToolDefinition) -> ToolDefinition {
    if !tool.wire_name().contains('.') {
        return tool;
    }
    let wire_name = tool.wire_name().replace('.', "_");
    with_info(&tool, ToolInfo { wire_name, ..ToolInfo::clone(&tool.0.info) })
}
