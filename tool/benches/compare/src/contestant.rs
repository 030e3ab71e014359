//! The implementations that are measured.

use std::str::FromStr;

use anyhow::{Context, Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Contestant {
    Rmcp,
    Async,
    Sync,
}

impl Contestant {
    pub const ALL: [Self; 3] = [Self::Rmcp, Self::Async, Self::Sync];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rmcp => "rmcp",
            Self::Async => "async",
            Self::Sync => "sync",
        }
    }

    /// Returns this contestant's name for a tool. Our sync and async tools share one registry, so
    /// their names differ.
    pub fn tool(self, name: &str) -> String {
        if self == Self::Sync { format!("{name}_sync") } else { name.to_owned() }
    }
}

impl FromStr for Contestant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name);
        found.with_context(|| format!("{name:?} is no contestant; see --help"))
    }
}
