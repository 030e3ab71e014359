//! The steps from what a tool returned to what its invoker was told it would get.

use std::sync::Arc;

use super::event::{PostInvoke, Scope};
use super::normalize::Told;
use super::plan::Plan;
use super::subscriber::{AnyEvent, EventKind};
use super::{Outcome, entities, per_value};
use crate::context::Result;
use crate::context::invoker::Capability;
use crate::definition::field::Field;
use crate::value::Document;
use crate::value::document::{ROOT, Token};
use crate::value::findings::EntitySlot;
use crate::value::reply::Returned;

pub(super) struct Delivery<'a> {
    pub scope: Scope<'a>,
    pub plan: &'a Plan,
    pub told: &'a Told,
}

impl Delivery<'_> {
    /// Checks the outputs by the tool's own definitions.
    pub fn check(&self, returned: Returned, is_struct: bool) -> Result<Outcome> {
        let mut outcome = Outcome::new(self.scope.tool, &self.told.definition, returned);
        let Scope { tool, cx } = self.scope;
        if !outcome.results.media.is_empty() && !tool.can_attach() {
            return Err("the tool declares `attaches = false`, but attached something".into());
        }
        if tool.0.sensitive_attachments
            && cx.invoker().is_some_and(|it| it.has(Capability::Redaction))
        {
            outcome.results.media.clear();
        }
        let outputs = &mut outcome.results.outputs;
        if is_struct {
            outputs.hoist();
        }
        outputs.collect_secrets(&tool.0.outputs, cx);
        let slots = conform(outputs, &self.scope.tool.0.outputs, "its definition")?;
        // An id in an entity's place would get past handles.
        let is_id = |slot: &&EntitySlot<'_>| {
            !slot.trusted && !matches!(outputs.token(slot.id), Token::Entity(_))
        };
        if let Some(slot) = slots.iter().find(is_id) {
            return Err(
                format!("the tool's output `{}` is no entity", outputs.path(slot.id)).into()
            );
        }
        if !outputs.entities.is_empty() {
            entities::check_outputs(outputs, &slots, self.scope)?;
        }
        if !self.transforms() {
            self.require_saved(outputs)?;
        }
        self.mask(&mut outcome);
        Ok(outcome)
    }

    fn mask(&self, outcome: &mut Outcome) {
        if let Some(secrets) = &self.scope.cx.secrets {
            let results = &mut *outcome.results;
            results
                .message
                .iter_mut()
                .chain(&mut results.hints)
                .for_each(|it| _ = secrets.mask(it));
        }
    }

    /// Whether the invoker gets anything but the outputs as they are.
    pub fn transforms(&self) -> bool {
        self.is_retold()
            || !self.plan.on(EventKind::OutputTransform).is_empty()
            || !self.plan.on(EventKind::PostInvoke).is_empty()
    }

    fn is_retold(&self) -> bool {
        !Arc::ptr_eq(&self.told.definition.0.outputs, &self.scope.tool.0.outputs)
    }

    /// Redacts, runs the subscribers, and checks what they leave.
    pub async fn transform(&self, outcome: &mut Outcome) -> Result<()> {
        let Self { scope, plan, told } = *self;
        let outputs = &mut outcome.results.outputs;
        if told.hides_outputs() {
            per_value::redact(outputs, ROOT, &scope.tool.0.outputs, told);
        }
        let transforms = plan.on(EventKind::OutputTransform);
        let mut unchecked = self.is_retold();
        if !transforms.is_empty() {
            unchecked |= per_value::outputs(scope, transforms, outputs).await?;
        }
        let (promised, promises) = (&told.definition.0.outputs, told.definition.promises_outputs());
        if unchecked && !promises {
            conform(outputs, promised, "what the invoker is told")?;
        }
        let mut event = PostInvoke::new(scope, outcome);
        for subscriber in plan.on(EventKind::PostInvoke) {
            subscriber.notify(AnyEvent::PostInvoke(&mut event)).await?;
        }
        unchecked |= event.changed();
        self.mask(outcome);
        self.require_saved(&outcome.results.outputs)?;
        if unchecked && promises {
            conform(&mut outcome.results.outputs, promised, "what the invoker is told")?;
        }
        Ok(())
    }

    fn require_saved(&self, outputs: &Document) -> Result<()> {
        let travels = self.scope.cx.invoker().is_some() && !outputs.entities.is_empty();
        if travels { entities::require_saved(outputs) } else { Ok(()) }
    }
}

/// Outputs that break their definition are the program's fault, not the caller's.
fn conform<'d>(
    outputs: &mut Document,
    root: &'d Arc<Field>,
    what: &str,
) -> Result<Vec<EntitySlot<'d>>> {
    let findings = outputs.check(root);
    if findings.is_clean() {
        return findings.settle(outputs);
    }
    let violations: Vec<_> = findings.violations(outputs).iter().map(ToString::to_string).collect();
    Err(format!("the tool's output does not fit {what}: {}", violations.join("; ")).into())
}
