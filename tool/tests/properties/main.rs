//! Properties over generated definitions and values. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` run
//! more cases, or others.

mod corpus;
mod definitions;
mod export;
mod findings;
mod fixture;
mod harness;
mod import;
mod inputs;
mod outputs;
mod reduction;
mod repair;
mod schemas;
mod secrets;
mod values;
