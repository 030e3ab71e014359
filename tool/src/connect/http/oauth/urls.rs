//! The rules for the URLs of the issuer and of this server.

use std::net::IpAddr;

use reqwest::Url;

use crate::{Error, Result};

/// Parses a URL that identifies the issuer or this server. `role` names the URL in an error.
pub(super) fn parse_identifier(role: &str, text: &str) -> Result<Url> {
    let refuse = |why: &str| Error::failed(format!("the {role} {why}"));
    let url = Url::parse(text).map_err(|why| refuse(&format!("is not a URL: {why}")))?;
    if !(url.scheme() == "https" || url.scheme() == "http" && is_loopback(&url)) {
        return Err(refuse("must start with https://, unless it is on loopback"));
    }
    let has_user = !url.username().is_empty() || url.password().is_some();
    if has_user || url.query().is_some() || url.fragment().is_some() {
        return Err(refuse("must not have a user name, a query or a fragment"));
    }
    // The parser drops or encodes whitespace, but the issuer is compared as it was written.
    if text.contains(char::is_whitespace) {
        return Err(refuse("must not contain whitespace"));
    }
    Ok(url)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Inserts `/.well-known/{name}` between the host and the path, as RFC 8414 and RFC 9728 do.
pub(super) fn well_known(url: &Url, name: &str) -> Url {
    let mut located = url.clone();
    located.set_path(&format!("/.well-known/{name}{}", url.path().trim_end_matches('/')));
    located
}
