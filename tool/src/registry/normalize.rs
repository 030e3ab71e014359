//! Derives the definition that is published to an invoker, by running the normalize subscribers.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use tool_rules::names::{is_host_name, is_wire_name, safe_name};

use super::lint;
use crate::definition::{Field, Key, Kind, Members, NamedType};
use crate::diagnostics::catch_panics;
use crate::event::{
    AnyEvent, EventKind, InputNormalize, OutputNormalize, Scope, Subscriber, Subscribers,
};
use crate::invoker::MCP;
use crate::value::{BoxFuture, Definition, Tables, ToolData};
use crate::{InputDefinition, OutputDefinition, Result, ToolDefinition};

/// A tool as it is published to one invoker.
pub(crate) struct Published {
    pub definition: ToolDefinition,
    /// The ids of the declared outputs that were removed. They are removed from results too.
    pub removed_outputs: HashSet<u64>,
    /// Whether the published outputs differ from the declared ones.
    pub changes_outputs: bool,
}

pub(crate) async fn publish(subscribers: &Subscribers, scope: Scope<'_>) -> Result<Published> {
    let tool = scope.tool;
    let mut for_inputs =
        Normalizer::new(scope, subscribers.on(EventKind::InputNormalize), &tool.0.inputs);
    let mut for_outputs =
        Normalizer::new(scope, subscribers.on(EventKind::OutputNormalize), &tool.0.outputs);
    for_inputs.accepts_name = match scope.cx.invoker().filter(|invoker| invoker.is_model()) {
        Some(invoker) if invoker.id() == MCP => is_host_name,
        Some(_) => is_wire_name,
        None => |_| true,
    };
    let inputs = without_hidden_dependencies(catch_panics(for_inputs.run()).await?);
    let outputs = catch_panics(for_outputs.run()).await?;
    let data = ToolData {
        promises_outputs: subscribers.on(EventKind::PostInvoke).iter().all(|it| it.0.keeps_shape),
        declared: Some(tool.clone()),
        ..ToolData::new(Arc::clone(&tool.0.info), inputs, outputs)
    };
    let definition = data.share();
    if for_inputs.changed || for_outputs.changed {
        let problems: Vec<_> = lint::tool(&definition).iter().map(ToString::to_string).collect();
        if !problems.is_empty() {
            return Err(format!("after the normalize events:\n{}", problems.join("\n")).into());
        }
    }
    Ok(Published {
        definition,
        removed_outputs: for_outputs.removed,
        changes_outputs: for_outputs.changed,
    })
}

/// Drops locked and removed inputs from the `depends_on` lists, so that their names stay hidden.
fn without_hidden_dependencies(inputs: Definition) -> Definition {
    if !inputs.fields().iter().any(|input| input.is_refined()) {
        return inputs;
    }
    let is_visible = |name: &String| inputs.tables.find_visible(&inputs.field, name).is_some();
    inputs.map_fields(|input| {
        let mut input = Field::clone(input);
        input.hooks.refiner.iter_mut().for_each(|refiner| refiner.depends_on.retain(is_visible));
        Arc::new(input)
    })
}

struct Normalizer<'a> {
    scope: Scope<'a>,
    subscribers: &'a [Subscriber],
    root: &'a Definition,
    /// The root's tables, extended with the normalized named types and with the tables of any definitions
    /// that subscribers have set.
    tables: Arc<Tables>,
    /// The new key of each named type. A type is normalized only once, which ends any recursion.
    new_keys: BTreeMap<Key, Key>,
    /// Whether the invoker accepts a name. A name that is not accepted is published with only the characters
    /// that model providers allow.
    accepts_name: fn(&str) -> bool,
    removed: HashSet<u64>,
    /// The lists and maps that were visited, as they were before their contents were normalized.
    containers: Vec<Arc<Field>>,
    changed: bool,
}

impl<'a> Normalizer<'a> {
    fn new(scope: Scope<'a>, subscribers: &'a [Subscriber], root: &'a Definition) -> Self {
        let (tables, (new_keys, removed, changed)) = (Arc::clone(&root.tables), Default::default());
        Self {
            scope,
            subscribers,
            root,
            tables,
            new_keys,
            accepts_name: |_| true,
            removed,
            containers: Vec::new(),
            changed,
        }
    }

    async fn run(&mut self) -> Result<Definition> {
        let root = self.root;
        let field = if self.subscribers.is_empty() && !root.contains(|it| self.needs_safe_name(it))
        {
            None
        } else {
            self.contents(&root.field).await?
        };
        Ok(match field.filter(|_| self.changed) {
            Some(field) => {
                Definition { field: self.forget_removed(field), tables: Arc::clone(&self.tables) }
            }
            None => root.clone(),
        })
    }

