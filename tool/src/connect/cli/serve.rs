//! `serve`

use std::env::{self, VarError};
use std::num::NonZeroU32;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use clap::{Arg, ArgAction, Command, value_parser};
use tokio::net::TcpListener;

use super::console::{Failure, note};
use super::{Cli, Host, flag, mcp_flags, option};
use crate::connect::http::{Auth, Refusal, Server, json};
use crate::{Runner, invoker};

/// Each connector's name, which is also its invoker's and its feature's, and whether it is built.
const CONNECTORS: [(&str, bool); 3] = [
    (invoker::MCP, cfg!(feature = "mcp")),
    (invoker::ORCHESTRATION, cfg!(feature = "orchestration")),
    (invoker::EXPLORER, cfg!(feature = "explorer")),
];

pub(super) fn command() -> Command {
    let up_to = |most: u32, name, value, help| {
        option(name, value, help).value_parser(value_parser!(u32).range(1..=i64::from(most)))
    };
    let count = |name, value, help| up_to(1 << 28, name, value, help);
    Command::new("serve")
        .about("Serve the connectors over HTTP")
        .arg(
            Arg::new("CONNECTOR")
                .num_args(0..)
                .value_parser(CONNECTORS.map(|(name, _)| name))
                .help("Only these"),
        )
        .args([
            option("listen", "ADDR", "Where to listen").default_value("127.0.0.1:8080"),
            flag("no-auth", "Take everyone on this machine for the caller; refused off loopback"),
            flag("message-only", "Answer a workflow with the bare message, as Drupal does"),
            option("allow-origin", "ORIGIN", "Let pages from here make requests; repeatable")
                .value_parser(origin)
                .action(ArgAction::Append),
            up_to(1 << 30, "max-body", "BYTES", "The largest request [default: 16777216]"),
            up_to(127, "max-depth", "LEVELS", "The deepest nesting [default: 64]"),
            count("request-timeout", "SECONDS", "The time to send a request [default: 60]"),
            count("timeout", "SECONDS", "The time for a call [default: 300]"),
            count("max-calls", "N", "The most calls in flight [default: 500]"),
            count("rate", "N", "The most requests a minute for each caller [default: no limit]"),
        ])
        .args(mcp_flags())
}

fn origin(text: &str) -> Result<String, &'static str> {
    let host = text.split_once("://").map(|(_, host)| host.trim_end_matches('/'));
    let is_origin = host.is_some_and(|host| !host.is_empty() && !host.contains(['/', '*']));
    is_origin.then(|| text.to_owned()).ok_or("write an origin, such as https://app.example.org")
}

