//! Runs the normalize events over a tool's definitions.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::event::{InputNormalize, OutputNormalize, Scope};
use super::lint;
use super::plan::Plan;
use super::subscriber::{AnyEvent, EventKind, Subscriber};
use crate::context::diagnostics::catch_panics as guarded;
use crate::context::{Context, Result};
use crate::definition::field::{Field, Kind, Record};
use crate::definition::{InputDefinition, OutputDefinition, ToolData, ToolDefinition};
use crate::value::BoxFuture;

/// What an invoker is told of a tool.
pub(super) struct Told {
    pub definition: ToolDefinition,
    /// The tool's own output definitions that were removed, by address.
    hidden: HashSet<usize>,
}

impl Told {
    pub fn hides_outputs(&self) -> bool {
        !self.hidden.is_empty()
    }

    pub fn hides(&self, field: &Arc<Field>) -> bool {
        self.hidden.contains(&address(field))
    }
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

pub(super) async fn tell(plan: &Plan, tool: &ToolDefinition, cx: &Context) -> Result<Told> {
    let scope = Scope { tool, cx };
    let mut on_inputs = Normalizer::new(scope, plan, EventKind::InputNormalize);
    let mut on_outputs = Normalizer::new(scope, plan, EventKind::OutputNormalize);
    let data = ToolData {
        inputs: without_hidden_dependencies(guarded(on_inputs.root(&tool.0.inputs)).await?),
        outputs: guarded(on_outputs.root(&tool.0.outputs)).await?,
        promises_outputs: plan.on(EventKind::PostInvoke).iter().all(|it| it.0.keeps_shape),
        entity_outputs: (tool.0.outputs.fields().iter())
            .filter(|output| matches!(output.kind, Kind::Entity(_)))
            .map(|output| output.name.clone())
            .collect(),
        ..ToolData::clone(&tool.0)
    };
    if on_inputs.changed || on_outputs.changed {
        let problems = lint::tool(&data);
        if !problems.is_empty() {
            return Err(format!("after the normalize events:\n{}", problems.join("\n")).into());
        }
    }
    Ok(Told { definition: ToolDefinition(Arc::new(data)), hidden: on_outputs.removed })
}

/// Not even the name of a locked input is told, and a form need not follow one that was removed.
fn without_hidden_dependencies(inputs: Arc<Field>) -> Arc<Field> {
    if inputs.fields().iter().all(|input| input.refiner.is_none()) {
        return inputs;
    }
    let is_told = |name: &String| inputs.fields().iter().any(|it| it.name == *name && !it.locked);
    let retold = inputs.fields().iter().map(|input| {
        let mut input = Field::clone(input);
        input.refiner.iter_mut().for_each(|it| Arc::make_mut(it).depends_on.retain(is_told));
        Arc::new(input)
    });
    Arc::new(Field::record(retold.collect()))
}

/// What the types that contain themselves became, by address, with the fields removed within each.
/// Such a record is never freed, so it must not be made anew for each live definition.
#[derive(Default)]
pub(super) struct Cycles(Mutex<HashMap<usize, Cycle>>);

type Cycle = (Arc<Record>, Vec<usize>);

impl Cycles {
    fn lock(&self) -> MutexGuard<'_, HashMap<usize, Cycle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Normalizer<'a> {
    scope: Scope<'a>,
    subscribers: &'a [Subscriber],
    /// Each record is normalized once, which also ends recursion. The original is kept so that
    /// no other record takes its address.
    records: HashMap<usize, (Arc<Record>, Arc<Record>)>,
    cycles: &'a Cycles,
    removed: HashSet<usize>,
    changed: bool,
}

impl<'a> Normalizer<'a> {
    fn new(scope: Scope<'a>, plan: &'a Plan, event: EventKind) -> Self {
        Self {
            scope,
            subscribers: plan.on(event),
            cycles: &plan.cycles,
            records: HashMap::new(),
            removed: HashSet::new(),
            changed: false,
        }
    }

    async fn root(&mut self, root: &Arc<Field>) -> Result<Arc<Field>> {
        let mut told = None;
        if !self.subscribers.is_empty() {
            told = self.within(root).await?.filter(|_| self.changed);
        }
        self.keep_cycles();
        Ok(told.unwrap_or_else(|| Arc::clone(root)))
    }

