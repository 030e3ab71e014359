use std::sync::{Arc, OnceLock};

use super::Scope;
use crate::definition::InputDefinition;
use crate::definition::field::{Field, Kind};
use crate::runtime::Outcome;
use crate::value::document::ROOT;
use crate::value::findings::Findings;
use crate::value::{AnyEntity, Document, Entity, NodeId, Ref, Value};

/// The inputs or outputs that subscribers have asked for, each made into a value once.
#[derive(Default)]
struct Materialised {
    values: OnceLock<Vec<(NodeId, OnceLock<Value>)>>,
    changed: bool,
}

impl Materialised {
    fn get(&self, document: &Document, name: &str) -> Option<&Value> {
        let empty = || document.children(ROOT).map(|(id, _)| (id, OnceLock::new())).collect();
        let (id, value) =
            self.values.get_or_init(empty).iter().find(|(id, _)| document.key(*id) == name)?;
        Some(value.get_or_init(|| document.value(*id)))
    }

    fn invalidate(&mut self) {
        *self = Self { values: OnceLock::new(), changed: true };
    }
}

/// The inputs of a call, after [`InputTransform`](super::InputTransform) and before defaults,
/// validation and loading. Return an error to refuse the call.
///
/// An input with a refiner is still as it was sent. If its narrowed definition has values of a
/// subscriber's `data_type`, that subscriber runs again for it, and can then change no other.
///
/// ```
/// /// Lets a batch job leave out the language.
/// #[tool::subscriber(invoker = "batch")]
/// fn default_language(event: &mut tool::event::PreInvoke<'_>) {
///     if event.tool().input("language").is_some() && event.get("language").is_none() {
///         event.set("language", "en");
///     }
/// }
/// ```
pub struct PreInvoke<'a> {
    scope: Scope<'a>,
    inputs: &'a mut Document,
    findings: Option<&'a Findings<'a>>,
    /// The one input that it is about, as its refiner left it.
    focus: Option<&'a Arc<Field>>,
    read: Materialised,
}

event!(PreInvoke);

/// An input value whose definition is an entity. See [`PreInvoke::entity_inputs`].
#[derive(Debug)]
pub struct EntityInput {
    id: NodeId,
    definition: InputDefinition,
    value: Value,
    entity_types: Vec<&'static str>,
}

impl EntityInput {
    /// The tool's own definition of the value.
    pub fn definition(&self) -> &InputDefinition {
        &self.definition
    }

    /// The types of entity that it could be resolved to: more than one only in a mixed input.
    pub fn entity_types(&self) -> &[&'static str] {
        &self.entity_types
    }

    /// What was sent: a string or an integer, or an entity if it is resolved already.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl<'a> PreInvoke<'a> {
    pub(in crate::runtime) fn new(
        scope: Scope<'a>,
        inputs: &'a mut Document,
        findings: Option<&'a Findings<'a>>,
        focus: Option<&'a Arc<Field>>,
    ) -> Self {
        Self { scope, inputs, findings, focus, read: Materialised::default() }
    }

    pub(in crate::runtime) fn changed(self) -> bool {
        self.read.changed
    }

    /// An input as it was sent, which may be invalid.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.read.get(self.inputs, name)
    }

    /// Sets an input. It is validated like one that was sent.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        if self.focus.is_none_or(|input| input.name == name) {
            self.read.invalidate();
            self.inputs.set_named(name, &value.into());
        }
    }

    /// Sets an input to an entity. It is not loaded again, but it must allow the caller.
    pub fn set_entity(&mut self, name: &str, entity: impl Entity) {
        self.set(name, Ref::new(entity));
    }

    /// Removes an input.
    pub fn remove(&mut self, name: &str) {
        if self.focus.is_none_or(|input| input.name == name) {
            self.read.invalidate();
            self.inputs.remove_named(name);
        }
    }

    /// All of the call's entity values, at any depth, so that one look-up can resolve them.
    pub fn entity_inputs(&self) -> Vec<EntityInput> {
        let checked;
        let findings = match self.findings.filter(|_| !self.read.changed) {
            Some(findings) => findings,
            None => {
                let root = &self.scope.tool.0.inputs;
                checked = match self.focus {
                    Some(input) => self.inputs.check_entry(root, input),
                    None => self.inputs.check(root),
                };
                &checked
            }
        };
        let inputs = findings.entities.iter().map(|slot| EntityInput {
            id: slot.id,
            definition: InputDefinition(Arc::clone(slot.field)),
            value: self.inputs.value(slot.id),
            entity_types: slot
                .among
                .map_or(std::slice::from_ref(slot.field), |forms| forms.fields())
                .iter()
                .filter_map(|form| match &form.kind {
                    Kind::Entity(entity) => Some(entity.name),
                    _ => None,
                })
                .collect(),
        });
        inputs.collect()
    }

    /// Replaces one of this event's [`entity_inputs`](Self::entity_inputs) with the entity that
    /// it stands for.
    pub fn resolve(&mut self, input: &EntityInput, entity: impl Into<AnyEntity>) {
        self.read.invalidate();
        self.inputs.set(input.id, &entity.into().into());
    }
}

