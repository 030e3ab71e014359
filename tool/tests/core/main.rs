//! The runtime, through its public API. One binary, since each takes a while to link; tools and
//! subscribers are kept apart by their ids.

mod arguments;
mod asking;
mod definitions;
mod dialects;
mod dynamic;
mod edges;
mod entities;
mod events;
mod failures;
mod fixture;
mod foreign;
mod import;
mod json;
mod leaks;
mod mixed;
mod narrowing;
mod patterns;
mod questions;
mod refiners;
mod repair;
mod secrets;
mod setup;
