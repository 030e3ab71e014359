//! Publishes a tool with its refiners applied, without running it. Catalogs and forms use this.

use std::sync::Arc;

use super::arguments::{self, Arguments};
use super::inputs::prepare_input;
use super::refine::refine;
use super::request::{Call, Target};
use super::transform::Transformer;
use crate::context::secrets::Secrets;
use crate::definition::Field;
use crate::diagnostics::catch_panics;
use crate::event::Scope;
use crate::registry::{normalize, order};
use crate::value::{Definition, Document, ROOT};
use crate::{CallError, ErrorKind, Result, ToolDefinition};

/// The most choices from a refiner that a catalog lists for one input.
const CATALOG_CHOICES: usize = 100;

impl Call {
    /// Returns the tool's published definition, narrowed by the inputs that are set so far. The
    /// tool does not run. A form can call this each time that the user changes a value.
    ///
    /// An input is narrowed if the inputs that its refiner depends on are valid and permitted.
    ///
    /// # Errors
    ///
    /// If the tool is unknown or denied, the arguments are not a JSON object, or a refiner fails.
    pub async fn definition(mut self) -> Result<ToolDefinition, CallError> {
        let json = std::mem::take(&mut self.json);
        self.cx.secrets = Some(Secrets::new());
        let target = self.permitted()?;
        let refined =
            catch_panics(refine_for_form(target, json)).await.map_err(|it| self.cx.report(it))?;
        Ok(publish(target, refined).await?)
    }

    /// Returns the tool's published definition, with the choices and bounds from the refiners that do not
    /// depend on anything that the caller sends.
    pub(super) async fn catalog_entry(mut self) -> Result<ToolDefinition> {
        self.cx.secrets = Some(Secrets::new());
        let target = self.permitted()?;
        publish(target, refine_for_catalog(target).await?).await
    }
}

fn is_depended_on(inputs: &[Arc<Field>], input: &Field) -> bool {
    inputs.iter().any(|other| other.dependencies().contains(&input.name))
}

async fn refine_for_form(target: Target<'_>, json: Vec<u8>) -> Result<Vec<Definition>> {
    let declared = &target.tool.0.inputs;
    let mut arguments =
        Arguments { document: arguments::parse(target, json)?, ..Arguments::default() };
    Transformer::new(target, declared).repair_names(&mut arguments.document, ROOT, &declared.field);
    let (mut accepted, mut all) = (Vec::new(), Vec::new());
    for input in order::by_dependency(declared.fields())? {
        if input.is_question() || !input.dependencies().iter().all(|name| accepted.contains(&name))
        {
            continue;
        }
        if input.policy.locked {
            arguments.document.remove_named(&input.name);
        }
        let refined = refine(target, input, &arguments.document).await?;
        if is_depended_on(declared.fields(), input) {
            match prepare_input(target, &mut arguments, &refined).await {
                Err(error) if error.kind() == ErrorKind::InvalidInput => {}
                other => accepted.push(other.map(|()| &input.name)?),
            }
        }
        all.push(refined);
    }
    Ok(all)
}

/// Runs the refiners that depend on no inputs, or only on locked inputs. A refiner that fails is skipped, and
/// its error is logged if it is internal, so that the rest of the catalog still works.
async fn refine_for_catalog(target: Target<'_>) -> Result<Vec<Definition>> {
    let (inputs, cx) = (target.tool.0.inputs.fields(), &target.call.cx);
    let mut locks = Arguments { document: Document::new(), ..Arguments::default() };
    let (mut accepted, mut all) = (Vec::new(), Vec::new());
    let has_many_choices =
        |it: &Field| it.constraints.choices.as_ref().is_some_and(|it| it.len() > CATALOG_CHOICES);
    for input in order::by_dependency(inputs)? {
        let is_wanted =
            if input.policy.locked { is_depended_on(inputs, input) } else { input.is_refined() };
        if !is_wanted
            || input.is_question()
            || !input.dependencies().iter().all(|name| accepted.contains(&name))
        {
            continue;
        }
        let attempt = catch_panics(async {
            let refined = refine(target, input, &locks.document).await?;
            if input.policy.locked {
                prepare_input(target, &mut locks, &refined).await?;
                accepted.push(&input.name);
            } else if !refined.contains(has_many_choices) {
                all.push(refined);
            }
            Ok(())
        });
        drop(attempt.await.map_err(|error| cx.report(error)));
    }
    Ok(all)
}

/// Publishes the tool with the `refined` definitions in place of the declared ones.
async fn publish(target: Target<'_>, refined: Vec<Definition>) -> Result<ToolDefinition> {
    // Providers reject a schema that no value can fit.
    let is_impossible = |Field { constraints, .. }: &Field| {
        constraints.choices.as_ref().is_some_and(Vec::is_empty)
            || constraints.crossed_bounds().next().is_some()
    };
    let mut inputs = target.tool.0.inputs.clone();
    for live in
        refined.into_iter().filter(|it| it.field.is_refined() && !it.contains(is_impossible))
    {
        let (fits, mut field) =
            (|it: &_| live.violations_of(it).is_empty(), Field::clone(&live.field));
        field.examples.retain(fits);
        // If the refiner no longer allows the default, the caller has to send a value.
        field.required |=
            field.default.take_if(|default| !fits(default)).is_some() && !field.policy.locked;
        inputs = inputs.with_field(&live.inner(&Arc::new(field)));
    }
    let scope = Scope { tool: &target.tool.with_inputs(inputs), cx: &target.call.cx };
    Ok(normalize::publish(&target.plan.subscribers, scope).await?.definition)
}
