//! Properties over generated definitions and values. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` run
//! more cases, or others.

mod definitions;
mod export;
mod findings;
mod fixture;
mod harness;
mod inputs;
mod outputs;
mod reduction;
mod repair;
mod secrets;
mod values;
