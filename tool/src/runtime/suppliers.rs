//! Which tools can give a caller the handle that another takes.

use super::{Registry, Runtime};
use crate::context::Caller;
use crate::context::invoker::Capability;
use crate::definition::ToolDefinition;
use crate::definition::field::{EntityType, Field, Kind};

/// Each type of entity that a caller can get, with the tool that gives it.
pub(super) struct Suppliers<'a>(Vec<(&'a EntityType, &'a ToolDefinition, bool)>);

impl Registry {
    pub(super) fn suppliers(&self, view: usize, caller: &Caller) -> Suppliers<'_> {
        // A tool supplies handles only once the handles that it needs can be had themselves.
        let mut waiting: Vec<_> =
            self.usable(view, caller).map(|tool| &tool.views[view].definition).collect();
        let mut all = Vec::<(&EntityType, _, _)>::new();
        loop {
            let is_supplied = |(_, wanted): &(&str, &EntityType)| {
                all.iter().any(|(given, _, _): &(&EntityType, _, _)| {
                    wanted.admits(given.name, given.bundle)
                })
            };
            let ready: Vec<_> = waiting
                .extract_if(.., |tool| {
                    entities(&tool.0.inputs, &needs_a_handle).iter().all(is_supplied)
                })
                .collect();
            if ready.is_empty() {
                break;
            }
            for tool in ready {
                let needs = entities(&tool.0.inputs, &needs_a_handle);
                let gives = entities(&tool.0.outputs, &|field| !field.sensitive).into_iter();
                let needs_it = |given: &EntityType| {
                    needs.iter().any(|(_, needed)| needed.admits(given.name, given.bundle))
                };
                all.extend(gives.map(|(_, given)| (given, tool, needs_it(given))));
            }
        }
        Suppliers(all)
    }
}

impl Suppliers<'_> {
    fn of(&self, wanted: &EntityType) -> impl Iterator<Item = &ToolDefinition> {
        let fitting = self
            .0
            .iter()
            .filter(|(given, _, needs_it)| !needs_it && wanted.admits(given.name, given.bundle));
        fitting.map(|(_, tool, _)| *tool)
    }

    /// Where to get a handle.
    pub fn remedy(&self, wanted: &EntityType) -> String {
        let mut names: Vec<_> = self.of(wanted).map(ToolDefinition::wire_name).collect();
        names.dedup();
        names.truncate(12);
        match names.join(", ") {
            none if none.is_empty() => "none of your tools returns one".to_owned(),
            tools => format!("get one from {tools}"),
        }
    }
}

/// The entities within `root` that are reached through fields that pass, each with its name.
fn entities<'a>(
    root: &'a Field,
    passes: &dyn Fn(&Field) -> bool,
) -> Vec<(&'a str, &'a EntityType)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![("", root)]);
    while let Some((outer, field)) = pending.pop() {
        let name = if field.name.is_empty() { outer } else { &field.name };
        match &field.kind {
            _ if !passes(field) => {}
            Kind::Entity(entity) => found.push((name, entity)),
            Kind::List(item) | Kind::Dictionary(item) => pending.push((name, item)),
            _ => {
                let record =
                    field.as_record().filter(|it| !seen.contains(&std::ptr::from_ref(*it)));
                seen.extend(record.map(std::ptr::from_ref));
                let fields = record.into_iter().flat_map(|record| record.open_fields());
                pending.extend(fields.map(|field| (name, &**field)));
            }
        }
    }
    found
}

fn needs_a_handle(field: &Field) -> bool {
    field.required && !field.raw_ids && !matches!(field.kind, Kind::Mixed(_))
}

impl Runtime {
    /// Names each required entity input that no other of the caller's tools could supply, if
    /// `invoker` uses handles. Connectors say this at start.
    pub fn unsupplied(&self, invoker: &str, caller: &Caller) -> Vec<String> {
        let registry = self.registry();
        let uses_handles = |view: &usize| {
            registry.invokers[*view].as_ref().is_some_and(|it| it.has(Capability::Handles))
        };
        let Some(view) = registry.view(Some(invoker)).ok().filter(uses_handles) else {
            return Vec::new();
        };
        let (suppliers, mut lines) = (registry.suppliers(view, caller), Vec::new());
        for tool in registry.usable(view, caller).map(|tool| &tool.views[view].definition) {
            for (name, wanted) in entities(&tool.0.inputs, &needs_a_handle) {
                if suppliers.of(wanted).all(|supplier| supplier.id() == tool.id()) {
                    lines.push(format!(
                        "{}: no other tool returns the {} that `{name}` of `{}` takes, so {invoker} cannot get a handle for it; add such a tool, or mark the input `#[input(raw_ids)]`",
                        tool.location(),
                        wanted.noun(),
                        tool.id(),
                    ));
                }
            }
        }
        lines
    }
}
