//! Admission: the checks that every request must pass before a connector handles it.

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use governor::clock::Clock;
use http_body_util::BodyExt;
use hyper::body::Body as _;

use super::refusal::Refusal;
use super::server::Server;
use crate::{CallError, Caller};

/// A request that has passed [`Server::admit`].
#[non_exhaustive]
pub struct Admitted {
    /// The authenticated caller.
    pub caller: Caller,
    /// The request's method, URI and headers.
    pub head: Parts,
    /// The body of a POST, without any byte-order mark. It is empty for other methods.
    pub body: Vec<u8>,
}

impl std::fmt::Debug for Admitted {
    // The headers are left out because they contain the credential.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Admitted").field("caller", &self.caller).finish_non_exhaustive()
    }
}

impl Server {
    /// Checks and authenticates a request to the connector that serves `invoker`, and reads its
    /// body.
    ///
    /// # Errors
    ///
    /// Returns the first of these that applies: 403 for an origin or host that is not allowed, 401
    /// without a valid credential, 429 if the caller has exceeded the rate limit, 415 for a POST
    /// that is not JSON, and 413 or 408 for a body that is too large or arrives too slowly. With
    /// OAuth, 503 takes the place of 401 if the issuer's keys cannot be downloaded.
    pub async fn admit(
        &self,
        invoker: &'static str,
        request: Request,
    ) -> Result<Admitted, Refusal> {
        let (head, mut body) = request.into_parts();
        let admitted = async {
            self.check_origin_and_host(&head)?;
            let caller = self.authenticate(invoker, &head).await?;
            let is_post = head.method == Method::POST;
            Ok((caller, if is_post { self.read_body(&head, &mut body).await? } else { Vec::new() }))
        };
        match admitted.await {
            Ok((caller, body)) => Ok(Admitted { caller, head, body }),
            Err(refusal) => {
                // Closing the connection while the client is still sending would reset it
                // before the client had read the refusal, so the rest of the body is discarded.
                if !body.is_end_stream() && !head.headers.contains_key(header::EXPECT) {
                    let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
                    tokio::spawn(tokio::time::timeout(self.request_timeout, discard));
                }
                Err(refusal)
            }
        }
    }

    pub(in crate::connect) fn check_origin_and_host(&self, head: &Parts) -> Result<(), Refusal> {
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host =
            text(header::HOST).or(head.uri.authority().map(Authority::as_str)).unwrap_or_default();
        if let Some(origin) = text(header::ORIGIN) {
            let is_same_origin =
                origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host));
            // A proxy may have replaced the public host name in `Host`.
            #[cfg(feature = "oauth")]
            let is_same_origin = is_same_origin
                || self.auth.oauth.as_ref().is_some_and(|oauth| oauth.origin == origin);
            if !is_same_origin
                && !self.allowed_origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
            {
                return Err(Refusal::new(
                    StatusCode::FORBIDDEN,
                    "requests from this Origin are not allowed",
                ));
            }
        }
        // A web page can pass the origin check by pointing its own host name at this machine (DNS
        // rebinding). Such a page has no credential, so `Host` matters only without authentication.
        let is_allowed = |host: Authority| {
            self.allowed_hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(host.host()))
        };
        if self.auth.is_disabled() && !host.parse().is_ok_and(is_allowed) {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "this Host is not allowed while authentication is disabled",
            ));
        }
        Ok(())
    }

    async fn authenticate(&self, invoker: &'static str, head: &Parts) -> Result<Caller, Refusal> {
        let caller = self.identify(invoker, head).await?;
        if let Some(limiter) = &self.rate_limiter
            && let Err(until) = limiter.check_key(&caller.name().to_owned())
        {
            let seconds = until.wait_time_from(limiter.clock().now()).as_secs() + 1;
            let message = format!("too many requests; try again in {seconds} s");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(seconds));
        }
        Ok(caller)
    }

    async fn identify(&self, invoker: &'static str, head: &Parts) -> Result<Caller, Refusal> {
        #[cfg(feature = "oauth")]
        if let Some(oauth) = self.auth.oauth.as_ref().filter(|_| invoker == crate::invoker::MCP) {
            let sent = super::auth::Credentials::from_headers(&head.headers);
            let bearer = sent.as_ref().filter(|sent| sent.user().is_none());
            // This future is large. Boxing it keeps it from slowing down the other authentication methods.
            return Box::pin(oauth.identify(bearer.map(|sent| sent.secret()), self.runtime()))
                .await;
        }
        self.auth.identify(head, invoker).await.map_err(CallError::from)?.ok_or_else(|| {
            let message = format!(
                "send a credential for {invoker}, as a bearer token or with Basic authentication"
            );
            // A `Basic` challenge would make a browser show its own sign-in dialog.
            Refusal::new(StatusCode::UNAUTHORIZED, message).header(
                header::WWW_AUTHENTICATE,
                HeaderValue::from_static("Bearer realm=\"tools\""),
            )
        })
    }

    /// Refuses an MCP request for `name` if the caller lacks OAuth scopes that would allow it. The refusal
    /// has a `WWW-Authenticate` challenge, which makes the client ask its user for those scopes.
    #[cfg(all(feature = "mcp", feature = "oauth"))]
    pub(in crate::connect) fn check_scopes(
        &self,
        caller: &Caller,
        role: crate::definition::Role,
        name: &str,
    ) -> Result<(), Refusal> {
        let oauth = self.auth.oauth.as_ref();
        oauth.map_or(Ok(()), |oauth| oauth.check_scopes(caller, role, name, self.runtime()))
    }

    async fn read_body(&self, head: &Parts, body: &mut Body) -> Result<Vec<u8>, Refusal> {
        let content_type =
            head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let media_type =
            content_type.unwrap_or_default().split(';').next().unwrap_or_default().trim();
        if !["application/json", "application/vnd.api+json"]
            .iter()
            .any(|json| json.eq_ignore_ascii_case(media_type))
        {
            let message = "send JSON, with Content-Type: application/json";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }

        let limit = self.runtime().max_bytes();
        let too_large = || {
            Refusal::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is over the limit of {limit} bytes"),
            )
        };
        let declared_size =
            usize::try_from(body.size_hint().lower()).ok().filter(|size| *size <= limit);
        let mut bytes = Vec::with_capacity(declared_size.ok_or_else(too_large)?);
        let collect = async {
            while let Some(frame) = body.frame().await {
                let frame = frame
                    .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the body is incomplete"))?;
                let data = frame.data_ref().map_or(&[][..], |data| data);
                if bytes.len() + data.len() > limit {
                    return Err(too_large());
                }
                bytes.extend_from_slice(data);
            }
            Ok(())
        };
        tokio::time::timeout(self.request_timeout, collect).await.map_err(|_| {
            let message = format!("the body did not arrive within {:?}", self.request_timeout);
            Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
        })??;
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        Ok(bytes)
    }
}
