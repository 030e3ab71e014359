//! Lets workflow platforms list and run tools, in the protocol of Drupal's Orchestration module.
//!
//! | Route | Answers |
//! |---|---|
//! | `GET /orchestration/services` | the tools that the caller may use |
//! | `POST /orchestration/service/execute` | `{"message", "outputs"}` for `{"id", "config"}` |
//! | `GET /jsonapi/user/user` | who the caller is, which is how a platform checks a connection |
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

use super::http::{Refusal, Server, json};
use super::listings::Listings;
use crate::definition::text::excerpt;
use crate::invoker::ORCHESTRATION;
use crate::{Call, Error, Result, Runtime, Value};

/// The connector for workflow platforms.
#[derive(Clone, Debug)]
#[must_use]
pub struct Orchestration {
    server: Server,
    /// Each with the prefix of its services' ids.
    providers: Vec<(String, Runtime)>,
    message_only: bool,
}

impl Orchestration {
    /// Offers the server's tools, each as `tool::ID`.
    pub fn new(server: &Server) -> Self {
        let providers = vec![("tool".to_owned(), server.runtime().clone())];
        Self { server: server.clone(), providers, message_only: false }
    }

    /// Answers a call with its message alone, as a JSON string, as Drupal does.
    pub fn message_only(self, message_only: bool) -> Self {
        Self { message_only, ..self }
    }

    /// Offers another runtime's tools too, each as `PREFIX::ID`. A function that an earlier
    /// provider offers under the same id is not offered again.
    ///
    /// # Errors
    ///
    /// If the prefix is blank or has a colon, or one of the ids is taken.
    pub fn provider(mut self, prefix: &str, runtime: Runtime) -> Result<Self> {
        if prefix.trim().is_empty() || prefix.contains(':') {
            return Err(Error::failed(format!(
                "{prefix:?} is no prefix; write a name without colons"
            )));
        }
        let earlier = self.providers.iter().filter(|(taken, _)| taken == prefix);
        for first in earlier.flat_map(|(_, earlier)| earlier.tools()) {
            if let Some(second) = runtime.call(first.id()).tool() {
                let (id, first, second) = (first.id(), first.location(), second.location());
                return Err(Error::failed(format!(
                    "{prefix}::{id} is offered twice: at {first} and at {second}"
                )));
            }
        }
        self.providers.push((prefix.to_owned(), runtime));
        Ok(self)
    }

    /// The routes.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        let listings = Arc::new(Listings::new());
        let routes = [
            ("/jsonapi/user/user", get(check_connection)),
            (
                "/orchestration/services",
                get(move |this, request| services(this, listings, request)),
            ),
            ("/orchestration/service/execute", post(execute)),
        ];
        self.server.router(routes).with_state(Arc::new(self))
    }

    fn call(&self, service: &str) -> Option<Call> {
        let (prefix, id) = service.split_once("::")?;
        let providers = self.providers.iter().filter(|(known, _)| known == prefix);
        let calls = providers.map(|(_, runtime)| runtime.call_as(id, ORCHESTRATION));
        // If none has the tool, the first says so, with the nearest names.
        calls.reduce(|first, other| if other.tool().is_some() { other } else { first })
    }
}

type Connector = State<Arc<Orchestration>>;

async fn check_connection(State(this): Connector, request: Request) -> Result<Response, Refusal> {
    let caller = this.server.admit(ORCHESTRATION, request).await?.caller;
    // The client does not escape the name in its query, so the authenticated one is the answer.
    let attributes = serde_json::json!({"name": caller.name()});
    let user =
        serde_json::json!({"type": "user--user", "id": caller.name(), "attributes": attributes});
    Ok(json(StatusCode::OK, serde_json::json!({"data": [user]}).to_string()))
}

async fn services(
    State(this): Connector,
    listings: Arc<Listings<usize>>,
    request: Request,
) -> Result<Response, Refusal> {
    let caller = this.server.admit(ORCHESTRATION, request).await?.caller;
    let mut offered = HashSet::new();
    let mut tools = Vec::new();
    for (provider, (_, runtime)) in this.providers.iter().enumerate() {
        let catalog = runtime.catalog(ORCHESTRATION, &caller).await?.into_iter();
        let new = catalog.filter(|tool| {
            !tool.is_annotated() || offered.insert((tool.id().to_owned(), tool.location()))
        });
        tools.extend(new.map(|tool| (tool, provider)));
    }
    tools.sort_by_cached_key(|(tool, _)| tool.label().to_lowercase());
    let (mut services, tools) = (String::new(), tools.iter().map(|(tool, at)| (tool, *at)));
    listings.write(&mut services, tools, |tool, at| service::describe(&this.providers[at].0, tool));
    Ok(json(StatusCode::OK, services))
}

// Or inputs sent under a misspelt `config` would be dropped without a word.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Execution<'a> {
    id: String,
    #[serde(borrow)]
    config: Option<&'a RawValue>,
}

async fn execute(State(this): Connector, request: Request) -> Result<Response, Refusal> {
    let request = this.server.admit(ORCHESTRATION, request).await?;
    let Execution { id, config } = super::envelope(&request.body).map_err(|why| {
        Refusal::new(
            StatusCode::BAD_REQUEST,
            format!(r#"send {{"id": "tool::ID", "config": {{..}}}}: {why}"#),
        )
    })?;
    let call = this.call(&id).ok_or_else(|| {
        let message =
            format!("no service {}; ids are as listed, such as \"tool::ID\"", excerpt(&id));
        Refusal::new(StatusCode::NOT_FOUND, message)
    })?;
    let call = call.caller(request.caller).json(config.map_or("", RawValue::get));
    let outcome = this.server.runner().run(call).await?;
    let answer = match this.message_only {
        true => Value::from(outcome.message()).to_string(),
        false => super::report::for_platforms(&outcome),
    };
    Ok(json(StatusCode::OK, answer))
}
