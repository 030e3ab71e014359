//! The built-in subscribers. Each implements one of the capabilities that an invoker can have, using
//! the same public events as any other subscriber.
#![expect(
    unsafe_code,
    reason = "in the crate that declares the slice, the lint sees linkme's `link_section`"
)]

#[cfg(feature = "store")]
mod handles;
#[cfg(feature = "store")]
mod keys;
mod redact;
#[cfg(feature = "store")]
mod reduce;
mod repair;
