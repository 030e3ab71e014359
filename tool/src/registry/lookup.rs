//! The finished registry, and how a call finds its tool and invoker in it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::builder::Builder;
use super::plan::Plan;
use super::routes::Routes;
use super::spec::Declared;
use crate::context::state::States;
use crate::definition::{Role, text};
use crate::event::Subscriber;
use crate::invoker::Capability;
use crate::{Caller, Error, ErrorKind, Invoker, Result, ToolDefinition};

pub(crate) struct Registry {
    /// The tools, prompts and resources, sorted by id.
    pub tools: Vec<Tool>,
    /// Maps each tool's id and wire name to a position in `tools`.
    pub by_name: HashMap<String, usize>,
    pub routes: Routes,
    /// The invokers. The first is `None`, for calls that have no invoker.
    pub invokers: Vec<Option<Invoker>>,
    /// The subscribers, in the order in which they run.
    pub subscribers: Vec<Subscriber>,
    pub states: Arc<States>,
    /// The builder that this registry was built from.
    pub settings: Builder,
}

pub(crate) struct Tool {
    /// The tool, with the adjustments that apply to every invoker.
    pub declared: Declared,
    /// One view for each of [`Registry::invokers`], at the same position.
    pub views: Vec<View>,
}

/// A tool with the adjustments for one invoker.
pub(crate) struct View {
    pub definition: ToolDefinition,
    /// Whether the tool does not exist for this invoker.
    pub hidden: bool,
    /// The data that is precomputed for calls to this view. It is created on first use.
    pub plan: OnceLock<Box<Plan>>,
    /// For a tool with `ask` inputs, the opposite view: it hides those inputs if this view shows them, and
    /// shows them if this view hides them.
    pub alternate: Option<Box<View>>,
}

impl Tool {
    pub fn definition(&self) -> &ToolDefinition {
        &self.declared.definition
    }
}

impl Registry {
    /// Returns an invoker's position. An undeclared invoker is refused, because a misspelt id would
    /// otherwise turn off that invoker's subscribers.
    pub fn invoker_position(&self, id: Option<&str>) -> Result<usize> {
        let ids = self.invokers.iter().map(|known| known.as_ref().map(Invoker::id));
        let quoted = || text::excerpt(id.unwrap_or_default());
        let position = ids.clone().position(|known| known == id).ok_or_else(|| {
            let known = Vec::from_iter(ids.flatten()).join(", ");
            Error::denied(format!("no invoker {} was declared, only {known}", quoted()))
        })?;
        let needs_store =
            |it: &Invoker| it.has(Capability::Handles) || it.has(Capability::Reduction);
        if !cfg!(feature = "store") && self.invokers[position].as_ref().is_some_and(needs_store) {
            let feature = "tool-api's feature `store`, which `agent` and `mcp` bring";
            return Err(Error::denied(format!("the invoker {} needs {feature}", quoted())));
        }
        Ok(position)
    }

    /// The definitions of one role that `caller` may use through the invoker at this position.
    pub fn usable(
        &self,
        role: Role,
        invoker: usize,
        caller: &Caller,
    ) -> impl Iterator<Item = &Tool> {
        let visible = self.tools.iter().filter(move |tool| !tool.views[invoker].hidden);
        visible.filter(move |tool| {
            tool.definition().role() == role && caller.may_use(tool.definition())
        })
    }

    /// The error for a tool that does not exist. It suggests only tools that the caller may use.
    pub fn unknown_tool(&self, role: Role, name: &str, invoker: usize, caller: &Caller) -> Error {
        let is_model = self.invokers[invoker].as_ref().is_some_and(Invoker::is_model);
        let spelling: fn(&ToolDefinition) -> &str = match role {
            Role::Tool if !is_model => ToolDefinition::id,
            _ => |it| it.uri().unwrap_or(it.wire_name()),
        };
        let names = self
            .usable(role, invoker, caller)
            .map(|tool| spelling(&tool.views[invoker].definition));
        let message = format!("no {role} {}{}", text::excerpt(name), text::suggestion(name, names));
        Error::new(ErrorKind::UnknownTool, message)
    }

    #[inline]
    pub fn plan<'a>(&self, View { definition, plan, .. }: &'a View, invoker: usize) -> &'a Plan {
        let invoker = self.invokers[invoker].as_ref();
        plan.get_or_init(|| Box::new(Plan::new(&self.subscribers, definition, invoker)))
    }
}
