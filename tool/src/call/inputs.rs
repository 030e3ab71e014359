//! Takes a call's inputs through the input subscribers, validation and defaults.
//!
//! The inputs without refiners are processed together. Each input with a refiner is processed later, on its
//! own, once the inputs that it depends on are valid.

use super::arguments::Arguments;
use super::entities;
use super::request::Target;
use super::transform::Transformer;
use crate::definition::Kind;
use crate::event::{AnyEvent, EventKind, PreInvoke};
use crate::value::validate::defaults::default_value;
use crate::value::{Definition, Document, EntitySlot, NONE, ROOT, Slot, Validation};
use crate::{Error, ErrorKind, Result, Value};

/// Validates the inputs as they were sent, unless an `InputTransform` subscriber must see them
/// first. This way, a valid call that no subscriber changes is validated only once.
#[inline]
pub(super) fn validate_as_sent<'a>(
    target: Target<'a>,
    document: &Document,
) -> Option<Validation<'a>> {
    let transforms = target.subscribers(EventKind::InputTransform);
    let can_wait = transforms.iter().all(|it| it.0.invalid_only);
    let validation = can_wait.then(|| document.validate(&target.plan.first_pass));
    validation.filter(|validation| {
        transforms.is_empty() || (validation.is_valid() && !validation.has_unpublished_keys())
    })
}

/// Transforms and validates the inputs that have no refiner, and returns their entity values.
/// `validation` is the result of [`validate_as_sent`].
pub(super) async fn accept<'a>(
    target: Target<'a>,
    document: &mut Document,
    mut validation: Option<Validation<'a>>,
) -> Result<Vec<EntitySlot<'a>>> {
    if validation.is_none() {
        let declared = &target.tool.0.inputs;
        let transformer = Transformer::new(target, declared);
        transformer.repair_names(document, ROOT, &declared.field);
        let inputs = document.inspect(&declared.tables).children(ROOT, &declared.field);
        let inputs = inputs.filter(|(_, input)| !input.is_refined()).collect();
        transformer.run(document, inputs).await?;
    }
    let mut event = PreInvoke::new(target.scope(), document, validation.as_ref(), None);
    for subscriber in target.subscribers(EventKind::PreInvoke) {
        subscriber.notify(AnyEvent::PreInvoke(&mut event)).await?;
    }
    let changed = event.changed();
    validation.take_if(|_| changed);
    let root = &target.plan.first_pass;
    validation.unwrap_or_else(|| document.validate(root)).apply_defaults(document, root)
}

/// Transforms, validates and loads the one input that `input` defines.
pub(super) async fn prepare_input(
    target: Target<'_>,
    arguments: &mut Arguments,
    input: &Definition,
) -> Result<()> {
    let root = arguments.definition(target).with_field(input);
    arguments.refined = Some(root.clone());
    arguments.collect_secrets(target);
    let (document, field) = (&mut arguments.document, &input.field);
    let sent = document.entry(ROOT, &field.name);
    if sent != NONE {
        Transformer::new(target, input).run(document, vec![(sent, field)]).await?;
        let mut event = PreInvoke::new(target.scope(), document, None, Some(input));
        for subscriber in target.subscribers(EventKind::PreInvoke) {
            if subscriber.0.data_type.is_some() && input.contains(|it| subscriber.watches(it)) {
                subscriber.notify(AnyEvent::PreInvoke(&mut event)).await?;
            }
        }
    }
    // The default is inserted first so that it is validated too, because the refiner may no longer allow it.
    let is_left_out = document.is_left_out((document.entry(ROOT, &field.name), field));
    let default = match is_left_out {
        true => default_value(document, &root, Slot::new(ROOT, field, false))?,
        false => None,
    };
    default.iter().for_each(|default| document.set_named(&field.name, default));
    let accepted = async {
        let validation = document.inspect(&root.tables).validate_input(field);
        let slots = validation.apply_defaults(document, &root);
        document.collect_secrets(&root, &target.call.cx);
        let mut slots = slots?;
        normalize_integers(document, input);
        slots.iter_mut().for_each(|slot| slot.trusted |= default.is_some());
        entities::load(target, &root, document, slots).await
    };
    accepted.await.map_err(|error| match error.kind() {
        // The error would name the locked input, which callers must not know about.
        ErrorKind::InvalidInput if field.policy.locked => {
            Error::failed("this tool is set up with a value that cannot be used for this call")
        }
        _ => error,
    })
}

/// Rewrites `3.0` as `3` where an integer is expected, because the tool may read a refined input as untyped
/// JSON, in which `3.0` and `3` differ.
fn normalize_integers(document: &mut Document, input: &Definition) {
    let mut pending = vec![(document.entry(ROOT, &input.field.name), &input.field)];
    while let Some((id, field)) = pending.pop() {
        let inspector = document.inspect(&input.tables);
        let field = inspector.form(id, field).unwrap_or(field);
        pending.extend(inspector.children(id, field));
        if let (Kind::Integer, Some(integer)) = (&field.kind, document.token(id).as_integer()) {
            document.set(id, &Value::Integer(integer));
        }
    }
}
