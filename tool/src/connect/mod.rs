//! The connectors, one feature each. They reach a call only as any crate could.

#[cfg(feature = "agent")]
pub mod agent;
#[cfg(feature = "catalog")]
pub mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "http")]
pub mod http;
#[cfg(any(feature = "cli", feature = "http"))]
mod interrupt;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "orchestration")]
pub mod orchestration;
#[cfg(any(feature = "mcp", feature = "explorer"))]
mod progress;
#[cfg(feature = "runner")]
mod runner;

#[cfg(feature = "runner")]
pub use self::runner::Runner;

/// `[{"path", "message"}]`
#[cfg(any(feature = "cli", feature = "http"))]
fn violations(error: &crate::CallError) -> crate::Value {
    let violations = error.violations().iter();
    violations.map(|it| crate::Value::map([("path", &it.path), ("message", &it.message)])).collect()
}

/// The output of `work`, unless `stop` ends first.
#[cfg(any(feature = "cli", feature = "http", feature = "mcp"))]
async fn unless<T>(stop: impl Future, work: impl Future<Output = T>) -> Option<T> {
    use std::task::Poll;

    let (mut stop, mut work) = (std::pin::pin!(stop), std::pin::pin!(work));
    std::future::poll_fn(|cx| match stop.as_mut().poll(cx) {
        Poll::Ready(_) => Poll::Ready(None),
        Poll::Pending => work.as_mut().poll(cx).map(Some),
    })
    .await
}

/// Reads the JSON object around a call's arguments. serde alone would take an array for it.
#[cfg(any(feature = "agent", feature = "orchestration"))]
fn envelope<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    let text = str::from_utf8(bytes).map_err(|why| format!("it is not UTF-8: {why}"))?;
    if !text.trim_ascii_start().starts_with('{') {
        return Err("it is not a JSON object".to_owned());
    }
    serde_json::from_str(text).map_err(|why| crate::definition::text::shorten(&why.to_string()))
}

#[cfg(any(feature = "agent", feature = "cli", feature = "http", feature = "mcp"))]
fn base64(media: &crate::Media) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_STANDARD, media.bytes())
}

/// `[{"media_type", "uri", "data"}]` with the data in Base64, if anything was attached.
#[cfg(any(feature = "cli", feature = "http"))]
fn media(outcome: &crate::Outcome) -> Option<crate::Value> {
    let one = |media: &crate::Media| {
        let uri = media.uri().map(|uri| ("uri", uri.to_owned()));
        let media_type = [("media_type", media.media_type().to_owned())].into_iter();
        crate::Value::map(media_type.chain(uri).chain([("data", base64(media))]))
    };
    (!outcome.media().is_empty()).then(|| outcome.media().iter().map(one).collect())
}
