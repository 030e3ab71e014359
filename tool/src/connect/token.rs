//! Random tokens, for the secrets and single-use identifiers that connectors give to clients.

use crate::Result;

/// Returns 128 random bits, in hexadecimal.
pub(super) fn random_token() -> Result<String> {
    let random = || getrandom::u64().map_err(|why| why.to_string());
    Ok(format!("{:016x}{:016x}", random()?, random()?))
}
