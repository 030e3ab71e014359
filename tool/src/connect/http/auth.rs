//! Authentication: turns the credential in a request into a [`Caller`].

use std::fmt;
use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use subtle::ConstantTimeEq;

#[cfg(feature = "oauth")]
use super::oauth::Resource;
use crate::connect::future::BoxFuture;
use crate::diagnostics::catch_panics;
use crate::{Caller, Error, Result};

type Authenticate =
    dyn Fn(Parts, &'static str) -> BoxFuture<'static, Result<Option<Caller>>> + Send + Sync;

/// How a [`Server`](super::Server) identifies its callers. There is no default method.
#[derive(Clone)]
#[must_use]
pub struct Auth {
    method: Method,
    /// Takes the place of `method` for MCP.
    #[cfg(feature = "oauth")]
    pub(super) oauth: Option<Arc<Resource>>,
}

#[derive(Clone)]
enum Method {
    Custom(Arc<Authenticate>),
    Secrets(Arc<[Secret]>),
    Disabled(Caller),
}

/// A secret that identifies one caller to one invoker's connector.
struct Secret {
    invoker: &'static str,
    text: String,
    caller: Caller,
}

impl Auth {
    fn new(method: Method) -> Self {
        Self {
            method,
            #[cfg(feature = "oauth")]
            oauth: None,
        }
    }

    /// Identifies callers with a function of the request's head and the invoker's id. If the
    /// function returns `None`, the response is 401.
    ///
    /// Accept each credential for one invoker only. Otherwise an agent could call the URL of a
    /// connector that has fewer restrictions.
    ///
    /// ```
    /// use tool::http::{Auth, Credentials};
    /// # async fn find_key(_: &str, _: &str) -> tool::Result<Option<tool::Caller>> { Ok(None) }
    ///
    /// let auth = Auth::custom(|request, invoker| async move {
    ///     let Some(sent) = Credentials::from_headers(&request.headers) else { return Ok(None) };
    ///     find_key(sent.secret(), invoker).await
    /// });
    /// ```
    pub fn custom<F>(
        authenticate: impl Fn(Parts, &'static str) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Option<Caller>>> + Send + 'static,
    {
        Self::new(Method::Custom(Arc::new(move |request, invoker| {
            Box::pin(authenticate(request, invoker))
        })))
    }

    /// Identifies callers by a fixed list of `(invoker, secret, caller)`. A client sends the secret
    /// as a bearer token, or as the Basic password with the caller's name as the user name. Secrets
    /// are compared in constant time.
    ///
    /// # Errors
    ///
    /// Fails if a secret is blank or is listed twice.
    pub fn secrets(
        secrets: impl IntoIterator<Item = (&'static str, String, Caller)>,
    ) -> Result<Self> {
        let mut accepted = Vec::<Secret>::new();
        for (invoker, text, caller) in secrets {
            // HTTP strips the whitespace around a header's value, so a client could never send an
            // untrimmed secret.
            let text = text.trim().to_owned();
            if text.is_empty() {
                return Err(Error::failed(format!("the secret for {invoker} is blank")));
            }
            if let Some(other) = accepted.iter().find(|other| other.text == text) {
                return Err(Error::failed(format!(
                    "{} and {invoker} have the same secret; give each its own",
                    other.invoker
                )));
            }
            accepted.push(Secret { invoker, text, caller });
        }
        Ok(Self::new(Method::Secrets(accepted.into())))
    }

    /// Identifies MCP clients by OAuth access tokens, and refuses every caller of the other
    /// connectors. `issuer` identifies the authorization server, exactly as its tokens' `iss` claim
    /// does. `public_url` is the URL that clients are given, and must be in each token's audience.
    ///
    /// The caller's name is `{issuer}#{subject}`, and its data is the token's
    /// [`Claims`](super::Claims). Each scope except `*` grants the permission of the same name.
    /// The issuer is first contacted when a token arrives.
    ///
    /// ```
    /// let auth = tool::http::Auth::oauth("https://id.example.org", "https://tools.example.org/mcp")?;
    /// # Ok::<(), tool::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if either URL is not `https` and not on loopback, or has a user name, a query or a
    /// fragment.
    #[cfg(feature = "oauth")]
    pub fn oauth(issuer: &str, public_url: &str) -> Result<Self> {
        Self::secrets([])?.with_oauth(issuer, public_url)
    }

    /// Identifies MCP clients as [`oauth`](Self::oauth) does. The authentication method of `self`
    /// then applies only to the other connectors.
    ///
    /// # Errors
    ///
    /// Fails as `oauth` does, or if authentication is [disabled](Self::disabled), which would open
    /// the other connectors to everyone who can reach the public URL.
    #[cfg(feature = "oauth")]
    pub fn with_oauth(self, issuer: &str, public_url: &str) -> Result<Self> {
        if self.is_disabled() {
            return Err(Error::failed("OAuth cannot be combined with disabled authentication"));
        }
        Ok(Self { oauth: Some(Arc::new(Resource::new(issuer, public_url)?)), ..self })
    }

    /// Treats everyone who can reach the server as `caller`. The server then accepts only loopback
    /// names in the `Host` header, which keeps out web pages but not other programs.
    pub fn disabled(caller: Caller) -> Self {
        Self::new(Method::Disabled(caller))
    }

    pub(super) fn is_disabled(&self) -> bool {
        matches!(self.method, Method::Disabled(_))
    }

    pub(super) async fn identify(
        &self,
        request: &Parts,
        invoker: &'static str,
    ) -> Result<Option<Caller>> {
        match &self.method {
            Method::Disabled(caller) => Ok(Some(caller.clone())),
            Method::Custom(authenticate) => {
                catch_panics(async { authenticate(request.clone(), invoker).await }).await
            }
            Method::Secrets(secrets) => {
                Ok(Credentials::from_headers(&request.headers).and_then(|sent| {
                    let secret = secrets.iter().find(|secret| {
                        bool::from(secret.text.as_bytes().ct_eq(sent.secret.as_bytes()))
                            && secret.invoker == invoker
                            && sent.user().is_none_or(|user| user == secret.caller.name())
                    })?;
                    Some(secret.caller.clone())
                }))
            }
        }
    }
}

impl fmt::Debug for Auth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auth").field("disabled", &self.is_disabled()).finish_non_exhaustive()
    }
}

/// A bearer token, or a Basic user name and password.
pub struct Credentials {
    user: Option<String>,
    secret: String,
}

impl Credentials {
    /// Parses the `Authorization` header. Returns `None` if the header is missing or malformed, or
    /// has another scheme.
    pub fn from_headers(headers: &HeaderMap) -> Option<Self> {
        let header = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?;
        let (scheme, token) = header.split_once(' ')?;
        if scheme.eq_ignore_ascii_case("bearer") {
            return Some(Self { user: None, secret: token.trim().to_owned() });
        }
        let decoded = BASE64_STANDARD
            .decode(token.trim())
            .ok()
            .filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
        let (user, secret) = str::from_utf8(&decoded).ok()?.split_once(':')?;
        Some(Self { user: Some(user.to_owned()), secret: secret.to_owned() })
    }

    /// Returns the user name, if the scheme was Basic.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// Returns the token or password.
    pub fn secret(&self) -> &str {
        &self.secret
    }
}

impl fmt::Debug for Credentials {
    // The user name is left out too, because some clients send their secret in that field.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}
