//! Conveniences for models.

use newsroom_desk::User;
use tool::event::{InputTransform, PostInvoke};
use tool::invoker::AI_AGENTS;
use tool::{Error, Ref, subscriber};

/// How much of a body a model gets unasked, in characters.
const TEASER: usize = 200;

/// Lets a model name a user by email address, wherever a tool takes one.
#[subscriber(invoker = AI_AGENTS, data_type = "entity:user")]
fn user_by_email(event: &mut InputTransform<'_>) -> tool::Result<()> {
    let Some(email) = event.value().as_str().filter(|text| text.contains('@')) else {
        return Ok(());
    };
    let user = User::by_email(event.context().state()?, email.trim())?;
    event.set(Ref::new(
        user.ok_or_else(|| Error::invalid(event.path(), "no user has this email address"))?,
    ));
    Ok(())
}

/// Spares a model the long texts that it did not ask for.
#[subscriber(invoker = AI_AGENTS, keeps_shape)]
fn shorten_body(event: &mut PostInvoke<'_>) {
    let body = event.get("body").and_then(|body| body.as_str()).unwrap_or_default();
    if let Some((end, _)) = body.char_indices().nth(TEASER) {
        event.set("body", format!("{}…", body[..end].trim_end()));
        event.add_hint("The body is shortened; full_text gives all of it.");
    }
}
