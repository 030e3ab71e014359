use std::sync::LazyLock;

use regex::Regex;

/// A well-known kind of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A day of the calendar, as in `2030-01-31` (RFC 3339).
    Date,
    /// An instant with its offset, as in `2030-01-31T09:30:00Z` (RFC 3339).
    DateTime,
    /// An email address with an unquoted local part and a host name (RFC 5321).
    Email,
    /// An absolute URI (RFC 3986).
    Uri,
    /// A hyphenated UUID (RFC 9562).
    Uuid,
    /// Long text. It allows anything, and asks a form for a larger box.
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
    /// The name in `#[input(format = "..")]` and, but for `text`, in JSON Schema.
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

    /// The format in words, with an example.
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
    pub fn allows(self, text: &str) -> bool {
        match self {
            Self::Date => is_date(text),
            Self::DateTime => text.split_at_checked(10).is_some_and(|(date, time)| {
                is_date(date)
                    && matches_regex!(
                        time,
                        r"^[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?",
                        r"([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$"
                    )
            }),
            Self::Email => {
                text.len() <= 254
                    && text.find('@').is_some_and(|at| at <= 64)
                    && matches_regex!(
                        text,
                        r"^[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+(\.[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+)*@",
                        r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?",
                        r"(\.[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)*$"
                    )
            }
            Self::Uri => matches_regex!(
                text,
                r"^[A-Za-z][A-Za-z0-9+.-]*:",
                r"(//(([A-Za-z0-9._~!$&'()*+,;=:-]|%[0-9A-Fa-f]{2})*@)?",
                r"(\[[0-9A-Fa-f:.]+\]|([A-Za-z0-9._~!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*)(:[0-9]*)?",
                r"([/?]([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?",
                r"|/?(([A-Za-z0-9._~!$&'()*+,;=:@?-]|%[0-9A-Fa-f]{2})",
                r"([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?)",
                r"(#([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?$"
            ),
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
