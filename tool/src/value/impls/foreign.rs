//! `Input` and `Output` for other crates' types. Each needs the feature that is named after its crate.
#![cfg(any(
    feature = "chrono",
    feature = "jiff",
    feature = "rust_decimal",
    feature = "url",
    feature = "uuid"
))]

use super::scalars::both;
use crate::definition::{Constraint, Field, Kind};
use crate::value::{Input, Invalid, Output, Reader, Tables, Value, Writer};

macro_rules! text_type {
    ($ty:ty, $constraint:expr) => {
        text_type!($ty, $constraint, |value| value.parse(), |this| this.to_string());
    };
    ($ty:ty, $constraint:expr, |$value:ident| $read:expr, |$this:ident| $text:expr) => {
        both! {
            $ty as String,
            describe: |tables| {
                let mut field = Field::new(Kind::String);
                field.constraints.add($constraint);
                tables.with_parser::<$ty>(field, crate::value::input::parse::<$ty>)
            },
            read: |$value| $read,
            to_value: |$this| $text,
        }
    };
}

#[cfg(feature = "uuid")]
text_type!(uuid::Uuid, Constraint::Format(crate::definition::Format::Uuid));

#[cfg(feature = "url")]
text_type!(
    url::Url,
    Constraint::Format(crate::definition::Format::Uri),
    |value| value.parse(),
    |url| {
        // `Url` leaves a few characters unescaped that RFC 3986 does not allow after the host.
        let (origin, rest) = (&url[..url::Position::BeforePath], &url[url::Position::BeforePath..]);
        rest.char_indices().fold(origin.to_owned(), |mut text, (at, char)| {
            let digits = rest.as_bytes().get(at + 1..at + 3);
            let stray =
                char == '%' && !digits.is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit));
            if stray || " \"<>[\\]^`{|}".contains(char) || (char == '#' && text.contains('#')) {
                text.push_str(&format!("%{:02X}", u32::from(char)));
            } else {
                text.push(char);
            }
            text
        })
    }
);

#[cfg(feature = "jiff")]
text_type!(jiff::Timestamp, Constraint::Format(crate::definition::Format::DateTime));

#[cfg(feature = "jiff")]
text_type!(jiff::civil::Date, Constraint::Format(crate::definition::Format::Date));

#[cfg(feature = "chrono")]
text_type!(chrono::NaiveDate, Constraint::Format(crate::definition::Format::Date));

#[cfg(feature = "chrono")]
text_type!(
    chrono::DateTime<chrono::Utc>,
    Constraint::Format(crate::definition::Format::DateTime),
    |value| value.parse(),
    |time| time.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true)
);

#[cfg(feature = "chrono")]
text_type!(
    chrono::DateTime<chrono::FixedOffset>,
    Constraint::Format(crate::definition::Format::DateTime),
    |value| value.parse(),
    |time| time.to_rfc3339()
);

// A decimal is sent as a string, because most JSON parsers would round a number.
#[cfg(feature = "rust_decimal")]
text_type!(
    rust_decimal::Decimal,
    Constraint::Pattern(r"^-?\d+(\.\d+)?$"),
    |value| Self::from_str_exact(value.text()?).map_err(|error| value.invalid(error)),
    |decimal| decimal.to_string()
);
