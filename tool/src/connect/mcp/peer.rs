//! How a call reaches its client before it has a result. Each transport implements [`Peer`].

use serde::Serialize;

use super::elicitation::Elicitation;
use super::jsonrpc::{Id, ServerParams};
use super::version::Version;
use crate::connect::progress::Report;
use crate::{Result, Value};

/// The client's end of a request that is in progress.
pub(super) trait Peer: Sync {
    /// Sends a notification, if the transport can carry one.
    fn notify(&self, params: impl ServerParams + Send) -> impl Future<Output = ()> + Send;

    /// Asks the client to show a form, and returns its result. The result is null if the client
    /// answers with an error, goes away, or cannot be sent a request on this transport.
    fn elicit(&self, _params: Elicitation) -> impl Future<Output = Result<Value>> + Send {
        async { Ok(Value::Null) }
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

impl ServerParams for Progress<'_> {
    const METHOD: &'static str = "notifications/progress";
}

impl<'a> Progress<'a> {
    pub fn new(progress_token: &'a Id, report: Report, version: Version) -> Self {
        let message = if version.has_progress_messages() { report.message } else { String::new() };
        Self { progress_token, progress: report.done, total: report.total, message }
    }
}
