//! The first step of a call: parses its arguments into a document, within the limits.

use std::sync::Arc;

use super::names;
use super::request::Target;
use crate::definition::Field;
use crate::invoker::Capability;
use crate::value::{Definition, Document, ROOT, Token};
use crate::{Error, Invoker, Result, Value};

/// The inputs of a call as it is being prepared.
#[derive(Default)]
pub(super) struct Arguments {
    pub document: Document,
    /// The definition of the inputs after refiners have narrowed it. It may mark more inputs as sensitive
    /// than the declared definition does.
    pub refined: Option<Definition>,
    /// The `ask` inputs that the caller sent, if the call treats those as answers.
    pub sent_answers: Vec<(String, Value)>,
}

impl Arguments {
    /// The most precise definition of the inputs so far.
    pub fn definition<'a>(&'a self, target: Target<'a>) -> &'a Definition {
        self.refined.as_ref().unwrap_or(&target.tool.0.inputs)
    }

    /// The definition for logging the inputs. An input whose refiner has not run counts as sensitive, because
    /// the refiner might have marked it as sensitive.
    pub fn definition_for_logs(&self, declared: &Definition) -> Definition {
        let definition = self.refined.as_ref().unwrap_or(declared);
        let is_pending = |input: &Arc<Field>| {
            input.is_refined() && declared.fields().iter().any(|it| Arc::ptr_eq(it, input))
        };
        if !definition.fields().iter().any(is_pending) {
            return definition.clone();
        }
        definition.map_fields(|input| {
            let mut copy = Field::clone(input);
            copy.policy.sensitive |= is_pending(input);
            Arc::new(copy)
        })
    }

    /// Adds the sensitive inputs to the secrets of the call. This is repeated as the inputs change.
    #[inline]
    pub fn collect_secrets(&self, target: Target<'_>) {
        self.document.collect_secrets(self.definition(target), &target.call.cx);
    }
}

pub(super) fn parse(
    Target { call, tool, plan, .. }: Target<'_>,
    json: Vec<u8>,
) -> Result<Document> {
    let (max_bytes, max_depth) =
        (call.registry.settings.max_bytes, call.registry.settings.max_depth);
    let refuse = |why: String| Error::invalid("", format_args!("the arguments {why}"));
    if json.len() > max_bytes {
        return Err(refuse(format!("take {} bytes; the limit is {max_bytes}", json.len())));
    }
    let mut json =
        String::from_utf8(json).map_err(|why| refuse(format!("are not UTF-8: {why}")))?;
    if json.starts_with('\u{feff}') {
        json.remove(0);
    }
    let mut document = match json.trim_ascii() {
        "" | "null" => Document::new(),
        _ => Document::parse(json, max_depth)
            .map_err(|why| refuse(format!("cannot be read as JSON: {why}")))?,
    };
    if !matches!(document.token(ROOT), Token::Map(_)) {
        let repaired = call.cx.has(Capability::Repair).then(|| repair(&document, max_depth));
        let sent = document.describe(ROOT, true);
        document = repaired
            .flatten()
            .ok_or_else(|| refuse(format!("must be a JSON object, not {sent}")))?;
    }
    for (name, value) in &call.inputs {
        if value.depth() >= max_depth {
            return Err(refuse(format!("are nested more than {max_depth} deep")));
        }
        document.set_named(name, value);
    }
    if plan.has_aliases {
        document.is_from_model = call.cx.invoker().is_some_and(Invoker::is_model);
        names::resolve_aliases(&mut document, &tool.0.inputs.tables, ROOT, tool.0.inputs.fields());
        names::resolve_serde_aliases(&mut document, &tool.0.inputs);
    }
    Ok(document)
}

/// Accepts arguments that were encoded twice, and the `[]` that PHP writes for an empty map.
fn repair(document: &Document, max_depth: usize) -> Option<Document> {
    match document.token(ROOT) {
        Token::List(items) if items.len == 0 => Some(Document::new()),
        Token::Text(span) => Document::parse(document.str(span).to_owned(), max_depth)
            .ok()
            .filter(|decoded| matches!(decoded.token(ROOT), Token::Map(_))),
        _ => None,
    }
}
