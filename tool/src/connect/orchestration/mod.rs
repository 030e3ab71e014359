//! Lets workflow platforms list and run tools, in the protocol of Drupal's Orchestration module.
//!
//! | Route | Response |
//! |---|---|
//! | `GET /orchestration/services` | the tools that the caller may use |
//! | `POST /orchestration/service/execute` | `{"message", "outputs"}` for `{"id", "config"}` |
//! | `GET /jsonapi/user/user` | the caller's name, which a platform requests to check a connection |
//!
//! [`http`](crate::http) has an example.

mod service;

use std::collections::HashSet;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::encoding::envelope;
use super::http::{Refusal, Server, json};
use super::report;
use crate::diagnostics::excerpt;
use crate::invoker::ORCHESTRATION;
use crate::{Call, Error, Result, Runtime, Value};

/// The connector for workflow platforms.
#[derive(Clone, Debug)]
#[must_use]
pub struct Orchestration {
    server: Server,
    providers: Vec<Provider>,
    message_only: bool,
}

/// A runtime whose tools are offered as services with the ids `PREFIX::ID`.
#[derive(Clone, Debug)]
struct Provider {
    prefix: String,
    runtime: Runtime,
}

impl Orchestration {
    /// Creates a connector that offers each of the server's tools as `tool::ID`.
    pub fn new(server: &Server) -> Self {
        let providers =
            vec![Provider { prefix: "tool".to_owned(), runtime: server.runtime().clone() }];
        Self { server: server.clone(), providers, message_only: false }
    }

    /// Sets whether the response to a call is only its message, as a JSON string. That is how
    /// Drupal responds.
    pub fn message_only(self, message_only: bool) -> Self {
        Self { message_only, ..self }
    }

    /// Also offers each tool of another runtime, as `PREFIX::ID`. If a runtime that was added
    /// earlier offers the same function under the same tool id, the tool is listed only once.
    ///
    /// # Errors
    ///
    /// Fails if the prefix is blank or contains a colon, or if a service id is already in use.
    pub fn provider(mut self, prefix: &str, runtime: Runtime) -> Result<Self> {
        if prefix.trim().is_empty() || prefix.contains(':') {
            return Err(Error::failed(format!(
                "{prefix:?} is not a valid prefix; write a name without colons"
            )));
        }
        let earlier = self.providers.iter().filter(|provider| provider.prefix == prefix);
        for first in earlier.flat_map(|provider| provider.runtime.tools()) {
            if let Some(second) = runtime.call(first.id()).tool() {
                let (id, first, second) = (first.id(), first.location(), second.location());
                return Err(Error::failed(format!(
                    "{prefix}::{id} is offered twice: at {first} and at {second}"
                )));
            }
        }
        self.providers.push(Provider { prefix: prefix.to_owned(), runtime });
        Ok(self)
    }

    /// Builds the router for the protocol's three routes.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        let routes = [
            ("/jsonapi/user/user", get(check_connection)),
            ("/orchestration/services", get(services)),
            ("/orchestration/service/execute", post(execute)),
        ];
        self.server.router(routes).with_state(Arc::new(self))
    }

    fn call(&self, service: &str) -> Option<Call> {
        let (prefix, id) = service.split_once("::")?;
        let providers = self.providers.iter().filter(|provider| provider.prefix == prefix);
        let calls = providers.map(|provider| provider.runtime.call_as(id, ORCHESTRATION));
        // If no provider has the tool, the first provider's call fails and suggests similar names.
        calls.reduce(|first, other| if other.tool().is_some() { other } else { first })
    }
}

type Connector = State<Arc<Orchestration>>;

async fn check_connection(
    State(connector): Connector,
    request: Request,
) -> Result<Response, Refusal> {
    let caller = connector.server.admit(ORCHESTRATION, request).await?.caller;
    // The query string is ignored, because the client does not escape the user name in it.
    let attributes = serde_json::json!({"name": caller.name()});
    let user =
        serde_json::json!({"type": "user--user", "id": caller.name(), "attributes": attributes});
    Ok(json(StatusCode::OK, serde_json::json!({"data": [user]}).to_string()))
}

async fn services(State(connector): Connector, request: Request) -> Result<Response, Refusal> {
    let caller = connector.server.admit(ORCHESTRATION, request).await?.caller;
    let mut offered = HashSet::new();
    let mut services = Vec::new();
    for Provider { prefix, runtime } in &connector.providers {
        let cache_key = format!("orchestration:{prefix}");
        for tool in runtime.catalog(ORCHESTRATION, &caller).await? {
            // Only `#[tool]` functions are deduplicated by source location, because many dynamic
            // tools can be created at one location.
            if !tool.is_annotated() || offered.insert((tool.id().to_owned(), tool.location())) {
                let service = tool.cached(&cache_key, || service::describe(prefix, &tool));
                services.push((tool.label().to_lowercase(), service));
            }
        }
    }
    services.sort_by(|(left, _), (right, _)| left.cmp(right));
    let services: Vec<&RawValue> = services.iter().map(|(_, service)| &***service).collect();
    Ok(json(StatusCode::OK, serde_json::to_string(&services).expect("raw JSON always serializes")))
}

// Unknown fields are refused so that inputs under a misspelt `config` are not silently ignored.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExecuteRequest<'a> {
    id: String,
    #[serde(borrow)]
    config: Option<&'a RawValue>,
}

async fn execute(State(connector): Connector, request: Request) -> Result<Response, Refusal> {
    let request = connector.server.admit(ORCHESTRATION, request).await?;
    let ExecuteRequest { id, config } = envelope(&request.body).map_err(|why| {
        Refusal::new(
            StatusCode::BAD_REQUEST,
            format!(r#"send {{"id": "tool::ID", "config": {{..}}}}: {why}"#),
        )
    })?;
    let call = connector.call(&id).ok_or_else(|| {
        let message =
            format!("no service {}; ids are as listed, such as \"tool::ID\"", excerpt(&id));
        Refusal::new(StatusCode::NOT_FOUND, message)
    })?;
    let call = call.caller(request.caller).json(config.map_or("", RawValue::get));
    let outcome = connector.server.runner().run(call).await?;
    let body = match connector.message_only {
        true => Value::from(outcome.message()).to_string(),
        false => report::for_platforms(&outcome),
    };
    Ok(json(StatusCode::OK, body))
}