pub(super) async fn run(host: &Host<'_>, cli: &Cli) -> Result<(), Failure> {
    let connectors = connectors(host)?;
    let address = host.value("listen").unwrap_or_default();
    let cannot_listen = |why| Failure::Failed(format!("cannot listen on {address}: {why}"));
    let resolved = tokio::net::lookup_host(address).await;
    let resolved: Vec<_> = resolved
        .map_err(|why| Failure::Usage(format!("--listen takes HOST:PORT: {why}")))?
        .collect();
    if host.is_set("no-auth") && !resolved.iter().all(|address| address.ip().is_loopback()) {
        return Err(Failure::Usage("--no-auth is refused off loopback".to_owned()));
    }
    let listener = TcpListener::bind(&*resolved).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;

    let is_own_caller = cli.auth.is_none() || host.is_set("no-auth");
    // The link has a secret of its own, so that one from the environment stays there.
    let link_secret = crate::connect::token::random_token()?;
    let has_link = cli.auth.is_none() && !host.is_set("no-auth");
    let auth = match cli.auth.clone() {
        _ if host.is_set("no-auth") => Auth::disabled(host.caller.clone()),
        Some(auth) => auth,
        None => secrets(host, &connectors, &link_secret)?,
    };
    let server = configure(host, Server::new(host.runtime.clone(), auth))?
        .allow_host(&address.ip().to_string());
    let health = get(async || json(StatusCode::OK, r#"{"status":"ok"}"#.to_owned()));
    let mut router = server.router([("/health", health)]);
    for connector in connectors {
        let (path, routes) =
            routes(host, cli, &server, connector, has_link.then_some(&link_secret))?;
        note(&format!("{connector}: http://{address}{path}"));
        router = router.merge(routes);
    }
    if is_own_caller {
        host.mention_hidden();
    } else {
        note(
            "this program identifies callers itself; --as, --grant and TOOL_*_SECRET play no part",
        );
    }
    let serving = server.serve(listener, router.fallback(not_found));
    note(&format!("listening on http://{address}"));
    serving.await;
    Ok(())
}

async fn not_found(uri: Uri) -> Refusal {
    let advice = match uri.path().starts_with("//") {
        true => "; leave out the slash at the end of the server's URL",
        false => "",
    };
    Refusal::new(StatusCode::NOT_FOUND, format!("there is nothing at this path{advice}"))
}

fn connectors(host: &Host<'_>) -> Result<Vec<&'static str>, Failure> {
    let named: Vec<_> = host.values("CONNECTOR").collect();
    let any_is_built = CONNECTORS.iter().any(|(_, is_built)| *is_built);
    let mut chosen = Vec::new();
    for (name, is_built) in CONNECTORS {
        match (named.contains(&name) || !any_is_built, is_built) {
            (true, false) => return Err(Failure::missing_feature(name)),
            (is_named, true) if is_named || named.is_empty() => chosen.push(name),
            _ => {}
        }
    }
    Ok(chosen)
}

/// A connector's routes, and the path that its clients are given.
#[allow(unused_variables, reason = "each connector is optional")]
fn routes(
    host: &Host<'_>,
    cli: &Cli,
    server: &Server,
    connector: &str,
    link_secret: Option<&String>,
) -> Result<(String, Router), Failure> {
    Ok(match connector {
        #[cfg(feature = "mcp")]
        invoker::MCP => ("/mcp".into(), super::mcp::configure(host, cli)?.router(server)),
        #[cfg(feature = "orchestration")]
        invoker::ORCHESTRATION => {
            let connector = crate::orchestration::Orchestration::new(server);
            (String::new(), connector.message_only(host.is_set("message-only")).router())
        }
        #[cfg(feature = "explorer")]
        invoker::EXPLORER => {
            let explorer = crate::explorer::Explorer::new(server);
            let fragment =
                link_secret.map(|secret| explorer.sign_in_fragment(secret)).transpose()?;
            (format!("/{}", fragment.unwrap_or_default()), explorer.router())
        }
        _ => (String::new(), Router::new()),
    })
}

/// The secrets in the environment, and random ones for the connectors that have none there.
fn secrets(
    host: &Host<'_>,
    connectors: &[&'static str],
    link_secret: &str,
) -> Result<Auth, Failure> {
    let mut secrets = vec![(invoker::EXPLORER, link_secret.to_owned(), host.caller.clone())];
    for connector in connectors {
        let variable = format!("TOOL_{}_SECRET", connector.to_uppercase());
        let secret = match env::var(&variable) {
            Ok(secret) => secret,
            Err(VarError::NotUnicode(_)) => {
                return Err(Failure::Usage(format!("{variable} is not UTF-8")));
            }
            Err(VarError::NotPresent) => {
                let secret = crate::connect::token::random_token()?;
                note(&format!("{variable} is not set; for this run it is {secret}"));
                secret
            }
        };
        secrets.push((*connector, secret, host.caller.clone()));
    }
    Auth::secrets(secrets).map_err(|why| Failure::Usage(why.to_string()))
}

fn configure(host: &Host<'_>, mut server: Server) -> Result<Server, Failure> {
    let count = |name| host.arguments.get_one::<u32>(name).copied().and_then(NonZeroU32::new);
    let seconds = |name| count(name).map(|seconds| Duration::from_secs(seconds.get().into()));
    if let Some(bytes) = count("max-body") {
        host.rebuild(|builder| builder.max_bytes(bytes.get() as usize))?;
    }
    if let Some(levels) = count("max-depth") {
        host.rebuild(|builder| builder.max_depth(levels.get() as usize))?;
    }
    let runner = seconds("timeout").into_iter().fold(Runner::new(), Runner::timeout);
    server = server.with_runner(
        count("max-calls").map(NonZeroU32::get).into_iter().fold(runner, Runner::max_calls),
    );
    server = seconds("request-timeout").into_iter().fold(server, Server::request_timeout);
    server = count("rate").into_iter().fold(server, Server::rate);
    Ok(host.values("allow-origin").fold(server, Server::allow_origin))
}
