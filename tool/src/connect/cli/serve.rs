//! The command `serve`, which builds a [`Server`] from its flags and serves the HTTP connectors.

use std::env::{self, VarError};
use std::num::NonZeroU32;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use clap::{Arg, ArgAction, Command, value_parser};
use tokio::net::TcpListener;

use super::args::{flag, mcp_flags, option};
use super::console::{Failure, note};
use super::invocation::Invocation;
use crate::connect::http::{Auth, Refusal, Server, json};
use crate::connect::token::random_token;
use crate::{Runner, invoker};

/// Each connector's name, and whether its feature is enabled. A connector, its invoker and its
/// feature all have the same name.
const CONNECTORS: [(&str, bool); 3] = [
    (invoker::MCP, cfg!(feature = "mcp")),
    (invoker::ORCHESTRATION, cfg!(feature = "orchestration")),
    (invoker::EXPLORER, cfg!(feature = "explorer")),
];

pub(super) fn command() -> Command {
    let up_to = |max: u32, name, value, help| {
        option(name, value, help).value_parser(value_parser!(u32).range(1..=i64::from(max)))
    };
    let count = |name, value, help| up_to(1 << 28, name, value, help);
    Command::new("serve")
        .about("Serve the connectors over HTTP")
        .arg(
            Arg::new("CONNECTOR")
                .num_args(0..)
                .value_parser(CONNECTORS.map(|(name, _)| name))
                .help("Serve only these connectors"),
        )
        .args([
            option("listen", "ADDR", "Where to listen").default_value("127.0.0.1:8080"),
            flag("no-auth", "Treat every client as the caller; allowed only on a loopback address"),
            option("oauth-issuer", "URL", "Identify MCP clients by this issuer's access tokens")
                .requires("public-url")
                .conflicts_with("no-auth"),
            option("public-url", "URL", "The URL that MCP clients are given, for OAuth")
                .requires("oauth-issuer"),
            flag("message-only", "Respond to a workflow with only the message, as Drupal does"),
            option(
                "allow-origin",
                "ORIGIN",
                "Allow requests from web pages of this origin; repeatable",
            )
            .value_parser(parse_origin)
            .action(ArgAction::Append),
            up_to(1 << 30, "max-body", "BYTES", "The largest request [default: 16777216]"),
            up_to(127, "max-depth", "LEVELS", "The deepest nesting [default: 64]"),
            count("request-timeout", "SECONDS", "The time to send a request [default: 60]"),
            count("timeout", "SECONDS", "The time for a call [default: 300]"),
            count("max-calls", "N", "The most concurrent calls [default: 500]"),
            count("rate", "N", "The most requests a minute for each caller [default: no limit]"),
        ])
        .args(mcp_flags())
}

fn parse_origin(text: &str) -> Result<String, &'static str> {
    let authority = text.split_once("://").map(|(_, authority)| authority.trim_end_matches('/'));
    let is_origin = authority.is_some_and(|name| !name.is_empty() && !name.contains(['/', '*']));
    is_origin.then(|| text.to_owned()).ok_or("write an origin, such as https://app.example.org")
}

