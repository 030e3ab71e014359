//! Invokers are the kinds of caller, such as an MCP client or a person at the command line.
//!
//! Each subscriber names the invokers whose calls it applies to. These invokers are built in:
//!
//! | Id | Entities travel as | Repair | Sensitive outputs | Reduced | Destructive tools |
//! |---|---|---|---|---|---|
//! | none, or a new one | ids | no | shown | no | run |
//! | [`CLI`], [`EXPLORER`] | ids | yes | shown | no | ask the person |
//! | [`ORCHESTRATION`] | ids | yes | shown | no | run |
//! | [`MCP`] | handles | yes | left out | on request | ask the client |
//! | [`AI_AGENTS`] | handles | yes | left out | yes | ask the host program |

use std::borrow::Cow;
use std::fmt;

/// A person at the command line.
pub const CLI: &str = "cli";
/// A person in the browser.
pub const EXPLORER: &str = "explorer";
/// A workflow platform.
pub const ORCHESTRATION: &str = "orchestration";
/// An MCP client.
pub const MCP: &str = "mcp";
/// A model, through its provider's tool calling.
pub const AI_AGENTS: &str = "ai_agents";

/// A kind of caller. It has an id, which subscribers refer to, and a set of capabilities.
///
/// ```
/// use tool::invoker::{Capability, Invoker};
///
/// let bot = Invoker::new("my_bot").with(Capability::Repair);
/// assert!(bot.has(Capability::Repair));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Invoker {
    id: Cow<'static, str>,
    capabilities: u8,
    budget: u32,
}

/// A built-in behaviour that any invoker can turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// Values sent in the wrong form are repaired if their meaning is clear: `"4"` becomes `4`.
    Repair,
    /// Sensitive outputs are left out of results and schemas.
    Redaction,
    /// A destructive tool runs only when the call is [confirmed](crate::Call::confirmed), and an
    /// `ask` input is a [question](crate::Question). For [`CLI`] and [`EXPLORER`], whose callers are
    /// people, an `ask` input stays an ordinary input.
    Confirmation,
    /// Callers send and receive entities as handles, which are unguessable tokens, and ids are refused. Needs
    /// the feature `store`.
    Handles,
    /// Results are shortened for a model, and long ones are served in pages. Needs the
    /// feature `store`.
    Reduction,
}

impl Capability {
    const ALL: [Self; 5] =
        [Self::Repair, Self::Redaction, Self::Confirmation, Self::Handles, Self::Reduction];
}

impl Invoker {
    /// Creates an invoker with no capabilities. Declare it with [`Builder::invoker`](crate::Builder::invoker).
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self { id: id.into(), capabilities: 0, budget: 8000 }
    }

    /// The built-in [`MCP`] invoker. To customize it, pass a modified copy to `Builder::invoker`.
    pub fn mcp() -> Self {
        Self::person(MCP).with(Capability::Redaction).with(Capability::Handles)
    }

    /// The built-in [`AI_AGENTS`] invoker. To customize it, pass a modified copy to `Builder::invoker`.
    pub fn ai_agents() -> Self {
        Self { id: AI_AGENTS.into(), ..Self::mcp() }.with(Capability::Reduction)
    }

    fn person(id: &'static str) -> Self {
        Self::new(id).with(Capability::Repair).with(Capability::Confirmation)
    }

    pub(crate) fn built_in() -> Vec<Self> {
        let platform = Self::new(ORCHESTRATION).with(Capability::Repair);
        vec![Self::person(CLI), Self::person(EXPLORER), platform, Self::mcp(), Self::ai_agents()]
    }

    /// Adds a capability.
    #[must_use]
    pub fn with(mut self, capability: Capability) -> Self {
        self.capabilities |= 1 << capability as u8;
        self
    }

    /// Removes a capability.
    #[must_use]
    pub fn without(mut self, capability: Capability) -> Self {
        self.capabilities &= !(1 << capability as u8);
        self
    }

    /// Sets the [`budget`](Self::budget). The default is 8,000 tokens, and the minimum is 100.
    #[must_use]
    pub fn with_budget(self, tokens: u32) -> Self {
        Self { budget: tokens.max(100), ..self }
    }

    /// The approximate size in tokens of a page that [`Reduction`](Capability::Reduction) serves.
    pub fn budget(&self) -> u32 {
        self.budget
    }

    /// The id that calls and subscribers refer to.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether this invoker is a model, and therefore knows tools by their wire names.
    pub(crate) fn is_model(&self) -> bool {
        matches!(self.id(), MCP | AI_AGENTS) || self.has(Capability::Handles)
    }

    /// Whether `ask` inputs are hidden from this invoker's callers, so that a person is asked for the values.
    pub(crate) fn asks_for_inputs(&self) -> bool {
        self.has(Capability::Confirmation) && !matches!(self.id(), CLI | EXPLORER)
    }

    /// Whether the invoker has this capability.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities & (1 << capability as u8) != 0
    }
}

impl fmt::Debug for Invoker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let capabilities: Vec<_> = Capability::ALL.into_iter().filter(|c| self.has(*c)).collect();
        f.debug_struct("Invoker")
            .field("id", &self.id)
            .field("capabilities", &capabilities)
            .finish()
    }
}
