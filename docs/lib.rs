//! Runs the Rust examples in the README and in this folder as doc tests.
#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("tools.md")]
mod tools {}

#[doc = include_str!("subscribers.md")]
mod subscribers {}

#[doc = include_str!("entities.md")]
mod entities {}

#[doc = include_str!("dynamic.md")]
mod dynamic {}

#[doc = include_str!("prompts.md")]
mod prompts {}

#[doc = include_str!("agents.md")]
mod agents {}

#[doc = include_str!("deployment.md")]
mod deployment {}

#[doc = include_str!("oauth.md")]
mod oauth {}