pub(super) async fn run(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let connectors = connectors(invocation)?;
    let oauth = invocation.value("oauth-issuer").zip(invocation.value("public-url"));
    if oauth.is_some() && !connectors.contains(&invoker::MCP) {
        return Err(Failure::Usage("--oauth-issuer is for mcp, which is not served".to_owned()));
    }
    let mut with_secrets = connectors.clone();
    with_secrets.retain(|connector| oauth.is_none() || *connector != invoker::MCP);
    let address = invocation.value("listen").unwrap_or_default();
    let cannot_listen = |why| Failure::Failed(format!("cannot listen on {address}: {why}"));
    let resolved = tokio::net::lookup_host(address).await;
    let resolved: Vec<_> = resolved
        .map_err(|why| Failure::Usage(format!("--listen takes HOST:PORT: {why}")))?
        .collect();
    if invocation.is_set("no-auth") && !resolved.iter().all(|address| address.ip().is_loopback()) {
        return Err(Failure::Usage("--no-auth is refused off loopback".to_owned()));
    }
    let listener = TcpListener::bind(&*resolved).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;

    let uses_caller_flags = invocation.settings.auth.is_none() || invocation.is_set("no-auth");
    // The explorer's sign-in link gets its own secret, so that a secret from the environment is
    // never sent to a browser.
    let link_secret = random_token()?;
    let has_link = invocation.settings.auth.is_none() && !invocation.is_set("no-auth");
    let auth = match invocation.settings.auth.clone() {
        _ if invocation.is_set("no-auth") => Auth::disabled(invocation.caller.clone()),
        Some(auth) => auth,
        None => secrets(invocation, &with_secrets, &link_secret)?,
    };
    let auth = match oauth {
        Some((issuer, public_url)) => with_oauth(auth, issuer, public_url)?,
        None => auth,
    };
    let server = configure(invocation, Server::new(invocation.runtime.clone(), auth))?
        .allow_host(&address.ip().to_string());
    let health = get(async || json(StatusCode::OK, r#"{"status":"ok"}"#.to_owned()));
    let mut router = server.router([("/health", health)]);
    for connector in connectors {
        let (path, routes) =
            routes(invocation, &server, connector, has_link.then_some(&link_secret))?;
        note(&format!("{connector}: http://{address}{path}"));
        router = router.merge(routes);
    }
    if !uses_caller_flags {
        note("this program identifies callers itself; --as, --grant and TOOL_*_SECRET are ignored");
    } else if !with_secrets.is_empty() {
        invocation.report_hidden_tools();
    }
    let serving = server.serve(listener, router.fallback(not_found));
    note(&format!("listening on http://{address}"));
    serving.await;
    Ok(())
}

#[cfg(feature = "oauth")]
fn with_oauth(auth: Auth, issuer: &str, public_url: &str) -> Result<Auth, Failure> {
    let auth =
        auth.with_oauth(issuer, public_url).map_err(|why| Failure::Usage(why.to_string()))?;
    note(&format!("mcp accepts only access tokens from {issuer} for {public_url}"));
    Ok(auth)
}

#[cfg(not(feature = "oauth"))]
fn with_oauth(_: Auth, _: &str, _: &str) -> Result<Auth, Failure> {
    Err(Failure::missing_feature("oauth"))
}

async fn not_found(uri: Uri) -> Refusal {
    let advice = match uri.path().starts_with("//") {
        true => "; leave out the slash at the end of the server's URL",
        false => "",
    };
    Refusal::new(StatusCode::NOT_FOUND, format!("there is nothing at this path{advice}"))
}

/// Returns the connectors that the arguments name, or every enabled one if they name none.
fn connectors(invocation: &Invocation<'_>) -> Result<Vec<&'static str>, Failure> {
    let named: Vec<_> = invocation.values("CONNECTOR").collect();
    let any_is_enabled = CONNECTORS.iter().any(|(_, is_enabled)| *is_enabled);
    let mut chosen = Vec::new();
    for (name, is_enabled) in CONNECTORS {
        match (named.contains(&name) || !any_is_enabled, is_enabled) {
            (true, false) => return Err(Failure::missing_feature(name)),
            (is_named, true) if is_named || named.is_empty() => chosen.push(name),
            _ => {}
        }
    }
    Ok(chosen)
}

/// Returns the path to print for a connector's clients, and the connector's router.
#[allow(unused_variables, reason = "each connector is optional")]
fn routes(
    invocation: &Invocation<'_>,
    server: &Server,
    connector: &str,
    link_secret: Option<&String>,
) -> Result<(String, Router), Failure> {
    Ok(match connector {
        #[cfg(feature = "mcp")]
        invoker::MCP => ("/mcp".into(), super::mcp::configure(invocation)?.router(server)),
        #[cfg(feature = "orchestration")]
        invoker::ORCHESTRATION => {
            let connector = crate::orchestration::Orchestration::new(server);
            (String::new(), connector.message_only(invocation.is_set("message-only")).router())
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

/// Reads each connector's secret from the environment. If a connector's variable is not set, a
/// random secret is generated and printed.
fn secrets(
    invocation: &Invocation<'_>,
    connectors: &[&'static str],
    link_secret: &str,
) -> Result<Auth, Failure> {
    let mut secrets = vec![(invoker::EXPLORER, link_secret.to_owned(), invocation.caller.clone())];
    for connector in connectors {
        let variable = format!("TOOL_{}_SECRET", connector.to_uppercase());
        let secret = match env::var(&variable) {
            Ok(secret) => secret,
            Err(VarError::NotUnicode(_)) => {
                return Err(Failure::Usage(format!("{variable} is not UTF-8")));
            }
            Err(VarError::NotPresent) => {
                let secret = random_token()?;
                note(&format!("{variable} is not set; for this run it is {secret}"));
                secret
            }
        };
        secrets.push((*connector, secret, invocation.caller.clone()));
    }
    Auth::secrets(secrets).map_err(|why| Failure::Usage(why.to_string()))
}

/// Applies the flags for limits and origins.
fn configure(invocation: &Invocation<'_>, mut server: Server) -> Result<Server, Failure> {
    let count = |name| invocation.arguments.get_one::<u32>(name).copied().and_then(NonZeroU32::new);
    let seconds = |name| count(name).map(|seconds| Duration::from_secs(seconds.get().into()));
    if let Some(bytes) = count("max-body") {
        invocation.rebuild(|builder| builder.max_bytes(bytes.get() as usize))?;
    }
    if let Some(levels) = count("max-depth") {
        invocation.rebuild(|builder| builder.max_depth(levels.get() as usize))?;
    }
    let runner = seconds("timeout").into_iter().fold(Runner::new(), Runner::timeout);
    server = server.with_runner(
        count("max-calls").map(NonZeroU32::get).into_iter().fold(runner, Runner::max_calls),
    );
    server = seconds("request-timeout").into_iter().fold(server, Server::request_timeout);
    server = count("rate").into_iter().fold(server, Server::rate);
    Ok(invocation.values("allow-origin").fold(server, Server::allow_origin))
}
