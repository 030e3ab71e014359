//! Server-sent events, which carry a call's progress and then its result.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Response};
use hyper::body::Frame;
use tokio::sync::mpsc::Receiver;

/// Returns whether the request's `Accept` header lists server-sent events.
pub(in crate::connect) fn is_accepted(headers: &HeaderMap) -> bool {
    let mut accepted = headers.get_all(header::ACCEPT).iter().flat_map(|value| value.to_str());
    accepted.any(|types| types.contains("text/event-stream"))
}

/// Returns a response that sends `first` and then each message of `rest` as an event. Each message
/// must be one line of JSON, or empty for a comment that keeps the connection alive. `rest` is
/// closed when the client disconnects.
pub(in crate::connect) fn events(first: String, rest: Receiver<String>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/event-stream"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    (headers, Body::new(Events { first: Some(first), rest })).into_response()
}

struct Events {
    first: Option<String>,
    rest: Receiver<String>,
}

impl hyper::body::Body for Events {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = self
            .first
            .take()
            .map_or_else(|| self.rest.poll_recv(cx), |first| Poll::Ready(Some(first)));
        let event = |json: String| {
            if json.is_empty() { ":\n\n".into() } else { format!("data: {json}\n\n") }
        };
        next.map(|json| json.map(|json| Ok(Frame::data(event(json).into()))))
    }
}
