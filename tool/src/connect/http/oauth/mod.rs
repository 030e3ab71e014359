//! An OAuth 2.1 resource server, as the authorization chapter of the MCP specification requires.
//!
//! An authorization server, called the issuer, signs users in and issues access tokens. This module
//! tells clients where the issuer is, and validates the tokens that they bring from it.

mod issuer;
mod keys;
mod resource;
mod scopes;
mod token;
mod urls;
mod verified;

pub(super) use self::resource::Resource;
pub use self::token::Claims;
