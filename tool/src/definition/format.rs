//! The `format` constraint: well-known kinds of string.
//!
//! MCP clients validate results against the published schema, most of them with Ajv. A format here
//! therefore accepts nothing that ajv-formats refuses, even where its RFC would allow more.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex::Regex;

/// A well-known kind of string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A calendar date, as in `2030-01-31` (RFC 3339).
    Date,
    /// A date and time with a UTC offset, as in `2030-01-31T09:30:00Z` (RFC 3339).
    DateTime,
    /// An email address with an unquoted local part and a domain that contains a dot (RFC 5321).
    Email,
    /// An absolute URI that has a host or a path (RFC 3986).
    Uri,
    /// A hyphenated UUID (RFC 9562).
    Uuid,
    /// Long text. Any string is valid, and forms show a multi-line field for it.
    Text,
}

macro_rules! matches_regex {
    ($text:expr, $($part:literal),+) => {{
        static REGEX: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!($($part),+)).expect("the pattern is valid"));
        REGEX.is_match($text)
    }};
}

impl Format {
    /// Returns the name used in `#[input(format = "..")]`. JSON Schema uses the same names, except
    /// that it has no `text`.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Date => "date",
            Self::DateTime => "date-time",
            Self::Email => "email",
            Self::Uri => "uri",
            Self::Uuid => "uuid",
            Self::Text => "text",
        }
    }

    /// Describes the format for a validation error, after the word "expected".
    pub(crate) fn expectation(self) -> &'static str {
        match self {
            Self::Date => "a real date as YYYY-MM-DD",
            Self::DateTime => "a date and time with an offset, as in 2030-01-31T09:30:00Z",
            Self::Email => "an email address",
            Self::Uri => "an absolute URI, as in https://example.org/page",
            Self::Uuid => "a hyphenated UUID",
            Self::Text => "a string",
        }
    }

    /// Whether `text` has this format.
    #[must_use]
    pub fn allows(self, text: &str) -> bool {
        match self {
            Self::Date => is_date(text),
            Self::DateTime => {
                text.split_at_checked(10).is_some_and(|(date, time)| is_date(date) && is_time(time))
            }
            Self::Email => is_email(text),
            Self::Uri => is_uri(text),
            Self::Uuid => {
                matches_regex!(text, r"^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$")
            }
            Self::Text => true,
        }
    }
}

fn is_date(text: &str) -> bool {
    if !matches_regex!(text, r"^[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]$") {
        return false;
    }
    let number = |digits: &str| digits.parse::<u32>().unwrap_or_default();
    let (year, month, day) = (number(&text[..4]), number(&text[5..7]), number(&text[8..]));
    let last = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=last).contains(&day)
}

/// Whether `text` is the part of a date-time that starts at the `T`.
fn is_time(text: &str) -> bool {
    matches_regex!(
        text,
        r"^[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?",
        r"([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$"
    )
    // Ajv reads the seconds as a double, which can round this many nines up to 60.
    && !text[7..].starts_with("59.99999999999999")
}

fn is_email(text: &str) -> bool {
    text.len() <= 254
        && text.find('@').is_some_and(|at| at <= 64)
        && matches_regex!(
            text,
            r"^[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+(\.[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+)*@",
            r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?",
            r"(\.[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)+$"
        )
}

fn is_uri(text: &str) -> bool {
    let is_well_formed = matches_regex!(
        text,
        r"^[A-Za-z][A-Za-z0-9+.-]*:",
        // An authority, with any path and query after it.
        r"(//(([A-Za-z0-9._~!$&'()*+,;=:-]|%[0-9A-Fa-f]{2})*@)?",
        r"(\[[0-9A-Fa-f:.]+\]|([A-Za-z0-9._~!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*)(:[0-9]*)?",
        r"([/?]([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?",
        // Or a path that is not empty and does not start with `//`, with any query after it.
        r"|/|(/\?|/?([A-Za-z0-9._~!$&'()*+,;=:@-]|%[0-9A-Fa-f]{2}))",
        r"([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)",
        // A fragment.
        r"(#([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?$"
    );
    // The expression allows brackets only around the host.
    let bracketed_host = text.split(['[', ']']).nth(1);
    is_well_formed && bracketed_host.is_none_or(|host| host.parse::<Ipv6Addr>().is_ok())
}
