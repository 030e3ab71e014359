//! A web page for inspecting and running every tool, as the invoker `explorer` or any other
//! invoker.
//!
//! ```no_run
//! # fn example(server: tool::http::Server) {
//! let explorer = tool::explorer::Explorer::new(&server).router();
//! let app: axum::Router = axum::Router::new().nest("/admin/tools", explorer);
//! # }
//! ```

mod browse;
mod page;
mod request;
mod run;
mod tickets;

use std::fmt;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};

pub use self::request::VIEW_AS_INVOKER;
use self::tickets::Tickets;
use super::http::{Refusal, Server, json};
use crate::{Result, Value};

/// The connector for people in a browser.
#[derive(Clone)]
#[must_use]
pub struct Explorer {
    server: Server,
    tickets: Tickets,
}

impl Explorer {
    /// Creates an explorer for the server's tools. The page asks for a credential that the server
    /// accepts.
    pub fn new(server: &Server) -> Self {
        Self { server: server.clone(), tickets: Tickets::default() }
    }

    /// Returns a fragment to append to the page's URL, which signs in with the bearer token
    /// `secret`.
    ///
    /// The fragment contains a ticket instead of the secret. The ticket works once, on this
    /// replica, within 15 minutes, so a copy in a log or in the browser's history soon becomes
    /// useless.
    ///
    /// # Errors
    ///
    /// Fails if the operating system cannot provide random numbers.
    pub fn sign_in_fragment(&self, secret: &str) -> Result<String> {
        Ok(format!("#ticket={}", self.tickets.issue(secret)?))
    }

    /// Builds the router, which serves the page at `/`, and its scripts and API under `/explorer`.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        let server = Arc::new(self.server.clone());
        let routes = [
            ("/", get(page::root)),
            ("/explorer/page/{file}", get(page::module)),
            ("/explorer/sign-in", post(sign_in).with_state(Arc::new(self))),
            ("/explorer/tools", post(browse::tools)),
            ("/explorer/describe", post(browse::describe)),
            ("/explorer/run", post(run::run)),
        ];
        server.router(routes).with_state(server)
    }
}

/// Exchanges the ticket in the `Ticket` header for its secret.
async fn sign_in(
    State(explorer): State<Arc<Explorer>>,
    request: Request,
) -> Result<Response, Refusal> {
    let (head, _) = request.into_parts();
    explorer.server.check_origin_and_host(&head)?;
    let code = head.headers.get("ticket").map_or(&[][..], |value| value.as_bytes());
    let secret = explorer.tickets.redeem(code).ok_or_else(|| {
        Refusal::new(StatusCode::UNAUTHORIZED, "this link is used or has expired")
    })?;
    Ok(json(StatusCode::OK, Value::map([("secret", secret)]).to_string()))
}

impl fmt::Debug for Explorer {
    // The tickets are left out because they contain secrets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").field("server", &self.server).finish_non_exhaustive()
    }
}
