//! The steps from argument bytes to inputs that are valid, loaded and permitted.

use std::sync::Arc;

use super::event::{PreInvoke, Scope};
use super::per_value::Transformer;
use super::plan::Plan;
use super::subscriber::{AnyEvent, EventKind};
use super::{Builder, Call, entities};
use crate::context::{Error, ErrorKind, Result};
use crate::definition::field::{Field, Kind};
use crate::value::document::{NONE, ROOT, Token};
use crate::value::findings::{EntitySlot, Findings};
use crate::value::{Document, Value};

#[derive(Clone, Copy)]
pub(super) struct Intake<'a> {
    pub call: &'a Call,
    pub scope: Scope<'a>,
    pub plan: &'a Plan,
}

impl<'a> Intake<'a> {
    pub fn parse(&self, json: Vec<u8>) -> Result<Document> {
        let Builder { max_bytes, max_depth, .. } = self.call.registry.settings;
        let refuse = |why: String| Error::invalid("", format_args!("the arguments {why}"));
        if json.len() > max_bytes {
            return Err(refuse(format!("take {} bytes; the limit is {max_bytes}", json.len())));
        }
        let mut json =
            String::from_utf8(json).map_err(|why| refuse(format!("are not UTF-8: {why}")))?;
        if json.starts_with('\u{feff}') {
            json.remove(0);
        }
        let mut inputs = match json.trim_ascii() {
            "" | "null" => Document::new(),
            _ => Document::parse(json, max_depth)
                .map_err(|why| refuse(format!("cannot be read as JSON: {why}")))?,
        };
        if self.scope.cx.has(crate::invoker::Capability::Repair) {
            // Some senders encode the arguments twice, and PHP writes an empty map as `[]`.
            if let Token::Text(span) = inputs.token(ROOT)
                && let Ok(decoded) = Document::parse(inputs.str(span).to_owned(), max_depth)
            {
                inputs = decoded;
            }
            if matches!(inputs.token(ROOT), Token::List(items) if items.len == 0) {
                inputs = Document::new();
            }
        }
        if !matches!(inputs.token(ROOT), Token::Map(_)) {
            return Err(refuse(format!(
                "must be a JSON object, not {}",
                inputs.describe(ROOT, true)
            )));
        }
        for (name, value) in &self.call.inputs {
            if value.depth() >= max_depth {
                return Err(refuse(format!("are nested more than {max_depth} deep")));
            }
            inputs.set_named(name, value);
        }
        Ok(inputs)
    }

    /// The inputs that have no refiner.
    fn root(&self) -> &'a Arc<Field> {
        self.plan.unrefined.as_ref().unwrap_or(&self.scope.tool.0.inputs)
    }

    /// Checks the inputs, unless an `InputTransform` subscriber has to see them first. So a clean
    /// call that no subscriber changes is checked once.
    #[inline]
    pub fn check_untouched(&self, inputs: &Document) -> Option<Findings<'a>> {
        let transforms = self.plan.on(EventKind::InputTransform);
        let findings =
            transforms.iter().all(|it| it.0.invalid_only).then(|| inputs.check(self.root()));
        findings.filter(|found| transforms.is_empty() || found.is_clean())
    }

    /// Transforms and validates the inputs that have no refiner, and gives the entity values among
    /// them. `findings` is from [`check_untouched`](Self::check_untouched).
    pub async fn accept(
        &self,
        inputs: &mut Document,
        mut findings: Option<Findings<'a>>,
    ) -> Result<Vec<EntitySlot<'a>>> {
        let (own, root) = (&self.scope.tool.0.inputs, self.root());
        if findings.is_none() {
            self.transformer().repair_names(inputs, ROOT, own);
            let mut places = Vec::new();
            inputs.defined_children(ROOT, own, &mut |id, input| places.push((id, input)));
            places.retain(|(_, input)| input.refiner.is_none());
            self.transformer().run(inputs, places).await?;
        }
        let subscribers = self.plan.on(EventKind::PreInvoke);
        if !subscribers.is_empty() {
            let mut event = PreInvoke::new(self.scope, inputs, findings.as_ref(), None);
            for subscriber in subscribers {
                subscriber.notify(AnyEvent::PreInvoke(&mut event)).await?;
            }
            let changed = event.changed();
            findings.take_if(|_| changed);
        }
        findings.unwrap_or_else(|| inputs.check(root)).settle(inputs)
    }

    /// Transforms, validates and loads one input, by this definition.
    pub async fn accept_one(&self, inputs: &mut Document, input: &Arc<Field>) -> Result<()> {
        let (tool, sent) = (self.scope.tool, inputs.entry(ROOT, &input.name));
        inputs.collect_secrets(&tool.0.inputs, self.scope.cx);
        if sent != NONE {
            self.transformer().run(inputs, vec![(sent, input)]).await?;
            let mut event = PreInvoke::new(self.scope, inputs, None, Some(input));
            for subscriber in self.plan.on(EventKind::PreInvoke) {
                if subscriber.0.data_type.is_some() && input.contains(|it| subscriber.watches(it)) {
                    subscriber.notify(AnyEvent::PreInvoke(&mut event)).await?;
                }
            }
        }
        // The default goes in first, since it may no longer fit.
        let is_left_out = match inputs.token(inputs.entry(ROOT, &input.name)) {
            Token::Null => !input.nullable,
            token => matches!(token, Token::Absent),
        };
        let default = is_left_out.then(|| inputs.default_for(ROOT, input, false)).flatten();
        if let Some(default) = &default {
            inputs.set_named(&input.name, default);
        }
        inputs.collect_secrets(&tool.0.inputs, self.scope.cx);
        let accepted = async {
            let mut slots = inputs.check_entry(&tool.0.inputs, input).settle(inputs)?;
            write_integers_plainly(inputs, input);
            slots.iter_mut().for_each(|slot| slot.trusted |= default.is_some());
            entities::load(self.call, tool, inputs, slots).await
        };
        accepted.await.map_err(|error| match error.kind() {
            // Not even the name of a locked input is told.
            ErrorKind::InvalidInput if input.locked => {
                Error::failed("this tool is set up with a value that cannot be used for this call")
            }
            _ => error,
        })
    }

    pub fn transformer(&self) -> Transformer<'a> {
        let subscribers = self.plan.on(EventKind::InputTransform);
        Transformer {
            scope: self.scope,
            subscribers,
            max_depth: self.call.registry.settings.max_depth,
            trials: 0,
        }
    }
}

/// The tool may read a refined input as free JSON, where 3.0 is no integer.
fn write_integers_plainly(inputs: &mut Document, input: &Arc<Field>) {
    let mut places = vec![(inputs.entry(ROOT, &input.name), input)];
    while let Some((id, field)) = places.pop() {
        let field = inputs.form(id, field).unwrap_or(field);
        if let (Kind::Integer, Some(whole)) = (&field.kind, inputs.token(id).as_integer()) {
            inputs.set(id, &Value::Integer(whole));
        }
        inputs.defined_children(id, field, &mut |id, field| places.push((id, field)));
    }
}
