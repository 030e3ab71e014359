//! [`Cli`], which parses the program's arguments and dispatches to the module of one command.

use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::args::option;
use super::console::{Failure, note, print};
use super::invocation::{Invocation, Settings};
#[cfg(feature = "mcp")]
use super::mcp;
#[cfg(feature = "http")]
use super::serve;
use super::{browse, catalog, run, schema};
use crate::Runtime;
use crate::diagnostics::install_panic_hook;

/// Runs the command that the program's arguments name.
pub async fn main(runtime: Runtime) -> ExitCode {
    Cli::new(runtime).main().await
}

/// A configurable command line. Use it instead of [`main`] to set authentication or MCP options.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    runtime: Runtime,
    settings: Settings,
}

impl Cli {
    /// Creates a command line for the tools of `runtime`.
    pub fn new(runtime: Runtime) -> Self {
        let settings = Settings {
            #[cfg(feature = "http")]
            auth: None,
            #[cfg(feature = "mcp")]
            mcp: crate::mcp::Mcp::new(),
        };
        Self { runtime, settings }
    }

    /// Makes `serve` identify callers with `auth` instead of the secrets in its environment.
    #[cfg(feature = "http")]
    pub fn auth(mut self, auth: crate::http::Auth) -> Self {
        self.settings.auth = Some(auth);
        self
    }

    /// Configures the MCP server of the commands `mcp` and `serve`, such as its name.
    #[cfg(feature = "mcp")]
    pub fn mcp(mut self, mcp: crate::mcp::Mcp) -> Self {
        self.settings.mcp = mcp;
        self
    }

    /// Runs the command that the program's arguments name.
    ///
    /// It first calls [`install_panic_hook`], so that a tool's panic does not print a sensitive
    /// input.
    pub async fn main(self) -> ExitCode {
        install_panic_hook();
        let result = match command().try_get_matches() {
            Ok(matches) => self.dispatch(&matches).await,
            Err(help) if !help.use_stderr() => print(help.to_string().trim_end()),
            Err(usage) => {
                note(usage.to_string().trim_end());
                return ExitCode::from(2);
            }
        };
        result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    async fn dispatch(self, matches: &ArgMatches) -> Result<(), Failure> {
        let (name, arguments) = matches.subcommand().expect("a command is required");
        let invocation = &Invocation::new(self.runtime, self.settings, matches, arguments)?;
        match name {
            "list" => browse::list(invocation).await,
            "info" => browse::info(invocation).await,
            "run" => run::run(invocation).await,
            "schema" => schema::run(invocation).await,
            "catalog" => catalog::run(invocation).await,
            #[cfg(feature = "mcp")]
            "mcp" => mcp::run(invocation).await,
            #[cfg(feature = "http")]
            "serve" => serve::run(invocation).await,
            _ => Err(Failure::missing_feature(invocation.value("feature").unwrap_or_default())),
        }
    }
}

fn command() -> Command {
    // These options are not marked `global`, because clap would then let a `--grant` after the
    // command's name replace the grants before it.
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
        placeholder("mcp", "mcp"),
        #[cfg(feature = "http")]
        serve::command(),
        #[cfg(not(feature = "http"))]
        placeholder("serve", "http"),
    ];
    Command::new("tool")
        .about("Lists, explains and runs this program's tools")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(identity.clone())
        .subcommands(commands.into_iter().map(|command| command.args(identity.clone())))
}

/// Returns a hidden placeholder for a command whose feature is disabled. Running the placeholder
/// gives an error that names the feature.
#[allow(dead_code, reason = "unused when every feature is enabled")]
fn placeholder(name: &'static str, feature: &'static str) -> Command {
    let anything = Arg::new("anything").num_args(0..).allow_hyphen_values(true);
    Command::new(name).hide(true).args([anything, option("feature", "", "").default_value(feature)])
}
