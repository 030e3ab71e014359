//! The newsroom as its users meet it: the real binary, on a database of its own for each test.

mod agents;
mod cli;
mod live;
mod newsroom;
mod orchestration;
mod people;
mod rmcp;
mod rules;
