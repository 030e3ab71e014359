//! This server as a protected resource: its metadata (RFC 9728) and its challenges (RFC 6750).

use std::collections::BTreeSet;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::routing::get;
use reqwest::Url;
use tower_http::cors::CorsLayer;

use super::scopes;
use super::token::{Rejection, Validator};
use super::urls::{parse_identifier, well_known};
use crate::connect::http::refusal::Refusal;
use crate::connect::http::response::json;
use crate::invoker::MCP;
use crate::{Caller, Result, Runtime};

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

/// The MCP endpoint, protected by one issuer's access tokens.
pub(in crate::connect::http) struct Resource {
    /// The canonical form of the public URL. Clients name this resource when they request a token
    /// from the issuer.
    id: String,
    /// The public URL's scheme, host and port.
    pub origin: String,
    metadata_url: Url,
    validator: Validator,
}

impl Resource {
    pub fn new(issuer: &str, public_url: &str) -> Result<Self> {
        let url = parse_identifier("public URL", public_url)?;
        let id = url.as_str().trim_end_matches('/').to_owned();
        // Clients that parse the identifier as a URL add a trailing slash if it has no path.
        let audiences = vec![id.clone(), format!("{id}/"), public_url.to_owned()];
        Ok(Self {
            id,
            origin: url.origin().ascii_serialization(),
            metadata_url: well_known(&url, "oauth-protected-resource"),
            validator: Validator::new(issuer, audiences)?,
        })
    }

    /// Returns a router that serves the metadata at both of the paths where clients look for it.
    pub fn metadata<S: Clone + Send + Sync + 'static>(&self, runtime: Runtime) -> Router<S> {
        let mut document = serde_json::json!({
            "resource": self.id,
            "authorization_servers": [self.validator.issuer],
            "bearer_methods_supported": ["header"],
        });
        let route = get(async move || {
            // The scopes are read for each request because the runtime's tools can be replaced.
            let scopes = scopes::supported(&runtime);
            if !scopes.is_empty() {
                document["scopes_supported"] = scopes.into_iter().collect();
            }
            json(StatusCode::OK, document.to_string())
        });
        // The document is public, so a page of any origin may read it.
        let route = route.layer(CorsLayer::permissive());
        let paths = BTreeSet::from([METADATA_PATH, self.metadata_url.path()]);
        let router = Router::new().without_v07_checks();
        paths.into_iter().fold(router, |router, path| router.route(path, route.clone()))
    }

    /// Returns the caller that a bearer token identifies.
    pub async fn identify(
        &self,
        token: Option<&str>,
        runtime: &Runtime,
    ) -> Result<Caller, Refusal> {
        let unauthorized = |error, message: &str| {
            self.challenge(StatusCode::UNAUTHORIZED, error, message, scopes::supported(runtime))
        };
        let token = token
            .ok_or_else(|| unauthorized(None, "send an OAuth access token as a bearer token"))?;
        self.validator.identify(token).await.map_err(|rejection| match rejection {
            Rejection::Invalid(why) => {
                unauthorized(Some("invalid_token"), &format!("the access token {why}"))
            }
            Rejection::IssuerDown => {
                let message = "the access token cannot be checked, because the authorization \
                               server's keys cannot be downloaded";
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(5)
            }
        })
    }

    /// Refuses a call that the caller could make only with more scopes. Any other call passes, and the
    /// runtime checks its permission later.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    pub fn check_scopes(
        &self,
        caller: &Caller,
        role: crate::definition::Role,
        name: &str,
        runtime: &Runtime,
    ) -> Result<(), Refusal> {
        let call = runtime.call_to(role, name, MCP);
        let forbidden = call.tool().filter(|tool| !caller.may_use(tool));
        let Some(missing) = forbidden.and_then(|tool| scopes::missing(caller, tool)) else {
            return Ok(());
        };
        let message = format!("the access token also needs the scope {}", missing.join(" and "));
        // The challenge also lists the scopes that the caller already has. Some clients request
        // exactly the listed scopes, and would otherwise lose their current ones.
        let mut wanted = scopes::supported(runtime);
        wanted.retain(|scope| caller.has(scope));
        wanted.extend(missing.into_iter().map(str::to_owned));
        Err(self.challenge(StatusCode::FORBIDDEN, Some("insufficient_scope"), &message, wanted))
    }

    fn challenge(
        &self,
        status: StatusCode,
        error: Option<&str>,
        message: &str,
        scopes: BTreeSet<String>,
    ) -> Refusal {
        let mut parameters = Vec::new();
        parameters.extend(error.map(|code| format!(r#"error="{code}""#)));
        parameters.push(format!(r#"resource_metadata="{}""#, self.metadata_url));
        if !scopes.is_empty() {
            parameters.push(format!(r#"scope="{}""#, Vec::from_iter(scopes).join(" ")));
        }
        parameters.extend(error.map(|_| format!(r#"error_description="{message}""#)));
        let challenge = HeaderValue::try_from(format!("Bearer {}", parameters.join(", ")))
            .expect("URLs, scopes and these messages are printable ASCII");
        Refusal::new(status, message).header(header::WWW_AUTHENTICATE, challenge)
    }
}
