//! The step of a call that sets an `ask` input from a person's answer, or returns a question if there is no
//! valid answer yet.

use std::sync::Arc;

use super::arguments::Arguments;
use super::inputs;
use super::request::Target;
use super::topic::{Pending, Topic};
use crate::definition::Field;
use crate::registry::asked;
use crate::value::{Definition, Document, ROOT};
use crate::{Error, ErrorKind, InputDefinition, Result, Value};

/// How many answers in a row may be invalid. Without a limit, a program that always gives the same
/// answer would be asked forever.
const MAX_INVALID: u64 = 3;

/// Removes the `ask` inputs that the caller sent, so that they can be treated as answers.
pub(super) fn take_sent(target: Target<'_>, document: &mut Document) -> Vec<(String, Value)> {
    let take = |input: &Arc<Field>| {
        let is_named = |key: &str| key == input.name || input.has_alias(key, false);
        let (id, _) = document.children(ROOT).find(|(id, _)| is_named(document.key(*id)))?;
        let value = document.value(id);
        document.remove(id);
        Some((input.name.clone(), value))
    };
    target.tool.0.info.questions.iter().filter_map(take).collect()
}

/// Accepts the answer for `input`. Returns the question if there is no valid answer yet.
pub(super) async fn accept(
    target: Target<'_>,
    arguments: &mut Arguments,
    input: InputDefinition,
) -> Result<Option<Box<Pending>>> {
    let (definition @ Definition { field, .. }, answers) = (&input.0, target.call.answers.as_ref());
    if let Some(why) = asked::problem(definition) {
        return Err(format!("the refiner of `{}` is wrong: {why}", field.name).into());
    }
    let sent = || arguments.sent_answers.iter().find(|it| it.0 == field.name).map(|it| &it.1);
    let problem = match answers.and_then(|it| it.get(&field.name)).or_else(sent).cloned() {
        None => None,
        Some(Value::Null) if input.can_be_declined() => return Ok(None),
        Some(answer) => {
            if !answer.is_null() {
                arguments.document.set_named(&field.name, &answer);
            }
            match inputs::prepare_input(target, arguments, definition).await {
                Err(error) if error.kind() == ErrorKind::InvalidInput => Some(describe(&error)),
                other => return other.map(|()| None),
            }
        }
    };
    let (invalid, are_final) = answers.map_or((0, false), |it| (it.invalid, it.are_final));
    // The errors are not `InvalidInput`, which would tell a model to correct its own arguments.
    let text = match &problem {
        _ if are_final => {
            let message = "an answer is no longer valid, so nothing was done; call the tool again";
            return Err(Error::failed(message));
        }
        Some(problem) if invalid + 1 >= MAX_INVALID => {
            let message = format!("the user gave no valid answer, so nothing was done: {problem}");
            return Err(Error::failed(message));
        }
        Some(problem) => format!("{}\nThat answer was not valid: {problem}", field.description),
        None => field.description.clone(),
    };
    let is_repeated = problem.is_some();
    Ok(Some(Box::new(Pending { topic: Topic::Input(input), text, is_repeated })))
}

fn describe(error: &Error) -> String {
    error.to_string().trim_start_matches("invalid input: ").to_owned()
}
