//! [`Server`], the configuration that the HTTP connectors share, and the routing that they share.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::routing::MethodRouter;
use governor::{DefaultKeyedRateLimiter, Quota};
use tower_http::cors::{AllowHeaders, CorsLayer};

use super::auth::Auth;
use super::refusal::Refusal;
use crate::{Runner, Runtime};

/// A runtime, with the authentication and limits for serving it over HTTP. Clones share the limits.
///
/// The runtime limits a body's size and nesting: see
/// [`Builder::max_bytes`](crate::Builder::max_bytes). The [`Runner`] limits the duration of a call
/// and the number of concurrent calls.
#[derive(Clone, Debug)]
#[must_use]
pub struct Server {
    runtime: Runtime,
    pub(super) auth: Auth,
    runner: Runner,
    pub(super) request_timeout: Duration,
    pub(super) rate_limiter: Option<Arc<DefaultKeyedRateLimiter<String>>>,
    pub(super) allowed_origins: Vec<String>,
    pub(super) allowed_hosts: Vec<String>,
}

impl Server {
    /// Creates a server that identifies its callers with `auth`.
    pub fn new(runtime: Runtime, auth: Auth) -> Self {
        Self {
            runtime,
            auth,
            runner: Runner::new(),
            request_timeout: Duration::from_secs(60),
            rate_limiter: None,
            allowed_origins: Vec::new(),
            allowed_hosts: ["localhost", "127.0.0.1", "[::1]"].map(str::to_owned).into(),
        }
    }

    /// Sets the runner, which limits the duration of a call and the number of concurrent calls.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner, ..self }
    }

    /// Sets how long a client may take to send a request's headers, and how long to send its body.
    /// The default is 60 seconds each. Only [`serve`](Self::serve) and
    /// [`serve_until`](Self::serve_until) can enforce the limit on the headers.
    pub fn request_timeout(self, request_timeout: Duration) -> Self {
        Self { request_timeout, ..self }
    }

    /// Allows each caller this many requests a minute. By default there is no limit.
    pub fn rate(self, per_minute: NonZeroU32) -> Self {
        let limiter = DefaultKeyedRateLimiter::keyed(Quota::per_minute(per_minute));
        Self { rate_limiter: Some(Arc::new(limiter)), ..self }
    }

    /// Allows requests from web pages of another origin, such as `https://app.example.org`.
    /// Wildcards are not supported.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.allowed_origins.push(origin.trim_end_matches('/').to_ascii_lowercase());
        self
    }

    /// Allows a host name, without a port, in the `Host` header while authentication is
    /// [disabled](Auth::disabled). By default only the loopback names are allowed.
    pub fn allow_host(mut self, host: &str) -> Self {
        self.allowed_hosts.push(host.to_owned());
        self
    }

    /// Returns the runtime whose tools are served.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Returns the runner. A connector should run every call with it, so that the limits apply.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Returns a router that serves the metadata from which clients discover the issuer of
    /// [`Auth::oauth`]. It is empty for other methods of authentication.
    ///
    /// [`serve`](Self::serve) and [`serve_until`](Self::serve_until) add these routes themselves. If
    /// you serve your application another way, merge them at its root.
    #[cfg(feature = "oauth")]
    pub fn oauth_metadata<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        let oauth = self.auth.oauth.as_ref();
        oauth.map_or_else(Router::new, |oauth| oauth.metadata(self.runtime.clone()))
    }

    /// Builds a connector's router. Each route also matches with a trailing slash, and sends CORS
    /// headers to the allowed origins.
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
        if self.allowed_origins.is_empty() {
            return router;
        }
        let origins: Vec<HeaderValue> = self
            .allowed_origins
            .iter()
            .filter(|origin| origin.contains("://"))
            .flat_map(|origin| origin.parse())
            .collect();
        let cors =
            CorsLayer::new().allow_origin(origins).allow_methods([Method::GET, Method::POST]);
        // A page must read these headers to continue a session and to start an OAuth sign-in.
        let exposed = [HeaderName::from_static("mcp-session-id"), header::WWW_AUTHENTICATE];
        router.layer(cors.allow_headers(AllowHeaders::mirror_request()).expose_headers(exposed))
    }
}
