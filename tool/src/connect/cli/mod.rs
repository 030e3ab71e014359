//! Makes any binary a tool host.
//!
//! ```no_run
//! #[tokio::main]
//! async fn main() -> tool::Result<std::process::ExitCode> {
//!     let runtime = tool::Runtime::builder().build()?;
//!     Ok(tool::cli::main(runtime).await)
//! }
//! ```
//!
//! Run the binary with `--help` for its commands. Results go to stdout and all else to stderr.
//! The exit code is 0, 1 for a failed call or check, or 2 for bad usage.

mod bar;
mod browse;
mod catalog;
mod console;
#[cfg(feature = "mcp")]
mod mcp;
mod run;
mod schema;
#[cfg(feature = "http")]
mod serve;

use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};

use self::console::{Failure, note, print};
use crate::{CallError, Caller, ErrorKind, Runtime, ToolDefinition, invoker};

/// Runs the command that the program's arguments name.
pub async fn main(runtime: Runtime) -> ExitCode {
    Cli::new(runtime).main().await
}

/// The command line, for a program that has more to say than [`main`] hears.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    runtime: Runtime,
    #[cfg(feature = "http")]
    auth: Option<crate::http::Auth>,
    #[cfg(feature = "mcp")]
    mcp: crate::mcp::Mcp,
}

impl Cli {
    /// The command line of this runtime.
    pub fn new(runtime: Runtime) -> Self {
        Self {
            runtime,
            #[cfg(feature = "http")]
            auth: None,
            #[cfg(feature = "mcp")]
            mcp: crate::mcp::Mcp::new(),
        }
    }

    /// Makes `serve` identify callers this way, and not by the secrets in its environment.
    #[cfg(feature = "http")]
    pub fn auth(self, auth: crate::http::Auth) -> Self {
        Self { auth: Some(auth), ..self }
    }

    /// Sets what `mcp` and `serve` tell MCP clients of the server.
    #[cfg(feature = "mcp")]
    pub fn mcp(self, mcp: crate::mcp::Mcp) -> Self {
        Self { mcp, ..self }
    }

    /// Runs the command that the program's arguments name.
    pub async fn main(self) -> ExitCode {
        let done = match command().try_get_matches() {
            Ok(matches) => self.dispatch(&matches).await,
            Err(help) if !help.use_stderr() => print(help.to_string().trim_end()),
            Err(usage) => {
                note(usage.to_string().trim_end());
                return ExitCode::from(2);
            }
        };
        done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    async fn dispatch(self, matches: &ArgMatches) -> Result<(), Failure> {
        let (name, arguments) = matches.subcommand().expect("a command is required");
        let host = &Host::new(self.runtime.clone(), matches, arguments)?;
        match name {
            "list" => browse::list(host).await,
            "info" => browse::info(host).await,
            "run" => run::run(host).await,
            "schema" => schema::run(host).await,
            "catalog" => catalog::run(host).await,
            #[cfg(feature = "mcp")]
            "mcp" => mcp::run(host, &self).await,
            #[cfg(feature = "http")]
            "serve" => serve::run(host, &self).await,
            _ => Err(Failure::missing_feature(host.value("feature").unwrap_or_default())),
        }
    }
}

fn command() -> Command {
    // Not `global`: clap would let a command's `--grant` replace those before the command.
    let identity = [
        option("as", "NAME", "Who is calling [default: operator]"),
        option("grant", "PERMISSION", "Give the caller a permission, or '*' for all; repeatable")
            .action(ArgAction::Append),
    ];
    let commands = [
        browse::list_command(),
        browse::info_command(),
        run::command(),
        schema::command(),
        catalog::command(),
        #[cfg(feature = "mcp")]
        mcp::command(),
        #[cfg(not(feature = "mcp"))]
        unbuilt("mcp", "mcp"),
        #[cfg(feature = "http")]
        serve::command(),
        #[cfg(not(feature = "http"))]
        unbuilt("serve", "http"),
    ];
    Command::new("tool")
        .about("Lists, explains and runs this program's tools")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(identity.clone())
        .subcommands(commands.into_iter().map(|command| command.args(identity.clone())))
}

/// Stands in for a command whose feature is off, so that using it names the feature.
#[allow(dead_code, reason = "every feature may be on")]
fn unbuilt(name: &'static str, feature: &'static str) -> Command {
    let anything = Arg::new("anything").num_args(0..).allow_hyphen_values(true);
    Command::new(name).hide(true).args([anything, option("feature", "", "").default_value(feature)])
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn invoker_option() -> Arg {
    option("invoker", "ID", "Act as this invoker [default: cli]")
}

/// The flags of `mcp`, which `serve` takes too.
#[cfg(any(feature = "mcp", feature = "http"))]
fn mcp_flags() -> [Arg; 3] {
    [
        flag("compact", "Give MCP clients the reduced text alone, in pages if it is long"),
        flag("no-confirm", "Run destructive tools unasked, for MCP hosts that ask by themselves"),
        store_option(),
    ]
}

fn store_option() -> Arg {
    option(
        "store",
        "URL",
        "Keep handles in Redis or Valkey [default: $TOOL_STORE, or else in memory]",
    )
}

/// What every command works with.
struct Host<'a> {
    runtime: Runtime,
    caller: Caller,
    arguments: &'a ArgMatches,
}

impl<'a> Host<'a> {
    fn new(
        runtime: Runtime,
        before: &ArgMatches,
        arguments: &'a ArgMatches,
    ) -> Result<Self, Failure> {
        let given = |name| {
            [before, arguments]
                .into_iter()
                .flat_map(move |it| it.get_many::<String>(name))
                .flatten()
        };
        let caller = Caller::new(given("as").last().map_or("operator", String::as_str));
        let host = Self { runtime, caller: given("grant").fold(caller, Caller::grant), arguments };
        let invokers = host.runtime.invokers();
        let known: Vec<_> = invokers.iter().map(|invoker| invoker.id()).collect();
        if !known.contains(&host.invoker()) {
            let message =
                format!("no invoker {:?}; there are {}", host.invoker(), known.join(", "));
            return Err(Failure::Usage(message));
        }
        if arguments.try_contains_id("store").is_ok() {
            let url = host.value("store").map(str::to_owned).or(std::env::var("TOOL_STORE").ok());
            url.filter(|url| !url.is_empty()).map_or(Ok(()), |url| host.use_store(&url))?;
        }
        Ok(host)
    }