    fn keep_cycles(&self) {
        for (own, told) in self.records.values().filter(|(own, _)| own.contains_itself()) {
            let mut within = Vec::new();
            for field in own.fields() {
                field.walk(&mut |field, _| within.push(std::ptr::from_ref(field).addr()));
            }
            within.retain(|field| self.removed.contains(field));
            self.cycles.lock().insert(address(own), (Arc::clone(told), within));
        }
    }

    /// What `field` becomes, parent first; `None` if it is removed.
    fn field<'s>(&'s mut self, own: &'s Arc<Field>) -> BoxFuture<'s, Result<Option<Arc<Field>>>> {
        Box::pin(async move {
            let mut told = Some(Arc::clone(own));
            for subscriber in self.subscribers {
                if let Some(field) = told.take_if(|field| subscriber.watches(field)) {
                    told = self.notify(*subscriber, field).await?;
                }
            }
            if let Some(field) = &mut told {
                if !Arc::ptr_eq(field, own) {
                    self.changed = true;
                    Arc::make_mut(field).name.clone_from(&own.name);
                    // What is removed within the original must stay hidden from the subscriber
                    // that turns it into its replacement.
                    self.within(own).await?;
                }
                told = self.within(field).await?;
            }
            if told.is_none() {
                self.changed = true;
                self.removed.insert(address(own));
            }
            Ok(told)
        })
    }

    async fn notify(
        &self,
        subscriber: Subscriber,
        field: Arc<Field>,
    ) -> Result<Option<Arc<Field>>> {
        let scope = self.scope;
        Ok(if subscriber.0.event == EventKind::InputNormalize {
            let definition = InputDefinition(field);
            let mut event = InputNormalize { scope, definition, removed: false };
            subscriber.notify(AnyEvent::InputNormalize(&mut event)).await?;
            (!event.removed).then_some(event.definition.0)
        } else {
            let definition = OutputDefinition(field);
            let mut event = OutputNormalize { scope, definition, removed: false };
            subscriber.notify(AnyEvent::OutputNormalize(&mut event)).await?;
            (!event.removed).then_some(event.definition.0)
        })
    }

    /// `field` with what is within it normalized. A list goes with its items.
    async fn within(&mut self, field: &Arc<Field>) -> Result<Option<Arc<Field>>> {
        let kind = match &field.kind {
            Kind::List(item) => self.field(item).await?.map(Kind::List),
            Kind::Dictionary(item) => self.field(item).await?.map(Kind::Dictionary),
            Kind::Record(record) => Some(Kind::Record(self.record(record, false).await?)),
            Kind::Tagged(record) => Some(Kind::Tagged(self.record(record, true).await?)),
            Kind::Mixed(record) => Some(Kind::Mixed(self.record(record, false).await?)),
            _ => return Ok(Some(Arc::clone(field))),
        };
        let mut told = kind.map(|kind| Field { kind, ..Field::clone(field) });
        let is_removed = |inner: &Field| self.removed.contains(&std::ptr::from_ref(inner).addr());
        if let Some(told) = told.as_mut().filter(|_| field.contains(is_removed)) {
            // Samples show what was removed, and a set's items may differ only there.
            (told.default, told.compute_default) = (None, None);
            (told.examples, told.constraints.unique) = (Vec::new(), false);
        }
        Ok(told.map(Arc::new))
    }

    async fn record(&mut self, own: &Arc<Record>, is_tagged: bool) -> Result<Arc<Record>> {
        if let Some((_, told)) = self.records.get(&address(own)) {
            return Ok(Arc::clone(told));
        }
        if let Some((told, removed)) = self.cycles.lock().get(&address(own)) {
            self.changed = true;
            self.removed.extend(removed);
            return Ok(Arc::clone(told));
        }
        let (fields, build) = (OnceLock::new(), Box::new(Vec::new));
        let told =
            Arc::new(Record { fields, build, rust_type: own.rust_type, location: own.location });
        self.records.insert(address(own), (Arc::clone(own), Arc::clone(&told)));
        let mut fields = Vec::new();
        for field in own.open_fields() {
            if is_tagged {
                // A variant and its tag are structure, not values to replace.
                let mut kept = Vec::from_iter(field.fields().first().cloned());
                for field in field.fields().iter().skip(1).filter(|field| !field.locked) {
                    kept.extend(self.field(field).await?);
                }
                let kind = Kind::Record(Record::new(kept));
                fields.push(Arc::new(Field { kind, ..Field::clone(field) }));
            } else {
                fields.extend(self.field(field).await?);
            }
        }
        told.fields.get_or_init(|| fields);
        Ok(told)
    }
}
