//! What every connector on HTTP shares: authentication, checks on a request's origin, and limits.
//!
//! Each connector makes an [`axum::Router`] from a [`Server`]. Nest it in your own application
//! under any prefix, or give it to [`Server::serve`].
//!
//! ```no_run
//! # #[cfg(feature = "orchestration")]
//! # async fn example(runtime: tool::Runtime, secret: String) -> tool::Result<()> {
//! use tool::http::{Auth, Server};
//! use tool::orchestration::Orchestration;
//! use tool::{Caller, invoker};
//!
//! let flows = Caller::new("flows").grant("publish");
//! let server = Server::new(runtime, Auth::secrets([(invoker::ORCHESTRATION, secret, flows)])?);
//! let app = axum::Router::new().nest("/api", Orchestration::new(&server).router());
//! server.serve(tokio::net::TcpListener::bind("127.0.0.1:8080").await?, app).await;
//! # Ok(())
//! # }
//! ```

mod admit;
mod auth;
mod refusal;
mod serve;
#[cfg(any(feature = "mcp", feature = "explorer"))]
pub(super) mod stream;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use governor::{DefaultKeyedRateLimiter, Quota};
use tower_http::cors::{AllowHeaders, CorsLayer};

pub use self::admit::Admitted;
pub use self::auth::{Auth, Credentials};
pub use self::refusal::Refusal;
use crate::{Runner, Runtime};

/// A runtime, with the rules for reaching it over HTTP. Its clones share the limits.
///
/// A body's size and nesting are the runtime's limits: see
/// [`Builder::max_bytes`](crate::Builder::max_bytes). The time for a call and the number of calls
/// in flight are the [`Runner`]'s.
#[derive(Clone, Debug)]
#[must_use]
pub struct Server {
    runtime: Runtime,
    auth: Auth,
    runner: Runner,
    request_timeout: Duration,
    rate: Option<Arc<DefaultKeyedRateLimiter<String>>>,
    origins: Vec<String>,
    hosts: Vec<String>,
}

impl Server {
    /// A server whose callers `auth` identifies.
    pub fn new(runtime: Runtime, auth: Auth) -> Self {
        Self {
            runtime,
            auth,
            runner: Runner::new(),
            request_timeout: Duration::from_secs(60),
            rate: None,
            origins: Vec::new(),
            hosts: ["localhost", "127.0.0.1", "[::1]"].map(str::to_owned).into(),
        }
    }

    /// Sets the time for a call and the number of calls in flight.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner, ..self }
    }

    /// Sets how long a client has to send a request's head, and then its body. The default is 60
    /// seconds. Only [`serve`](Self::serve) sees the head arrive.
    pub fn request_timeout(self, request_timeout: Duration) -> Self {
        Self { request_timeout, ..self }
    }

    /// Allows each caller this many requests a minute. By default there is no limit.
    pub fn rate(self, per_minute: NonZeroU32) -> Self {
        let limiter = DefaultKeyedRateLimiter::keyed(Quota::per_minute(per_minute));
        Self { rate: Some(Arc::new(limiter)), ..self }
    }

    /// Lets pages from another origin, such as `https://app.example.org`, make requests. There
    /// are no wildcards.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.origins.push(origin.trim_end_matches('/').to_ascii_lowercase());
        self
    }

    /// Adds a host name, without a port, that is answered when there is no authentication. At
    /// first those are the loopback names.
    pub fn allow_host(mut self, host: &str) -> Self {
        self.hosts.push(host.to_owned());
        self
    }

    /// The runtime.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The runner that every call should go through.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// A connector's routes, each also with a trailing slash, and with CORS for the allowed origins.
    pub fn router<S: Clone + Send + Sync + 'static>(
        &self,
        routes: impl IntoIterator<Item = (&'static str, MethodRouter<S>)>,
    ) -> Router<S> {
        let router = routes.into_iter().fold(Router::new(), |router, (path, route)| {
            let router = router.route(path, route.clone());
            if path.ends_with('/') { router } else { router.route(&format!("{path}/"), route) }
        });
        let router = router.method_not_allowed_fallback(async |method: Method| {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("{method} is not allowed here"))
        });
        if self.origins.is_empty() {
            return router;
        }
        let origins: Vec<HeaderValue> =
            self.origins.iter().filter(|it| it.contains("://")).flat_map(|it| it.parse()).collect();
        let cors =
            CorsLayer::new().allow_origin(origins).allow_methods([Method::GET, Method::POST]);
        router.layer(cors.allow_headers(AllowHeaders::mirror_request()))
    }
}

pub(super) fn json(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body)
        .into_response()
}
