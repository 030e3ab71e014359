//! Runs the real binary over MCP, on directories that each test creates.
#![cfg(unix)]

mod reading;
mod sandbox;
mod server;
mod writing;
