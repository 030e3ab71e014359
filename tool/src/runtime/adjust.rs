//! What the application changes of its tools, for all invokers or for one.

use std::panic::Location;
use std::sync::Arc;

use super::{Builder, lint};
use crate::definition::field::Field;
use crate::definition::{ToolData, ToolDefinition};
use crate::value::Value;

#[derive(Clone)]
pub(super) struct Adjustment {
    /// `None` is all.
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

impl Builder {
    /// Locks an input to a value: no caller sees it or can send it.
    #[track_caller]
    pub fn lock(self, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        self.adjust(None, tool, Change::Lock { input: input.into(), value: value.into().to_json() })
    }

    /// Locks an input for one invoker, whatever it is for the others.
    #[track_caller]
    pub fn lock_for(self, invoker: &str, tool: &str, input: &str, value: impl Into<Value>) -> Self {
        let lock = Change::Lock { input: input.into(), value: value.into().to_json() };
        self.adjust(Some(invoker), tool, lock)
    }

    /// Describes a tool in other words to one invoker.
    #[track_caller]
    pub fn reword(self, invoker: &str, tool: &str, description: &str) -> Self {
        self.adjust(
            Some(invoker),
            tool,
            Change::Reword { input: None, description: description.into() },
        )
    }

    /// Describes an input in other words to one invoker.
    #[track_caller]
    pub fn reword_input(self, invoker: &str, tool: &str, input: &str, description: &str) -> Self {
        let reword = Change::Reword { input: Some(input.into()), description: description.into() };
        self.adjust(Some(invoker), tool, reword)
    }

    /// Hides a tool from one invoker, for which there is then no such tool.
    #[track_caller]
    pub fn hide(self, invoker: &str, tool: &str) -> Self {
        self.adjust(Some(invoker), tool, Change::Hide)
    }

    /// Offers `tool` again under `id`, so that some of its inputs can be [locked](Self::lock) there.
    ///
    /// The permission, the subscribers and the locks of `tool` hold for it too. Hiding or rewording
    /// `tool` leaves it as it is.
    #[track_caller]
    pub fn alias(mut self, id: &str, tool: &str, description: &str) -> Self {
        let (id, tool, description) = (id.into(), tool.into(), description.into());
        self.aliases.push(Alias { id, tool, description, location: Location::caller() });
        self
    }

    #[track_caller]
    fn adjust(mut self, invoker: Option<&str>, tool: &str, change: Change) -> Self {
        let (invoker, tool) = (invoker.map(str::to_owned), tool.to_owned());
        self.adjustments.push(Adjustment { invoker, tool, change, location: Location::caller() });
        self
    }
}

impl Alias {
    pub fn of(&self, tool: &ToolData) -> ToolData {
        let named = ToolData::new(&self.id, self.description.clone(), self.location);
        let ToolData { id, wire_name, label, description, location, .. } = named;
        let origins = tool.origins.iter().chain([&tool.id]).cloned().collect();
        let tool = ToolData { is_annotated: false, ..tool.clone() };
        ToolData { id, wire_name, origins, label, description, location, ..tool }
    }
}

impl Adjustment {
    /// Its place and its method's name, to start a complaint with.
    pub fn place(&self) -> String {
        let method = match self.change {
            Change::Lock { .. } => "lock",
            Change::Reword { .. } => "reword",
            Change::Hide => "hide",
        };
        format!("{}: {method}", self.location)
    }

    /// Whether this and `other` lock one input, one on an alias and one on its tool.
    pub fn clash(&self, other: &Self) -> Option<String> {
        let (Change::Lock { input, .. }, Change::Lock { input: same, .. }) =
            (&self.change, &other.change)
        else {
            return None;
        };
        let meet = self.invoker.as_ref().zip(other.invoker.as_ref()).is_none_or(|(a, b)| a == b);
        (input == same && self.tool != other.tool && meet)
            .then(|| format!("{}: `{input}` is locked on `{}` too", self.place(), other.tool))
    }

    pub fn applies(&self, tool: &ToolDefinition) -> bool {
        match self.change {
            Change::Lock { .. } => tool.0.answers_to(&self.tool),
            _ => tool.id() == self.tool,
        }
    }

    pub fn apply(&self, tool: &mut ToolDefinition) -> Result<(), String> {
        match &self.change {
            Change::Hide => Ok(()),
            Change::Reword { input: None, description } => {
                Arc::make_mut(&mut tool.0).description.clone_from(description);
                Ok(())
            }
            Change::Reword { input: Some(name), description } => {
                change_input(tool, name, |input| input.description.clone_from(description))
            }
            Change::Lock { input, value } => change_input(tool, input, |input| {
                input.locked = true;
                input.set_default(value.clone());
            }),
        }
    }
}

fn change_input(
    tool: &mut ToolDefinition,
    name: &str,
    change: impl FnOnce(&mut Field),
) -> Result<(), String> {
    let mut inputs = tool.0.inputs.fields().to_vec();
    let Some(position) = inputs.iter().position(|input| input.name == name) else {
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        return Err(lint::unknown("input", name, &names).unwrap_or_default());
    };
    change(Arc::make_mut(&mut inputs[position]));
    Arc::make_mut(&mut tool.0).inputs = Arc::new(Field::record(inputs));
    Ok(())
}
