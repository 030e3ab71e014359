//! The options of `#[tool]` that describe its behaviour, and `skip_access_check`.

use serde_json::json;
use tool::{Media, Output, Ref, Reply, tool};

use crate::constraints::User;
use crate::{call, definition, execute};

/// Claims nothing.
#[tool]
fn no_hints() {}

/// Adds.
#[tool(additive, idempotent, concurrent, open_world = false)]
fn literal_hints() {}

const ICON: &str = "https://example.org/icon.png";
const YES: bool = true;

/// Fetches.
#[tool(open_world = YES, icon = ICON, meta = json!({"example.org/icon": ICON}))]
fn constant_hints() {}

#[test]
fn hints_are_only_those_declared() {
    let tool = definition("no_hints");
    assert!(!tool.is_additive() && !tool.is_idempotent() && !tool.is_concurrent());
    assert_eq!((tool.open_world(), tool.icon(), tool.meta()), (None, None, None));

    let tool = definition("literal_hints");
    assert!(tool.is_additive() && tool.is_idempotent() && tool.is_concurrent());
    assert_eq!(tool.open_world(), Some(false));

    let tool = definition("constant_hints");
    assert_eq!((tool.open_world(), tool.icon()), (Some(true), Some(ICON)));
    assert_eq!(tool.meta(), Some(&json!({"example.org/icon": ICON})));
}

/// Wipes.
#[tool(destructive)]
fn confirmed() {}

/// Wipes.
#[tool(confirm = false, destructive)]
fn unconfirmed() {}

#[test]
fn confirmation_can_be_turned_off() {
    assert!(definition("confirmed").needs_confirmation());
    let tool = definition("unconfirmed");
    assert!(tool.is_destructive() && !tool.needs_confirmation());
}

/// Replies.
#[tool]
fn may_attach() -> Reply<()> {
    Reply::new(())
}

/// Draws.
#[tool(attaches = YES)]
fn always_attaches() -> Media {
    Media::new("image/png", [])
}

/// Replies.
#[tool(attaches = false)]
fn promises_no_attachments(
    /// Whether to break the promise.
    attach: bool,
) -> tool::Result<Reply<()>> {
    let reply = Reply::new(());
    Ok(if attach { reply.attach(always_attaches()) } else { reply })
}

#[test]
fn attaching_follows_the_return_type_unless_declared() {
    assert!(!definition("no_hints").can_attach());
    assert!(definition("may_attach").can_attach() && definition("always_attaches").can_attach());

    let id = "promises_no_attachments";
    assert!(!definition(id).can_attach());
    assert!(execute(id, json!({"attach": false})).is_ok());
    assert!(execute(id, json!({"attach": true})).unwrap_err().tool_ran());
}

#[derive(Output)]
struct Checked {
    /// A user whom no caller may read.
    user: Ref<User>,
}

#[derive(Output)]
struct Unchecked {
    /// Users whom no caller may read.
    #[output(skip_access_check)]
    users: Vec<Ref<User>>,
}

/// Finds a user.
#[tool(operation = "read")]
fn checked_field() -> Checked {
    Checked { user: Ref::new(User) }
}

/// Finds users.
#[tool(operation = "read")]
fn unchecked_field() -> Unchecked {
    Unchecked { users: vec![Ref::new(User)] }
}

/// Finds a user.
///
/// # Returns
///
/// A user whom no caller may read.
#[tool(operation = "read")]
#[output(skip_access_check)]
fn unchecked_result() -> Ref<User> {
    Ref::new(User)
}

#[test]
fn the_access_check_can_be_skipped() {
    assert!(execute("checked_field", json!({})).unwrap_err().tool_ran());
    assert_eq!(call("unchecked_field", json!({})), json!({"users": ["1"]}));
    assert_eq!(call("unchecked_result", json!({})), json!({"result": "1"}));
}
