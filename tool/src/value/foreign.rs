//! [`Input`](super::Input) and [`Output`](super::Output) for other crates' types, each behind the
//! feature of its crate's name.
#![cfg(any(
    feature = "chrono",
    feature = "jiff",
    feature = "rust_decimal",
    feature = "url",
    feature = "uuid"
))]

use super::input::Verify;
use super::scalars::both;
use super::{Input, Invalid, Output, Reader, Value, Writer};
use crate::definition::field::{Field, Kind};
use crate::definition::spec::Opt;

macro_rules! text_type {
    ($ty:ty, $option:expr) => {
        text_type!($ty, $option, |value| value.parse(), |this| this.to_string());
    };
    ($ty:ty, $option:expr, |$value:ident| $read:expr, |$this:ident| $text:expr) => {
        both! {
            $ty as String,
            describe: {
                let verify = const { &Verify(|value| <$ty>::read(value).map(drop)) };
                Field { verify: Some(verify), ..Field::new(Kind::String).with(&[$option]) }
            },
            read: |$value| $read,
            to_value: |$this| $text,
        }
    };
}

#[cfg(feature = "uuid")]
text_type!(uuid::Uuid, Opt::Format(crate::definition::Format::Uuid));

#[cfg(feature = "url")]
text_type!(url::Url, Opt::Format(crate::definition::Format::Uri), |value| value.parse(), |url| {
    // `Url` leaves a few characters bare that RFC 3986 does not allow after the host.
    let (origin, rest) = (&url[..url::Position::BeforePath], &url[url::Position::BeforePath..]);
    rest.char_indices().fold(origin.to_owned(), |mut text, (at, char)| {
        let digits = rest.as_bytes().get(at + 1..at + 3);
        let stray = char == '%' && !digits.is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit));
        if stray || " \"<>[\\]^`{|}".contains(char) || (char == '#' && text.contains('#')) {
            text.push_str(&format!("%{:02X}", u32::from(char)));
        } else {
            text.push(char);
        }
        text
    })
});

#[cfg(feature = "jiff")]
text_type!(jiff::Timestamp, Opt::Format(crate::definition::Format::DateTime));

#[cfg(feature = "jiff")]
text_type!(jiff::civil::Date, Opt::Format(crate::definition::Format::Date));

#[cfg(feature = "chrono")]
text_type!(chrono::NaiveDate, Opt::Format(crate::definition::Format::Date));

#[cfg(feature = "chrono")]
text_type!(
    chrono::DateTime<chrono::Utc>,
    Opt::Format(crate::definition::Format::DateTime),
    |value| value.parse(),
    |time| time.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true)
);

#[cfg(feature = "chrono")]
text_type!(
    chrono::DateTime<chrono::FixedOffset>,
    Opt::Format(crate::definition::Format::DateTime),
    |value| value.parse(),
    |time| time.to_rfc3339()
);

// A decimal travels as text, because a JSON number is rounded on its way.
#[cfg(feature = "rust_decimal")]
text_type!(
    rust_decimal::Decimal,
    Opt::Pattern(r"^-?\d+(\.\d+)?$"),
    |value| Self::from_str_exact(value.text()?).map_err(|error| value.invalid(error)),
    |decimal| decimal.to_string()
);
