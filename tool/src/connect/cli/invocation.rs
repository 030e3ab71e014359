//! [`Invocation`], the state that is passed to every command.

use clap::ArgMatches;

use super::console::{Failure, note};
use crate::connect::offered;
use crate::definition::Role;
use crate::{CallError, Caller, ErrorKind, Runtime, ToolDefinition, invoker};

/// What the program has set on its [`Cli`](super::Cli).
#[derive(Debug)]
pub(super) struct Settings {
    #[cfg(feature = "http")]
    pub auth: Option<crate::http::Auth>,
    #[cfg(feature = "mcp")]
    pub mcp: crate::mcp::Mcp,
}

/// One run of a command: the runtime, the caller and the command's parsed arguments.
pub(super) struct Invocation<'a> {
    pub runtime: Runtime,
    pub caller: Caller,
    pub arguments: &'a ArgMatches,
    #[cfg_attr(not(any(feature = "http", feature = "mcp")), expect(dead_code))]
    pub settings: Settings,
}

impl<'a> Invocation<'a> {
    /// Identifies the caller, checks `--invoker` and opens the store. `leading` holds the arguments
    /// before the command's name, and `arguments` holds those after it.
    pub fn new(
        runtime: Runtime,
        settings: Settings,
        leading: &ArgMatches,
        arguments: &'a ArgMatches,
    ) -> Result<Self, Failure> {
        let given = |name| {
            [leading, arguments]
                .into_iter()
                .flat_map(move |matches| matches.get_many::<String>(name))
                .flatten()
        };
        let caller = Caller::new(given("as").last().map_or("operator", String::as_str));
        let caller = given("grant").fold(caller, Caller::grant);
        let invocation = Self { runtime, caller, arguments, settings };
        let invokers = invocation.runtime.invokers();
        let known: Vec<_> = invokers.iter().map(|invoker| invoker.id()).collect();
        if !known.contains(&invocation.invoker()) {
            let message =
                format!("no invoker {:?}; there are {}", invocation.invoker(), known.join(", "));
            return Err(Failure::Usage(message));
        }
        if arguments.try_contains_id("store").is_ok() {
            let url =
                invocation.value("store").map(str::to_owned).or(std::env::var("TOOL_STORE").ok());
            url.filter(|url| !url.is_empty()).map_or(Ok(()), |url| invocation.use_store(&url))?;
        }
        Ok(invocation)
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

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).next()
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let values = self.arguments.try_get_many::<String>(name).ok().flatten();
        values.into_iter().flatten().map(String::as_str)
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.arguments.get_flag(flag)
    }

    pub fn invoker(&self) -> &'a str {
        self.value("invoker").unwrap_or(invoker::CLI)
    }

    /// Rebuilds the runtime in place, so that the program's own clones of it see the change.
    #[allow(dead_code, reason = "every caller is behind a feature")]
    pub fn rebuild(
        &self,
        change: impl FnOnce(crate::Builder) -> crate::Builder,
    ) -> crate::Result<()> {
        self.runtime.replace(&change(self.runtime.to_builder()).build()?);
        Ok(())
    }

    /// Every definition of the roles that the invoker lists, regardless of permissions.
    pub fn declared(&self) -> impl Iterator<Item = ToolDefinition> {
        offered::roles(self.invoker()).iter().flat_map(|role| self.runtime.definitions(*role))
    }

    /// Returns the error's message, followed by the flag that would resolve it, if there is one.
    pub fn explain(&self, tool: &str, error: &CallError) -> String {
        let found = self.runtime.call(tool).tool().cloned();
        let found = found.or_else(|| self.declared().find(|it| it.id() == tool));
        let forbidden = found.as_ref().filter(|tool| !self.caller.may_use(tool));
        match (error.kind(), forbidden.and_then(ToolDefinition::permission)) {
            (ErrorKind::Denied, Some(permission)) => {
                format!("{error}; add {}", grant_flag(permission))
            }
            (ErrorKind::Unconfirmed, _) => format!("{error}; add --yes"),
            _ => error.to_string(),
        }
    }

    /// Prints how many tools the caller may not use, and the grants that would allow them.
    pub fn report_hidden_tools(&self) {
        self.report_hidden(Role::Tool);
    }

    /// Like [`report_hidden_tools`](Self::report_hidden_tools), for any role.
    pub fn report_hidden(&self, role: Role) {
        let tools = self.runtime.definitions(role);
        let hidden = tools.iter().filter(|tool| !self.caller.may_use(tool));
        let mut grants: Vec<_> =
            hidden.filter_map(ToolDefinition::permission).map(grant_flag).collect();
        let count = match grants.len() {
            0 => return,
            1 => format!("1 {role} is"),
            many => format!("{many} {role}s are"),
        };
        grants.sort();
        grants.dedup();
        note(&format!("{count} hidden for lack of a grant: {}", grants.join(" ")));
    }
}

/// Returns the `--grant` flag for a permission, quoted for a POSIX shell.
fn grant_flag(permission: &str) -> String {
    if permission.chars().all(|char| char.is_alphanumeric() || "_-.:/".contains(char)) {
        format!("--grant {permission}")
    } else {
        format!("--grant '{}'", permission.replace('\'', r"'\''"))
    }
}
