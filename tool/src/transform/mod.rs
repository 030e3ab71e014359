//! The built-in subscribers. They act on an invoker's capabilities, through the same events as
//! anyone's.
#![expect(unsafe_code, reason = "linkme's `link_section` counts as ours in the crate of its slice")]

#[cfg(feature = "store")]
mod handles;
mod redact;
#[cfg(feature = "store")]
mod reduce;
mod repair;
