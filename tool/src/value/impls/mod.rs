//! The implementations of `Input` and `Output` for types that users do not derive.

mod collections;
mod entity;
mod foreign;
mod maps;
mod scalars;
