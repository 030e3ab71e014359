//! [`ApiRequest`], the authenticated and parsed body of a request to any of the page's endpoints.

use axum::extract::Request;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::connect::encoding::envelope;
use crate::connect::http::{Refusal, Server};
use crate::invoker::EXPLORER;
use crate::{Call, Caller};

/// The permission to see and run tools as another invoker. That invoker may be offered more tools
/// than the explorer, and may have different locked inputs.
pub const VIEW_AS_INVOKER: &str = "view_as_invoker";

/// The body of a request to any endpoint. Each endpoint ignores the fields that it does not need.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ApiRequest {
    pub tool: String,
    invoker: Option<String>,
    inputs: Option<Box<RawValue>>,
    /// With a `token`, this is the person's answer to the question. Without one, `true` confirms the call in
    /// advance.
    pub confirmed: bool,
    /// The token that came with the question that this request answers.
    pub token: Option<String>,
    #[serde(skip)]
    pub caller: Caller,
}

impl ApiRequest {
    pub async fn admit(server: &Server, request: Request) -> Result<Self, Refusal> {
        let admitted = server.admit(EXPLORER, request).await?;
        let request: Self = envelope(&admitted.body).map_err(|why| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("the request cannot be read: {why}"))
        })?;
        if request.invoker() != EXPLORER && !admitted.caller.has(VIEW_AS_INVOKER) {
            let message = format!("choosing an invoker needs the permission {VIEW_AS_INVOKER:?}");
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        Ok(Self { caller: admitted.caller, ..request })
    }

    pub fn invoker(&self) -> &str {
        self.invoker.as_deref().unwrap_or(EXPLORER)
    }

    /// Returns the inputs as JSON, exactly as they were sent.
    pub fn inputs(&self) -> &str {
        self.inputs.as_deref().map_or("", RawValue::get)
    }

    /// Returns the call that the request describes. The call is not confirmed.
    pub fn call(&self, server: &Server) -> Call {
        let call = server.runtime().call_as(&self.tool, self.invoker());
        call.caller(self.caller.clone()).json(self.inputs()).by_person()
    }
}
