//! The connectors, one feature each. They reach a call only as any crate could.

#[cfg(feature = "agent")]
pub mod agent;
#[cfg(feature = "runner")]
mod blocking;
#[cfg(feature = "catalog")]
pub mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "explorer")]
pub mod explorer;
#[cfg(feature = "http")]
pub mod http;
#[cfg(any(feature = "cli", feature = "http"))]
mod interrupt;
#[cfg(any(feature = "mcp", feature = "orchestration"))]
mod listings;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "orchestration")]
pub mod orchestration;
#[cfg(any(feature = "mcp", feature = "explorer"))]
mod progress;
#[cfg(any(feature = "cli", feature = "http"))]
mod report;
#[cfg(feature = "runner")]
mod runner;

#[cfg(any(feature = "explorer", feature = "mcp", all(feature = "http", feature = "cli")))]
mod token;

#[cfg(feature = "runner")]
type BoxFuture<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;

#[cfg(feature = "runner")]
pub use self::runner::Runner;

/// The output of `work`, unless `stop` ends first.
#[cfg(any(feature = "cli", feature = "http", feature = "mcp"))]
async fn unless<T>(stop: impl Future, work: impl Future<Output = T>) -> Option<T> {
    use std::task::Poll;

    let (mut stop, mut work) = (std::pin::pin!(stop), std::pin::pin!(work));
    std::future::poll_fn(|cx| match work.as_mut().poll(cx) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => stop.as_mut().poll(cx).map(|_| None),
    })
    .await
}

/// Reads the JSON object around a call's arguments. serde alone would take an array for it.
#[cfg(any(feature = "agent", feature = "explorer", feature = "orchestration"))]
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
