//! The checks that come before any connector sees a request.

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use governor::clock::Clock;
use http_body_util::BodyExt;
use hyper::body::Body as _;

use super::{Refusal, Server};
use crate::{CallError, Caller};

/// A request that may be served.
#[non_exhaustive]
pub struct Admitted {
    /// Who sent it.
    pub caller: Caller,
    /// Its method, URI and headers.
    pub head: Parts,
    /// A POST's body, without any byte-order mark.
    pub body: Vec<u8>,
}

impl std::fmt::Debug for Admitted {
    // The head holds the credential.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Admitted").field("caller", &self.caller).finish_non_exhaustive()
    }
}

impl Server {
    /// Checks a request for the connector of `invoker`, and reads its body.
    ///
    /// # Errors
    ///
    /// In this order: 403 for a foreign origin or host, 401, 429 past the caller's rate, 415 for a
    /// POST that is not JSON, and 413 or 408 for a body that is too large or too slow.
    pub async fn admit(
        &self,
        invoker: &'static str,
        request: Request,
    ) -> Result<Admitted, Refusal> {
        let (head, mut body) = request.into_parts();
        let admitted = async {
            self.check_source(&head)?;
            let caller = self.authenticate(invoker, &head).await?;
            let is_post = head.method == Method::POST;
            Ok((caller, if is_post { self.read(&head, &mut body).await? } else { Vec::new() }))
        };
        match admitted.await {
            Ok((caller, body)) => Ok(Admitted { caller, head, body }),
            Err(refusal) => {
                // Closing on a client that is still sending would reset the refusal unread.
                if !body.is_end_stream() && !head.headers.contains_key(header::EXPECT) {
                    let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
                    tokio::spawn(tokio::time::timeout(self.request_timeout, discard));
                }
                Err(refusal)
            }
        }
    }

    pub(in crate::connect) fn check_source(&self, head: &Parts) -> Result<(), Refusal> {
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host =
            text(header::HOST).or(head.uri.authority().map(Authority::as_str)).unwrap_or_default();
        if let Some(origin) = text(header::ORIGIN) {
            let is_own =
                origin.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host));
            if !is_own && !self.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin)) {
                return Err(Refusal::new(
                    StatusCode::FORBIDDEN,
                    "requests from this Origin are not allowed",
                ));
            }
        }
        // A page can point its own name at this machine, but it has no credential to go with that.
        let is_known = |host: Authority| {
            self.hosts.iter().any(|known| known.eq_ignore_ascii_case(host.host()))
        };
        if self.auth.is_disabled() && !host.parse().is_ok_and(is_known) {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "this Host is not answered without authentication",
            ));
        }
        Ok(())
    }

    async fn authenticate(&self, invoker: &'static str, head: &Parts) -> Result<Caller, Refusal> {
        let caller = self.auth.identify(head, invoker).await.map_err(CallError::from)?.ok_or_else(|| {
            let message = format!("send a credential for {invoker}, as a bearer token or with Basic authentication");
            // Not `Basic`, at which a browser would put up a dialog of its own.
            Refusal::new(StatusCode::UNAUTHORIZED, message)
                .header(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer realm=\"tools\""))
        })?;
        if let Some(rate) = &self.rate
            && let Err(until) = rate.check_key(&caller.name().to_owned())
        {
            let seconds = until.wait_time_from(rate.clock().now()).as_secs() + 1;
            let message = format!("too many requests; try again in {seconds} s");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(seconds));
        }
        Ok(caller)
    }

    async fn read(&self, head: &Parts, body: &mut Body) -> Result<Vec<u8>, Refusal> {
        let content_type =
            head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let essence = content_type.unwrap_or_default().split(';').next().unwrap_or_default().trim();
        if !["application/json", "application/vnd.api+json"]
            .iter()
            .any(|json| json.eq_ignore_ascii_case(essence))
        {
            let message = "send JSON, with Content-Type: application/json";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }

        let limit = self.runtime.max_bytes();
        let too_large = || {
            Refusal::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is over the limit of {limit} bytes"),
            )
        };
        let announced =
            usize::try_from(body.size_hint().lower()).ok().filter(|size| *size <= limit);
        let mut bytes = Vec::with_capacity(announced.ok_or_else(too_large)?);
        let collect = async {
            while let Some(frame) = body.frame().await {
                let frame = frame
                    .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the body was cut short"))?;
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
