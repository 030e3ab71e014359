//! The tools are sync, since SQLite is: connectors run them off the executor's threads.

mod drafting;
mod editing;
mod people;
mod reading;
mod search;