    #[cfg(feature = "redis")]
    fn use_store(&self, url: &str) -> Result<(), Failure> {
        let store =
            crate::store::Redis::open(url).map_err(|why| Failure::Usage(why.to_string()))?;
        Ok(self.rebuild(|builder| builder.store(store))?)
    }

    #[cfg(not(feature = "redis"))]
    fn use_store(&self, _: &str) -> Result<(), Failure> {
        Err(Failure::missing_feature("redis"))
    }

    fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).next()
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let values = self.arguments.try_get_many::<String>(name).ok().flatten();
        values.into_iter().flatten().map(String::as_str)
    }

    fn is_set(&self, flag: &str) -> bool {
        self.arguments.get_flag(flag)
    }

    fn invoker(&self) -> &'a str {
        self.value("invoker").unwrap_or(invoker::CLI)
    }

    /// Changes the runtime in place, so that the program's own clones of it follow.
    #[allow(dead_code, reason = "what calls it is optional")]
    fn rebuild(&self, change: impl FnOnce(crate::Builder) -> crate::Builder) -> crate::Result<()> {
        self.runtime.replace(&change(self.runtime.to_builder()).build()?);
        Ok(())
    }

    /// The error's text, with the flag that would help.
    fn explain(&self, tool: &str, error: &CallError) -> String {
        let call = self.runtime.call(tool);
        let lacking = call.tool().filter(|tool| !self.caller.may_use(tool));
        match (error.kind(), lacking.and_then(ToolDefinition::permission)) {
            (ErrorKind::Denied, Some(permission)) => format!("{error}; add {}", grant(permission)),
            (ErrorKind::Unconfirmed, _) => format!("{error}; add --yes"),
            _ => error.to_string(),
        }
    }

    /// Says how many tools the caller does not see, and why.
    fn mention_hidden(&self) {
        let tools = self.runtime.tools();
        let hidden = tools.iter().filter(|tool| !self.caller.may_use(tool));
        let mut grants: Vec<_> = hidden.filter_map(ToolDefinition::permission).map(grant).collect();
        let count = match grants.len() {
            0 => return,
            1 => "1 tool is".to_owned(),
            many => format!("{many} tools are"),
        };
        grants.sort();
        grants.dedup();
        note(&format!("{count} hidden for lack of a grant: {}", grants.join(" ")));
    }
}

/// The flag for a permission, as a shell needs it.
fn grant(permission: &str) -> String {
    if permission.chars().all(|char| char.is_alphanumeric() || "_-.:/".contains(char)) {
        format!("--grant {permission}")
    } else {
        format!("--grant '{}'", permission.replace('\'', r"'\''"))
    }
}
