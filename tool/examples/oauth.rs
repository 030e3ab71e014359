//! Tools whose permissions are OAuth scopes. `.ci/interop/run oauth` serves them with
//! `serve mcp --oauth-issuer URL --public-url URL`.

use std::process::ExitCode;

use tool::http::Claims;
use tool::{Context, Runtime, tool};

/// Says who has signed in.
///
/// # Returns
///
/// The caller's name and email address.
#[tool(operation = "read")]
fn whoami(cx: &Context) -> String {
    let email = cx.caller().get::<Claims>().and_then(|claims| claims.get("email")?.as_str());
    format!("{} <{}>", cx.caller().name(), email.unwrap_or("unknown"))
}

/// Succeeds for a caller who may read notes.
///
/// # Returns
///
/// The word "read".
#[tool(operation = "read", permission = "notes:read")]
fn read_note() -> String {
    "read".to_owned()
}

/// Succeeds for a caller who may write notes.
///
/// # Returns
///
/// The word "written".
#[tool(permission = "notes:write")]
fn write_note() -> String {
    "written".to_owned()
}

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    Ok(tool::cli::main(Runtime::builder().build()?).await)
}
