#![cfg(feature = "full")]

use tool::{Input, Output, tool};

#[derive(Input, Output)]
struct Foreign {
    /// A UUID.
    uuid: Option<uuid::Uuid>,
    /// A URL.
    url: Option<url::Url>,
    /// An instant.
    timestamp: Option<jiff::Timestamp>,
    /// A day.
    date: Option<jiff::civil::Date>,
    /// An instant.
    utc: Option<chrono::DateTime<chrono::Utc>>,
    /// An instant with its offset.
    local: Option<chrono::DateTime<chrono::FixedOffset>>,
    /// A day.
    day: Option<chrono::NaiveDate>,
    /// An amount.
    amount: Option<rust_decimal::Decimal>,
}

/// Gives back its input.
#[tool(id = "foreign:echo")]
fn echo(#[doc = "The values."] all: Foreign) -> Foreign {
    all
}

/// Parses a URL as a browser would.
///
/// # Returns
///
/// The URL.
#[tool(id = "foreign:url")]
fn parse_url(#[doc = "The text."] text: &str) -> tool::Result<url::Url> {
    Ok(text.parse()?)
}

#[tokio::test]
async fn foreign_types_travel_as_checked_text() {
    let runtime = crate::fixture::runtime();
    for (name, valid, invalid) in [
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123"),
        ("url", "https://example.org/a?b", "http://example.org:99999/"),
        ("timestamp", "2027-01-02T03:04:05.5Z", "2027-01-02"),
        ("date", "2027-01-02", "2027-02-30"),
        ("utc", "2027-01-02T03:04:05Z", "2027-01-02T03:04:05"),
        ("local", "2027-01-02T03:04:05+01:00", "now"),
        ("day", "2027-01-02", "02.01.2027"),
        ("amount", "-1.10", "0.00000000000000000000000000000001"),
    ] {
        let call = |text| {
            runtime.call("foreign:echo").input("all", tool::Value::map([(name, text)])).execute()
        };
        assert_eq!(call(valid).await.unwrap().get(name).unwrap().as_str(), Some(valid));
        assert_eq!(call(invalid).await.unwrap_err().violations()[0].path, format!("all.{name}"));
    }
}

#[tokio::test]
async fn any_url_is_written_as_a_valid_uri() {
    let call =
        crate::fixture::runtime().call("foreign:url").input("text", "http://[::1]/a|b?c[]=5%#d#e");
    assert_eq!(
        call.execute().await.unwrap().json(),
        r#"{"result":"http://[::1]/a%7Cb?c%5B%5D=5%25#d%23e"}"#
    );
}
