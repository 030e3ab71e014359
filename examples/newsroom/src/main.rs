//! A small newsroom on SQLite. `NEWSROOM_DB` names the database, which is `newsroom.db` otherwise
//! and is created and filled on the first run.

use std::process::ExitCode;

use newsroom_desk::{Db, User};
// Linking the crate is all it takes; the tools know nothing of it.
use newsroom_subscribers as _;
use tool::cli::Cli;
use tool::http::{Auth, Credentials};
use tool::mcp::Mcp;

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    let path = std::env::var_os("NEWSROOM_DB").unwrap_or_else(|| "newsroom.db".into());
    let db = Db::open(path.as_ref())?;
    let runtime = newsroom_desk::runtime(&db)?;
    let mcp = Mcp::new().name("newsroom", "1");
    Ok(Cli::new(runtime).auth(users_table(db)).mcp(mcp).main().await)
}

/// Callers of `serve` are users, with the keys that the tool `issue_key` gave them.
fn users_table(db: Db) -> Auth {
    Auth::custom(move |request, invoker| {
        let db = db.clone();
        async move {
            let Some(sent) = Credentials::from_headers(&request.headers) else { return Ok(None) };
            let key = sent.secret().to_owned();
            let user =
                tokio::task::spawn_blocking(move || User::by_key(&db, invoker, &key)).await??;
            let caller = user.map(|user| user.caller());
            Ok(caller.filter(|caller| sent.user().is_none_or(|login| login == caller.name())))
        }
    })
}
