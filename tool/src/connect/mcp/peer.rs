//! How a call reaches its client before it has a result. Each transport implements [`Peer`].

use serde::Serialize;

use super::jsonrpc::{self, Id};
use super::version::Version;
use crate::connect::progress::Report;
use crate::{LogLevel, Result, Value};

/// Sends messages to the client while one of its requests is in progress.
pub(super) trait Peer: Sync {
    /// Sends a serialized notification, if the transport can carry one.
    fn send(&self, message: String) -> impl Future<Output = ()> + Send;

    /// Sends a request, and returns the client's result. The result is null if the client answers
    /// with an error, goes away, or cannot be sent a request. Several requests may be open at once.
    fn request(&self, method: &str, params: Value) -> impl Future<Output = Result<Value>> + Send;

    fn notify(&self, method: &str, params: impl Serialize) -> impl Future<Output = ()> + Send {
        self.send(jsonrpc::message(None, method, &params))
    }

    /// Looks up the client's log level, for a transport that does not know it when a call starts.
    /// This runs only if the tool logs. `None` means that the client wants no lines.
    fn stored_log_level(&self) -> impl Future<Output = Option<LogLevel>> + Send {
        async { Some(LogLevel::Debug) }
    }

    /// Completes when the server is stopping. Requests that only wait for notifications, such as
    /// `subscriptions/listen`, must then end.
    fn stopping(&self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }
}

/// The parameters of `notifications/progress`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Progress<'a> {
    progress_token: &'a Id,
    progress: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
}

impl<'a> Progress<'a> {
    pub fn new(progress_token: &'a Id, report: Report, version: Version) -> Self {
        let message = if version.has_progress_messages() { report.message } else { String::new() };
        Self { progress_token, progress: report.done, total: report.total, message }
    }
}
