//! What an MCP client on a pair of streams receives, and the `Runner` behind the server.

mod asking;
mod client;
mod confirmation;
mod content;
mod fixture;
mod notifications;
mod ordering;
mod protocol;
mod results;
mod roots;
mod runner;
