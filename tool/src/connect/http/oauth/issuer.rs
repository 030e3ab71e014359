//! Downloads an issuer's metadata, and the public keys that the metadata points to.

use std::error::Error as _;
use std::iter::successors;
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use reqwest::{Client, Url, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::urls::{is_loopback, parse_identifier, well_known};
use crate::Result;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

/// A client of the authorization server. Its errors are text for the operator's log.
pub(super) struct Issuer {
    /// The issuer's identifier, as it was configured. The metadata and each token must name exactly
    /// this identifier.
    id: String,
    url: Url,
    client: Client,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    jwks_uri: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<serde_json::Value>,
}

impl Issuer {
    pub fn new(id: &str) -> Result<Self> {
        let url = parse_identifier("issuer", id)?;
        // A redirect could lead to a URL that the checks in this file would refuse.
        let client = Client::builder().redirect(redirect::Policy::none());
        let client = client.user_agent(concat!("tool-api/", env!("CARGO_PKG_VERSION")));
        let client = if is_loopback(&url) { client.no_proxy() } else { client };
        Ok(Self { id: id.to_owned(), url, client: client.build()? })
    }

    pub async fn fetch_keys(&self) -> Result<Vec<Jwk>, String> {
        let download = async { self.get::<KeySet>(&self.discover_keys().await?).await };
        let set = tokio::time::timeout(TIMEOUT, download).await;
        let set = set.map_err(|_| format!("{} did not answer within {TIMEOUT:?}", self.id))??;
        // RFC 7517 says to ignore a key that is not understood, and to use the others.
        Ok(set.keys.into_iter().flat_map(serde_json::from_value).collect())
    }

    /// Returns the URL of the key set, from the first usable metadata document.
    async fn discover_keys(&self) -> Result<Url, String> {
        let mut appended = self.url.clone();
        let path = self.url.path().trim_end_matches('/');
        appended.set_path(&format!("{path}/.well-known/openid-configuration"));
        let mut locations = vec![
            well_known(&self.url, "oauth-authorization-server"),
            well_known(&self.url, "openid-configuration"),
            appended,
        ];
        locations.dedup();
        let mut failures = Vec::new();
        for location in &locations {
            match self.get(location).await.and_then(|metadata| self.key_set_url(&metadata)) {
                Ok(url) => return Ok(url),
                Err(why) => failures.push(why),
            }
        }
        Err(failures.join("; "))
    }

    fn key_set_url(&self, Metadata { issuer, jwks_uri }: &Metadata) -> Result<Url, String> {
        if *issuer != self.id {
            return Err(format!("the metadata is for the issuer {issuer:?}, not {:?}", self.id));
        }
        let is_secure =
            |url: &Url| url.scheme() == "https" || self.url.scheme() == "http" && is_loopback(url);
        let url = Url::parse(jwks_uri).ok().filter(is_secure);
        url.ok_or_else(|| format!("the metadata's jwks_uri {jwks_uri:?} is not an https URL"))
    }

    async fn get<T: DeserializeOwned>(&self, url: &Url) -> Result<T, String> {
        let describe = |error: reqwest::Error| {
            let causes = successors(error.source(), |&cause| cause.source());
            causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}"))
        };
        let mut response = self.client.get(url.clone()).send().await.map_err(describe)?;
        if !response.status().is_success() {
            return Err(format!("{url} answered {}", response.status()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(describe)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_DOCUMENT_BYTES {
                return Err(format!("{url} is over the limit of {MAX_DOCUMENT_BYTES} bytes"));
            }
        }
        serde_json::from_slice(&body).map_err(|why| format!("{url} cannot be read: {why}"))
    }
}
