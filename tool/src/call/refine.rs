//! Runs refiners, which narrow an input's definition from live state and from other inputs.

use std::sync::Arc;

use super::arguments::Arguments;
use super::request::Target;
use super::topic::Pending;
use super::{ask, inputs};
use crate::definition::Field;
use crate::definition::narrow::narrow;
use crate::registry::{lint, order};
use crate::value::{Definition, Document, Invalid, ROOT, Reader, Tables};
use crate::{Error, ErrorKind, InputDefinition, Result};

/// Refines, transforms, validates and loads each input that has a refiner or is an `ask` input. The
/// other inputs have already been processed. Fails if any of the caller's inputs is invalid, and
/// otherwise returns the first question that has no valid answer.
pub(super) async fn prepare_refined(
    target: Target<'_>,
    arguments: &mut Arguments,
) -> Result<Option<Box<Pending>>> {
    let (mut refused, mut errors, mut first_question) = (Vec::new(), Vec::new(), None);
    for input in order::by_dependency(target.tool.0.inputs.fields())?
        .into_iter()
        .filter(|it| it.is_refined() || it.is_question())
    {
        // A refiner only sees valid values, so it is skipped if one of its inputs was refused.
        if input.dependencies().iter().any(|name| refused.contains(&name)) {
            refused.push(&input.name);
            continue;
        }
        if let Some(asked) = target.tool.0.info.questions.iter().find(|it| it.name == input.name) {
            let refined = InputDefinition(refine(target, asked, &arguments.document).await?);
            if let Some(question) = ask::accept(target, arguments, refined).await? {
                refused.push(&input.name);
                first_question.get_or_insert(question);
            }
            continue;
        }
        let refined = refine(target, input, &arguments.document).await?;
        match inputs::prepare_input(target, arguments, &refined).await {
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                refused.push(&input.name);
                errors.push(error);
            }
            other => other?,
        }
    }
    errors.into_iter().reduce(Error::and).map_or(Ok(first_question), Err)
}

/// Returns the definition of `input`, given the values of its dependencies in `document`.
pub(super) async fn refine(
    target: Target<'_>,
    input: &Arc<Field>,
    document: &Document,
) -> Result<Definition> {
    let declared = target.tool.0.inputs.inner(input);
    let Some(refiner) = &input.hooks.refiner else { return Ok(declared) };
    let refiner = &declared.tables.refiners[&refiner.key];
    let refining = refiner(declared.clone(), Reader { document, id: ROOT }, &target.call.cx);
    let unreadable = |it: Invalid| it.into_error(document, &target.tool.0.inputs);
    let Definition { field, mut tables } = refining.map_err(unreadable)?.await?;
    Tables::merge(&mut tables, &declared.tables);

    let checked =
        narrow(&tables, input, &field, 0).and_then(|field| check(Definition { field, tables }));
    checked.map_err(|why| format!("the refiner of `{}` is wrong: {why}", input.name).into())
}

fn check(refined: Definition) -> Result<Definition, String> {
    let lacks_description = |it: &Arc<Field>| it.description.trim().is_empty() && !it.imported;
    let (mut problems, mut is_undescribed) = (Vec::new(), lacks_description(&refined.field));
    refined.tables.walk(&refined.field, &mut |field, _| {
        problems.extend(lint::constraint_problems(field));
        is_undescribed |= refined.tables.fields(field).iter().any(lacks_description);
        true
    });
    let problem =
        is_undescribed.then(|| "a description is missing".into()).or(problems.into_iter().next());
    problem.map_or(Ok(refined), Err)
}
