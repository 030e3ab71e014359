//! The server under load: `serve`, as any application would offer it.

use std::io::{self, Read};
use std::process::ExitCode;

use newsroom_desk::Db;
use newsroom_subscribers as _;
use tool::cli::Cli;
use tool::http::Auth;
use tool::invoker::{Capability, MCP, ORCHESTRATION};
use tool::store::Memory;
use tool::{Caller, Invoker};

use crate::tools::PRIVATE;

pub const CALLERS: usize = 32;

pub fn login(caller: usize) -> String {
    format!("reporter{caller}")
}

pub fn secret(salt: &str, invoker: &str, caller: usize) -> String {
    format!("{salt}-{invoker}-{caller}")
}

#[tokio::main]
pub async fn main() -> tool::Result<ExitCode> {
    // The pipe closes if the driver dies, and no server should outlive it.
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        std::process::exit(1);
    });
    std::panic::set_hook(Box::new(|panic| {
        if panic.payload_as_str() != Some(PRIVATE) {
            eprintln!("{panic}");
        }
    }));

    let db = Db::open(std::env::var("LOAD_DB")?.as_ref())?;
    let runtime = newsroom_desk::runtime(&db)?.to_builder();
    // Small shares fill up during the warm-up, so that later growth is a leak.
    let runtime = runtime.store(Memory::with_capacity(64 << 10, 1 << 30));
    let runtime = runtime.invoker(Invoker::mcp().with(Capability::Reduction).with_budget(200));

    let salt = &std::env::var("LOAD_SALT")?;
    let secrets = (0..CALLERS).flat_map(|number| {
        let caller = Caller::new(login(number)).grant("write");
        [MCP, ORCHESTRATION].map(|it| (it, secret(salt, it, number), caller.clone()))
    });
    Ok(Cli::new(runtime.build()?).auth(Auth::secrets(secrets)?).main().await)
}