    /// Normalizes a field, and then its contents. Returns `None` if a subscriber removes it.
    fn field<'s>(
        &'s mut self,
        declared: &'s Arc<Field>,
    ) -> BoxFuture<'s, Result<Option<Arc<Field>>>> {
        Box::pin(async move {
            let mut current = Some(Arc::clone(declared));
            for subscriber in self.subscribers {
                if let Some(field) = current.take_if(|field| subscriber.watches(field)) {
                    current = self.notify(*subscriber, field).await?;
                }
            }
            if let Some(field) = &mut current {
                if field.id != declared.id {
                    self.changed = true;
                    Arc::make_mut(field).name.clone_from(&declared.name);
                    // A subscriber replaced this field. Visit the original's children too, so that
                    // sensitive ones are removed before `OutputTransform` sees the value.
                    self.contents(declared).await?;
                }
                current = self.contents(field).await?;
            }
            if current.is_none() {
                self.changed = true;
                self.removed.insert(declared.id);
            }
            Ok(current)
        })
    }

    async fn notify(
        &mut self,
        subscriber: Subscriber,
        field: Arc<Field>,
    ) -> Result<Option<Arc<Field>>> {
        let (scope, definition) =
            (self.scope, Definition { field, tables: Arc::clone(&self.tables) });
        let (removed, new) = if subscriber.0.event == EventKind::InputNormalize {
            let mut event =
                InputNormalize { scope, definition: InputDefinition(definition), removed: false };
            subscriber.notify(AnyEvent::InputNormalize(&mut event)).await?;
            (event.removed, event.definition.0)
        } else {
            let mut event =
                OutputNormalize { scope, definition: OutputDefinition(definition), removed: false };
            subscriber.notify(AnyEvent::OutputNormalize(&mut event)).await?;
            (event.removed, event.definition.0)
        };
        Tables::merge(&mut self.tables, &new.tables);
        Ok((!removed).then_some(new.field))
    }

    /// Returns `field` with its contents normalized. Removing a list's items removes the list.
    async fn contents(&mut self, field: &Arc<Field>) -> Result<Option<Arc<Field>>> {
        let kind = match &field.kind {
            Kind::List(item) => self.field(item).await?.map(Kind::List),
            Kind::Dictionary(item) => self.field(item).await?.map(Kind::Dictionary),
            Kind::Record(_) => Some(Kind::Record(self.members(field).await?)),
            Kind::Tagged(_) => Some(Kind::Tagged(self.members(field).await?)),
            Kind::Mixed(_) => Some(Kind::Mixed(self.members(field).await?)),
            _ => return Ok(Some(Arc::clone(field))),
        };
        self.containers.push(Arc::clone(field));
        Ok(kind.map(|kind| Arc::new(Field { kind, ..Field::clone(field) })))
    }

    /// Updates the fields that contained a removed field. In a recursive type, the containing fields are
    /// known only after every field has been visited.
    fn forget_removed(&mut self, mut root: Arc<Field>) -> Arc<Field> {
        if self.removed.is_empty() {
            return root;
        }
        let lost_a_part =
            |field: &&Arc<Field>| self.tables.contains(field, |it| self.removed.contains(&it.id));
        let affected: HashSet<_> =
            self.containers.iter().filter(lost_a_part).map(|it| it.id).collect();
        Arc::make_mut(&mut self.tables).types.change_all(Arc::make_mut(&mut root), &|field| {
            if affected.contains(&field.id) {
                // Drop the default and examples, which contain removed fields. Drop `unique`,
                // because items may now be equal.
                (field.default, field.hooks.computed_default) = (None, None);
                (field.examples, field.constraints.unique) = (Vec::new(), false);
            }
        });
        root
    }

    fn published_members(&self, parent: &Field) -> Vec<Arc<Field>> {
        self.tables.visible(parent).chain(self.tables.visible_rest(parent)).cloned().collect()
    }

    fn needs_safe_name(&self, field: &Field) -> bool {
        !field.name.is_empty() && !(self.accepts_name)(&field.name)
    }

    fn make_name_safe(&mut self, field: &mut Arc<Field>) {
        if self.needs_safe_name(field) {
            self.changed = true;
            Arc::make_mut(field).name = safe_name(&field.name).into_owned();
        }
    }

    async fn members(&mut self, parent: &Field) -> Result<Members> {
        let named = self.tables.named(parent).map(|(key, named)| (key, named.clone()));
        if let Some((key, _)) = &named {
            if let Some(new_key) = self.new_keys.get(key) {
                return Ok(Members::Named(*new_key));
            }
            self.new_keys.insert(*key, Key::generate());
        }
        let mut members = Vec::new();
        for member in self.published_members(parent) {
            if let Kind::Tagged(_) = parent.kind {
                // Subscribers see a variant's fields, but not the variant itself or its tag.
                let mut fields = self.published_members(&member).into_iter();
                let mut kept = Vec::from_iter(fields.next());
                for field in fields {
                    kept.extend(self.field(&field).await?);
                }
                kept.iter_mut().for_each(|field| self.make_name_safe(field));
                members.push(Arc::new(Field {
                    kind: Field::record(kept).kind,
                    ..Field::clone(&member)
                }));
            } else {
                members.extend(self.field(&member).await?);
            }
        }
        if let Kind::Record(_) = parent.kind {
            members.iter_mut().for_each(|field| self.make_name_safe(field));
        }
        let Some((key, named)) = named else { return Ok(Members::Inline(members.into())) };
        let (new_key, members) = (self.new_keys[&key], members.into());
        Arc::make_mut(&mut self.tables).types.0.insert(new_key, NamedType { members, ..named });
        Ok(Members::Named(new_key))
    }
}
