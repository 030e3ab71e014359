//! The tools are sync, since SQLite is: connectors run them off the executor's threads.

mod drafting;
mod editing;
mod fields;
mod people;
mod reading;
pub(crate) mod saved;
mod search;
