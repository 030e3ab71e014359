use std::fmt;
use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use subtle::ConstantTimeEq;

use crate::connect::BoxFuture;
use crate::{Caller, Error, Result};

type Authenticate =
    dyn Fn(Parts, &'static str) -> BoxFuture<'static, Result<Option<Caller>>> + Send + Sync;

/// How a [`Server`](super::Server) learns who is calling. There is no default.
#[derive(Clone)]
pub struct Auth(Method);

#[derive(Clone)]
enum Method {
    Custom(Arc<Authenticate>),
    Secrets(Arc<[(&'static str, String, Caller)]>),
    Disabled(Caller),
}

impl Auth {
    /// Asks the application, with the request's head and the invoker's id. `None` answers 401.
    ///
    /// Let a credential open one invoker only, or an agent could pick a laxer one by its URL.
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
        Self(Method::Custom(Arc::new(move |request, invoker| {
            Box::pin(authenticate(request, invoker))
        })))
    }

    /// Accepts each `(invoker, secret, caller)`: the secret as a bearer token, or as the Basic
    /// password of the caller's name. Secrets are compared in constant time.
    ///
    /// # Errors
    ///
    /// If a secret is blank, or is given twice.
    pub fn secrets(
        secrets: impl IntoIterator<Item = (&'static str, String, Caller)>,
    ) -> Result<Self> {
        // HTTP drops the white space around a header's value, so it could never be sent.
        let trimmed =
            |(invoker, secret, caller): (_, String, _)| (invoker, secret.trim().to_owned(), caller);
        let secrets: Vec<_> = secrets.into_iter().map(trimmed).collect();
        for (position, (invoker, secret, _)) in secrets.iter().enumerate() {
            if secret.is_empty() {
                return Err(Error::failed(format!("the secret for {invoker} is blank")));
            }
            if let Some((other, ..)) = secrets[..position].iter().find(|other| other.1 == *secret) {
                return Err(Error::failed(format!(
                    "{other} and {invoker} have the same secret; give each its own"
                )));
            }
        }
        Ok(Self(Method::Secrets(secrets.into())))
    }

    /// Takes everyone who can reach the server for `caller`. Only loopback host names are then
    /// answered, which keeps web pages out but not other programs.
    pub fn disabled(caller: Caller) -> Self {
        Self(Method::Disabled(caller))
    }

    pub(super) fn is_disabled(&self) -> bool {
        matches!(self.0, Method::Disabled(_))
    }

    pub(super) async fn identify(
        &self,
        request: &Parts,
        invoker: &'static str,
    ) -> Result<Option<Caller>> {
        match &self.0 {
            Method::Disabled(caller) => Ok(Some(caller.clone())),
            Method::Custom(authenticate) => {
                crate::diagnostics::catch_panics(async {
                    authenticate(request.clone(), invoker).await
                })
                .await
            }
            Method::Secrets(secrets) => {
                Ok(Credentials::from_headers(&request.headers).and_then(|sent| {
                    let (.., caller) = secrets.iter().find(|(opens, secret, caller)| {
                        bool::from(secret.as_bytes().ct_eq(sent.secret.as_bytes()))
                            && *opens == invoker
                            && sent.user().is_none_or(|user| user == caller.name())
                    })?;
                    Some(caller.clone())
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
    /// Reads the `Authorization` header.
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

    /// The user name, if the scheme was Basic.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// The token or password.
    pub fn secret(&self) -> &str {
        &self.secret
    }
}

impl fmt::Debug for Credentials {
    // Some clients send their secret as the user name.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}
