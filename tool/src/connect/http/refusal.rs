//! [`Refusal`], the error response of every HTTP connector, and the status for each kind of error.

use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::response::json;
use crate::connect::report;
use crate::{CallError, ErrorKind, Value};

/// An HTTP error response. Its JSON body has `error`, and `violations` if any input was invalid.
#[derive(Debug)]
#[must_use]
pub struct Refusal {
    status: StatusCode,
    message: String,
    violations: Option<Value>,
    header: Option<Box<(HeaderName, HeaderValue)>>,
}

impl Refusal {
    /// Creates a refusal with this status and error message.
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), violations: None, header: None }
    }

    pub(in crate::connect) fn body(&self) -> String {
        let violations = self.violations.clone().map(|violations| ("violations", violations));
        Value::map([("error", Value::from(&self.message))].into_iter().chain(violations))
            .to_string()
    }

    pub(super) fn header(self, name: HeaderName, value: HeaderValue) -> Self {
        Self { header: Some(Box::new((name, value))), ..self }
    }

    pub(super) fn retry_after(self, seconds: u64) -> Self {
        self.header(header::RETRY_AFTER, seconds.into())
    }
}

impl From<CallError> for Refusal {
    fn from(error: CallError) -> Self {
        // A violation with no path is about the arguments as a whole, such as broken JSON.
        let is_malformed = !error.tool_ran()
            && error.violations().iter().any(|violation| violation.path.is_empty());
        let status = match error.kind() {
            ErrorKind::UnknownTool => StatusCode::NOT_FOUND,
            ErrorKind::Denied => StatusCode::FORBIDDEN,
            ErrorKind::InvalidInput if is_malformed => StatusCode::BAD_REQUEST,
            ErrorKind::InvalidInput | ErrorKind::Failed | ErrorKind::Unconfirmed => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            ErrorKind::TimedOut => StatusCode::GATEWAY_TIMEOUT,
            ErrorKind::Unavailable | ErrorKind::Cancelled => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let violations = (!error.violations().is_empty()).then(|| report::violations(&error));
        let refusal = Self { violations, ..Self::new(status, error.to_string()) };
        // Clients retry automatically on `Retry-After`, which could repeat a write that has run.
        if error.kind() == ErrorKind::Unavailable && !error.tool_ran() {
            refusal.retry_after(1)
        } else {
            refusal
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = json(self.status, self.body());
        response.headers_mut().extend(self.header.map(|header| *header));
        response
    }
}