/// The outputs of a call, after [`OutputTransform`](super::OutputTransform).
///
/// A subscriber here could give them any shape, so its invoker is promised no output schema,
/// unless it declares `keeps_shape`. That is then checked on each call.
///
/// ```
/// /// Tells a model how to go on.
/// #[tool::subscriber(invoker = tool::invoker::AI_AGENTS, keeps_shape)]
/// fn mention_paging(event: &mut tool::event::PostInvoke<'_>) {
///     if let Some(page) = event.get("next_page") {
///         event.add_hint(format!("For more, call again with page {page}."));
///     }
/// }
/// ```
pub struct PostInvoke<'a> {
    scope: Scope<'a>,
    outcome: &'a mut Outcome,
    read: Materialised,
}

event!(PostInvoke);

impl<'a> PostInvoke<'a> {
    pub(in crate::runtime) fn new(scope: Scope<'a>, outcome: &'a mut Outcome) -> Self {
        Self { scope, outcome, read: Materialised::default() }
    }

    pub(in crate::runtime) fn changed(self) -> bool {
        self.read.changed
    }

    fn outputs_mut(&mut self) -> &mut Document {
        self.read.invalidate();
        self.outcome.results.json.take();
        &mut self.outcome.results.outputs
    }

    /// An output.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.read.get(&self.outcome.results.outputs, name)
    }

    /// Sets an output.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.outputs_mut().set_named(name, &value.into());
    }

    /// Removes an output.
    pub fn remove(&mut self, name: &str) {
        self.outputs_mut().remove_named(name);
    }

    /// All the outputs, as a map.
    pub fn outputs(&self) -> Value {
        self.outcome.outputs()
    }

    /// All the outputs, as compact JSON.
    pub fn json(&self) -> &str {
        self.outcome.json()
    }

    /// The entities of type `E` among the outputs, at any depth, in order.
    pub fn entities<E: Entity>(&self) -> Vec<Ref<E>> {
        self.outcome.entities()
    }

    /// All the entities among the outputs, at any depth, so that one step can give them
    /// [tokens](AnyEntity::set_token).
    pub fn entities_mut(&mut self) -> Vec<&mut AnyEntity> {
        let mut live = self.outcome.results.outputs.live_entities();
        if live.is_empty() {
            return Vec::new();
        }
        live.sort_unstable();
        let all = self.outputs_mut().entities.iter_mut().enumerate();
        all.filter(|(index, _)| live.binary_search(index).is_ok())
            .map(|(_, entity)| entity)
            .collect()
    }

    /// The message.
    pub fn message(&self) -> &str {
        self.outcome.message()
    }

    /// Replaces the message.
    pub fn set_message(&mut self, message: impl Into<String>) {
        self.outcome.results.message = Some(message.into());
    }

    /// Adds advice on what to do next.
    pub fn add_hint(&mut self, hint: impl Into<String>) {
        self.outcome.results.hints.push(hint.into());
    }

    /// See [`Outcome::text_output`].
    pub fn text_output(&self) -> Option<&str> {
        self.outcome.text_output()
    }

    /// The text that a subscriber has set for a model to read in place of the outputs' JSON.
    pub fn text(&self) -> Option<&str> {
        self.outcome.results.text.as_deref()
    }

    /// Replaces the text that a model reads. The outputs stay as they are for other readers.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.outcome.results.text = Some(text.into());
    }
}
