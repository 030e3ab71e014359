//! The event that sees all of a call's inputs at once, before they are validated.

use super::cache::ValueCache;
use super::scope::{Scope, event_methods};
use crate::definition::Kind;
use crate::value::{AnyEntity, Definition, Document, NodeId, Validation};
use crate::{Entity, InputDefinition, Ref, Value};

/// The inputs of a call, after [`InputTransform`](super::InputTransform) and before defaults,
/// validation and loading. Return an error to refuse the call.
///
/// Inputs with a refiner are the exception: they have not been transformed yet. A subscriber that
/// filters on a `data_type` runs again after the refiner, if the narrowed input contains that type.
/// In the second run, the subscriber can change only that input.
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
    validation: Option<&'a Validation<'a>>,
    /// When the event fires again for one refined input, the narrowed definition of that input.
    focus: Option<&'a Definition>,
    cache: ValueCache,
}

event_methods!(PreInvoke);

/// An input value that is declared to refer to an entity. See [`PreInvoke::entity_inputs`].
#[derive(Debug)]
pub struct EntityInput {
    id: NodeId,
    definition: InputDefinition,
    value: Value,
    entity_types: Vec<&'static str>,
}

impl EntityInput {
    /// The tool's declared definition of the value.
    pub fn definition(&self) -> &InputDefinition {
        &self.definition
    }

    /// The types of entity that the value could be resolved to. Only a mixed input has several.
    pub fn entity_types(&self) -> &[&'static str] {
        &self.entity_types
    }

    /// The string or integer that was sent, or an entity if it has been resolved already.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl<'a> PreInvoke<'a> {
    pub(crate) fn new(
        scope: Scope<'a>,
        inputs: &'a mut Document,
        validation: Option<&'a Validation<'a>>,
        focus: Option<&'a Definition>,
    ) -> Self {
        Self { scope, inputs, validation, focus, cache: ValueCache::default() }
    }

    pub(crate) fn changed(self) -> bool {
        self.cache.changed
    }

    /// Returns an input. It has not been validated yet.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.cache.get(self.inputs, name)
    }

    /// Sets an input. It is validated like one that was sent.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        if self.focus.is_none_or(|input| input.field.name == name) {
            self.cache.invalidate();
            self.inputs.set_named(name, &value.into());
        }
    }

    /// Sets an input to an entity. The entity is not loaded again, but the caller's access to it is still checked.
    pub fn set_entity(&mut self, name: &str, entity: impl Entity) {
        self.set(name, Ref::new(entity));
    }

    /// Removes an input.
    pub fn remove(&mut self, name: &str) {
        if self.focus.is_none_or(|input| input.field.name == name) {
            self.cache.invalidate();
            self.inputs.remove_named(name);
        }
    }

    /// Lists the call's entity values at any depth, so that one lookup can resolve them all.
    pub fn entity_inputs(&self) -> Vec<EntityInput> {
        let (root, fresh) =
            (self.focus.unwrap_or(&self.scope.tool.0.inputs), std::cell::OnceCell::new());
        let validate = || match self.focus {
            Some(input) => self.inputs.inspect(&input.tables).validate_input(&input.field),
            None => self.inputs.validate(root),
        };
        let known = self.validation.filter(|_| !self.cache.changed);
        let validation = known.unwrap_or_else(|| fresh.get_or_init(validate));
        let inputs = validation.entities.iter().map(|entity| EntityInput {
            id: entity.slot.id,
            definition: InputDefinition(root.inner(entity.slot.field)),
            value: self.inputs.value(entity.slot.id),
            entity_types: (entity.alternatives.iter())
                .filter_map(|it| if let Kind::Entity(it) = &it.kind { Some(it.name) } else { None })
                .collect(),
        });
        inputs.collect()
    }

    /// Replaces one of this event's [`entity_inputs`](Self::entity_inputs) with the entity that
    /// it stands for.
    pub fn resolve(&mut self, input: &EntityInput, entity: impl Into<AnyEntity>) {
        self.cache.invalidate();
        self.inputs.set(input.id, &entity.into().into());
    }
}
