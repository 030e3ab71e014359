//! A small newsroom on SQLite. `NEWSROOM_DB` names the database, which is `newsroom.db` otherwise
//! and is created and filled on the first run.

use std::process::ExitCode;

use newsroom_desk::Db;
// Linking the crate is all it takes; the tools know nothing of it.
use newsroom_subscribers as _;
use tool::Runtime;

#[tokio::main]
async fn main() -> tool::Result<ExitCode> {
    let path = std::env::var_os("NEWSROOM_DB").unwrap_or_else(|| "newsroom.db".into());
    let runtime = Runtime::builder().state(Db::open(path.as_ref())?).build()?;
    Ok(tool::cli::main(runtime).await)
}
