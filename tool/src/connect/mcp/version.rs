//! The protocol versions that the server speaks, what each one has, and what a client supports.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::incoming::Object;

/// A protocol version. Later versions compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Version {
    November2024,
    March2025,
    June2025,
    November2025,
    July2026,
}

impl Version {
    /// Every version, the newest first.
    pub const ALL: [Self; 5] =
        [Self::July2026, Self::November2025, Self::June2025, Self::March2025, Self::November2024];

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::November2024 => "2024-11-05",
            Self::March2025 => "2025-03-26",
            Self::June2025 => "2025-06-18",
            Self::November2025 => "2025-11-25",
            Self::July2026 => "2026-07-28",
        }
    }

    /// Whether a client starts with `initialize`. Otherwise each request describes its client.
    pub fn has_handshake(self) -> bool {
        self < Self::July2026
    }

    pub fn has_batches(self) -> bool {
        self == Self::March2025
    }

    pub fn has_annotations(self) -> bool {
        self >= Self::March2025
    }

    pub fn has_audio(self) -> bool {
        self >= Self::March2025
    }

    pub fn has_progress_messages(self) -> bool {
        self >= Self::March2025
    }

    pub fn has_structured_content(self) -> bool {
        self >= Self::June2025
    }

    pub fn has_tool_title_and_meta(self) -> bool {
        self >= Self::June2025
    }

    pub fn has_elicitation(self) -> bool {
        self >= Self::June2025
    }

    pub fn has_elicitation_modes(self) -> bool {
        self >= Self::November2025
    }

    pub fn has_form_defaults(self) -> bool {
        self >= Self::November2025
    }

    pub fn has_icons(self) -> bool {
        self >= Self::November2025
    }
}

/// What the server knows about the client that sent a request. This struct is serialized into
/// session ids, so a new field needs a serde default to read the ids that an older replica issued.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Client {
    pub version: Version,
    /// Whether the client can show a form to its user.
    pub can_elicit: bool,
    /// Whether the client can list its roots.
    #[serde(default)]
    pub has_roots: bool,
}

impl Client {
    /// A client that has not described itself. The specification says to assume this version.
    pub const UNKNOWN: Self =
        Self { version: Version::March2025, can_elicit: false, has_roots: false };

    pub fn new(version: Version, capabilities: Option<&RawValue>) -> Self {
        #[derive(Default, Deserialize)]
        struct Capabilities {
            elicitation: Option<Object<Modes>>,
            roots: Option<Object<IgnoredAny>>,
        }

        #[derive(Default, Deserialize)]
        struct Modes {
            form: Option<IgnoredAny>,
            url: Option<IgnoredAny>,
        }

        // For a stateless client this runs on every request, so the JSON is parsed only if it
        // mentions a capability that the server uses.
        let json = capabilities
            .map(RawValue::get)
            .filter(|json| json.contains("elicitation") || json.contains("roots"));
        let declared = json.and_then(|json| serde_json::from_str::<Capabilities>(json).ok());
        let Capabilities { elicitation, roots } = declared.unwrap_or_default();
        // A client that names no mode supports forms.
        let has_forms =
            elicitation.is_some_and(|Object(modes)| modes.form.is_some() || modes.url.is_none());
        Self {
            version,
            can_elicit: has_forms && version.has_elicitation(),
            has_roots: roots.is_some(),
        }
    }
}
