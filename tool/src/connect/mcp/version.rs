use serde_json::value::RawValue;

/// The revisions of the protocol that we speak, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Version {
    March2025,
    June2025,
    November2025,
    /// The first with no handshake.
    July2026,
}

impl Version {
    /// The newest first.
    pub const ALL: [Self; 4] =
        [Self::July2026, Self::November2025, Self::June2025, Self::March2025];

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::March2025 => "2025-03-26",
            Self::June2025 => "2025-06-18",
            Self::November2025 => "2025-11-25",
            Self::July2026 => "2026-07-28",
        }
    }

    pub fn has_handshake(self) -> bool {
        self < Self::July2026
    }

    pub fn has_structured_content(self) -> bool {
        self >= Self::June2025
    }
}

/// What is known of a request's sender.
#[derive(Clone, Copy)]
pub(super) struct Client {
    pub version: Version,
    /// Whether it can put a question to its user.
    pub can_ask: bool,
}

impl Client {
    /// One that has said nothing of itself.
    pub const UNKNOWN: Self = Self { version: Version::March2025, can_ask: false };

    pub fn new(version: Version, capabilities: Option<&RawValue>) -> Self {
        #[derive(serde::Deserialize)]
        struct Capabilities {
            elicitation: serde_json::Map<String, serde_json::Value>,
        }

        let declared = capabilities.map(RawValue::get).filter(|all| all.contains("elicitation"));
        let modes = declared.and_then(|all| serde_json::from_str::<Capabilities>(all).ok());
        // Forms are the mode of a client that names none.
        let has_forms = modes.is_some_and(|it| {
            it.elicitation.contains_key("form") || !it.elicitation.contains_key("url")
        });
        Self { version, can_ask: has_forms && version >= Version::June2025 }
    }
}
