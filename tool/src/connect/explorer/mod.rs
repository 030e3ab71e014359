//! A page on which to see and try every tool, as the invoker `explorer` or as any other.
//!
//! ```no_run
//! # fn example(server: tool::http::Server) {
//! let explorer = tool::explorer::Explorer::new(&server).router();
//! let app: axum::Router = axum::Router::new().nest("/admin/tools", explorer);
//! # }
//! ```

mod api;
mod page;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use subtle::ConstantTimeEq;

use super::http::{Refusal, Server, json};
use crate::connect::token::random_token;
use crate::{Result, Value};

/// The permission to see and run tools as another invoker. That invoker may be shown more, and
/// have other locks, than the explorer.
pub const VIEW_AS_INVOKER: &str = "view_as_invoker";

const TICKET_LIFETIME: Duration = Duration::from_mins(15);

/// The connector for people in a browser.
#[derive(Clone)]
#[must_use]
pub struct Explorer {
    server: Server,
    tickets: Arc<Mutex<Vec<Ticket>>>,
}

struct Ticket {
    code: String,
    secret: String,
    expires: Instant,
}

type Connector = State<Arc<Explorer>>;

impl Explorer {
    /// The explorer of the server's tools. The page asks for a credential of the server's.
    pub fn new(server: &Server) -> Self {
        Self { server: server.clone(), tickets: Arc::default() }
    }

    /// What to put after the page's URL so that it signs in with the bearer token `secret`.
    ///
    /// It holds a ticket and not the secret, and works once, on this replica, within 15 minutes.
    /// So what a log or the browser's history keeps of it is soon worth nothing.
    ///
    /// # Errors
    ///
    /// If the system has no random numbers to give.
    pub fn sign_in_fragment(&self, secret: &str) -> Result<String> {
        let (code, expires) = (random_token()?, Instant::now() + TICKET_LIFETIME);
        self.tickets().push(Ticket { code: code.clone(), secret: secret.to_owned(), expires });
        Ok(format!("#ticket={code}"))
    }

    fn tickets(&self) -> std::sync::MutexGuard<'_, Vec<Ticket>> {
        let mut tickets = self.tickets.lock().unwrap_or_else(PoisonError::into_inner);
        tickets.retain(|ticket| ticket.expires > Instant::now());
        tickets
    }

    /// The page at `/`, and what it needs under `/explorer`.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        let routes = [
            ("/", get(page::root)),
            ("/explorer/page/{file}", get(page::module)),
            ("/explorer/sign-in", post(sign_in)),
            ("/explorer/tools", post(api::tools)),
            ("/explorer/describe", post(api::describe)),
            ("/explorer/run", post(api::run)),
        ];
        self.server.router(routes).with_state(Arc::new(self))
    }
}

/// Trades the ticket in the header `Ticket` for its secret.
async fn sign_in(State(this): Connector, request: Request) -> Result<Response, Refusal> {
    let (head, _) = request.into_parts();
    this.server.check_source(&head)?;
    let sent = head.headers.get("ticket").map_or(&[][..], |value| value.as_bytes());
    let is_sent = |ticket: &mut Ticket| ticket.code.as_bytes().ct_eq(sent).into();
    let ticket = this.tickets().extract_if(.., is_sent).next();
    let ticket = ticket.ok_or_else(|| {
        Refusal::new(StatusCode::UNAUTHORIZED, "this link is used or has expired")
    })?;
    Ok(json(StatusCode::OK, Value::map([("secret", ticket.secret)]).to_string()))
}

impl std::fmt::Debug for Explorer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Explorer").field("server", &self.server).finish_non_exhaustive()
    }
}
