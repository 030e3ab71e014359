//! Validates an access token, which is a signed JWT, and turns its claims into a [`Caller`].

use std::fmt;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, Header, Validation};
use serde_json::{Map, Value};

use super::issuer::Issuer;
use super::keys::{Key, KeyCache};
use super::scopes::is_grantable;
use super::verified::VerifiedTokens;
use crate::{Caller, Result};

/// How far the issuer's clock may differ from this machine's.
const CLOCK_SKEW_SECONDS: u64 = 30;

/// The claims of the access token that a caller presented to [`Auth::oauth`](crate::http::Auth::oauth).
///
/// ```
/// fn email(caller: &tool::Caller) -> Option<&str> {
///     caller.get::<tool::http::Claims>()?.get("email")?.as_str()
/// }
/// ```
#[derive(Clone)]
pub struct Claims(Map<String, Value>);

impl Claims {
    /// Returns the claim with this name, such as `sub` or `client_id`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// Returns the scopes. RFC 9068 puts them in `scope`, while Okta and Microsoft use `scp`.
    fn scopes(&self) -> Vec<&str> {
        match self.get("scope").or(self.get("scp")) {
            Some(Value::String(scopes)) => scopes.split(' ').collect(),
            Some(Value::Array(scopes)) => scopes.iter().filter_map(Value::as_str).collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Debug for Claims {
    // The claims are left out because they can contain personal data.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Claims").finish_non_exhaustive()
    }
}

/// Why a token was not accepted.
pub(super) enum Rejection {
    /// The text completes a sentence that starts with "the access token".
    Invalid(&'static str),
    IssuerDown,
}

pub(super) struct Validator {
    pub issuer: String,
    audiences: Vec<String>,
    keys: KeyCache,
    verified: VerifiedTokens,
}

impl Validator {
    pub fn new(issuer: &str, audiences: Vec<String>) -> Result<Self> {
        let keys = KeyCache::new(Issuer::new(issuer)?);
        Ok(Self { issuer: issuer.to_owned(), audiences, keys, verified: VerifiedTokens::new() })
    }

    pub async fn identify(&self, token: &str) -> Result<Caller, Rejection> {
        let mut keys = self.keys.cached();
        if let Some(caller) = self.verified.get(token, &keys) {
            return Ok(caller);
        }
        let header = jsonwebtoken::decode_header(token).ok();
        // With a symmetric algorithm, anyone who can read the key could also sign.
        let header = header
            .filter(|header| header.alg.family() != AlgorithmFamily::Hmac)
            .ok_or(Rejection::Invalid("is not a JWT with an asymmetric signature"))?;
        let mut claims = self.decode(token, &header, &keys)?;
        if claims.is_none() {
            keys = self.keys.refresh().await.ok_or(Rejection::IssuerDown)?;
            claims = self.decode(token, &header, &keys)?;
        }
        let claims = claims.ok_or(Rejection::Invalid("is not signed by a key of the issuer"))?;
        let expiry = claims.get("exp").and_then(Value::as_u64).unwrap_or_default();
        let caller = self.caller(claims)?;
        self.verified.insert(token, caller.clone(), expiry, keys);
        Ok(caller)
    }

    /// Returns the token's validated claims, or `None` if none of `keys` signed it.
    fn decode(
        &self,
        token: &str,
        header: &Header,
        keys: &[Key],
    ) -> Result<Option<Claims>, Rejection> {
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["iss", "aud", "exp"]);
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&self.audiences);
        validation.validate_nbf = true;
        validation.leeway = CLOCK_SKEW_SECONDS;
        for key in keys.iter().filter(|key| key.matches(header)) {
            let error = match jsonwebtoken::decode(token, &key.decoding, &validation) {
                Ok(decoded) => return Ok(Some(Claims(decoded.claims))),
                Err(error) => error,
            };
            return Err(Rejection::Invalid(match error.kind() {
                ErrorKind::InvalidSignature => continue,
                ErrorKind::ExpiredSignature => "has expired",
                ErrorKind::ImmatureSignature => "is not valid yet",
                ErrorKind::InvalidIssuer => "is from another issuer",
                ErrorKind::InvalidAudience => "is for another audience",
                ErrorKind::MissingRequiredClaim(_) => "must have the claims iss, aud and exp",
                _ => "is malformed",
            }));
        }
        Ok(None)
    }

    fn caller(&self, claims: Claims) -> Result<Caller, Rejection> {
        // A token with `cnf` is bound to a key that the client must prove it holds. This server
        // does not check that proof, so accepting the token would make a stolen copy usable.
        if claims.get("cnf").is_some() {
            return Err(Rejection::Invalid(
                "is bound to a key, and only bearer tokens are supported",
            ));
        }
        let subject = claims.get("sub").and_then(Value::as_str).filter(|sub| !sub.is_empty());
        let subject = subject.ok_or(Rejection::Invalid("has no subject"))?;
        // A subject is unique only within its issuer, whose identifier cannot contain `#`.
        let caller = Caller::new(format!("{}#{subject}", self.issuer));
        let permissions = claims.scopes().into_iter().filter(|scope| is_grantable(scope));
        Ok(permissions.fold(caller, Caller::grant).with(claims))
    }
}
